import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import fc from 'fast-check';
import { compile } from '../../compiler/compile';
import planSchema from '../../schema/plan.schema.json';
import { FIXTURES } from './fixtures';
import { compileText, planOf } from './support';

const FULL = `name: ship
inputs:
  count: { type: number, default: 2 }
  db: { type: object, fields: { port: { default: 08080 }, tls: boolean }, default: { tls: on } }
outputs:
  total: { type: number, value: stages.no.outputs.n + 1 }
env: { PORT: 08080, V: 2.10 }
defaults: { retry: { attempts: 3, delay: 1s }, timeout: 1m, protect: test, shell: "bash -x {0}" }
stages:
  - id: no
    run: true
    retry: 1
    outputs: { n: number }
    gate:
      - require: The count shall be positive.
        expect: outputs.n > 0
      - { id: 2.10, run: [test, "\${{ inputs.count }}"], timeout: 5s }
      - approve: yes
  - id: which
    ask: Which one?
  - id: last
    needs: no
    gate: [{ run: "echo $\${{ x }}" }]
`;

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('');
const codes = (text) => compileText(text).diagnostics.map(({ code }) => code);

describe('a plan', () => {
  const fits = new Ajv({ allowUnionTypes: true }).compile(planSchema);

  it('fits its schema and survives JSON', () => {
    const nearMisses = Object.values(FIXTURES).flatMap((fixtures) =>
      fixtures.flatMap(([, , text]) => text ?? []),
    );
    for (const plan of [FULL, ...nearMisses].map((text) => planOf(text))) {
      assert.ok(fits(plan), JSON.stringify(fits.errors));
      assert.deepEqual(JSON.parse(JSON.stringify(plan)), plan);
    }
  });

  it('keeps scalars as they are written', () => {
    const { inputs, stages } = planOf(FULL);
    assert.deepEqual(inputs.db.default, { port: '08080', tls: true });
    assert.deepEqual(stages[0].env, { PORT: ['08080'], V: ['2.10'] });
    assert.deepEqual(stages[0].work, { kind: 'run', command: { script: 'true' } });
    assert.deepEqual(
      stages[0].gate.map(({ id }) => id),
      ['1', '2.10', '3'],
    );
    assert.deepEqual(stages[2].gate[0].evidence, { kind: 'run', command: { script: 'echo ${{ x }}' } });
  });

  it('fills in defaults field by field', () => {
    const { stages } = planOf(FULL);
    assert.deepEqual(
      stages.map(({ needs, retry, protect, timeoutMs }) => [
        needs,
        retry.attempts,
        retry.delayMs,
        protect,
        timeoutMs,
      ]),
      [
        [[], 1, 1000, ['test'], 60_000],
        [['no'], 3, 1000, [], null],
        [['no'], 1, 0, [], 60_000],
      ],
    );
    assert.deepEqual(stages[0].shell, ['bash', '-x']);
    assert.deepEqual(
      stages[0].gate.map(({ timeoutMs }) => timeoutMs),
      [60_000, 5000, 60_000],
    );
    assert.deepEqual(stages[1].outputs, { answer: { type: 'string' } });
  });

  it('is named after its file, or else its folder', () => {
    const name = (file) => planOf('stages: [{ id: a, run: x }]', file).name;
    assert.deepEqual(['/shop/pipeline.yml', '/shop/ci.pipeline.yaml', '/shop/x.yaml'].map(name), [
      'shop',
      'ci',
      'x',
    ]);
  });

  it('is the same however the file is saved', () => {
    const text = `${FULL}  - id: block\n    run: |\n      a\n      é\n`;
    const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
    const forms = [
      `---\n${text}`,
      text.replaceAll('\n', '\r\n'),
      Buffer.from(`\ufeff${text}`),
      utf16,
      Buffer.from(utf16).swap16(),
    ];
    for (const form of forms) assert.deepEqual(planOf(form), planOf(text));
    assert.deepEqual(codes(Buffer.from(text, 'latin1')), ['encoding']);
  });
});

describe('compile', () => {
  it('says why a file cannot be read', () => {
    for (const [path, message] of [
      [`${__dirname}/none.yaml`, /no such file/],
      [__dirname, /folder/],
    ]) {
      const { diagnostics, sources } = compile(path, readFileSync);
      assert.deepEqual([diagnostics.length, diagnostics[0].code, sources.size], [1, 'unreadable-file', 0]);
      assert.match(diagnostics[0].message, message);
    }
  });

  it('refuses what is over a limit, with one message', () => {
    const texts = [
      `# ${'x'.repeat(4 * 1024 * 1024)}`,
      '- '.repeat(10_000),
      '['.repeat(10_000),
      `x-0: &a0 []\n${lines(40, (i) => `x-${i + 1}: &a${i + 1} [*a${i}, *a${i}]\n`)}`,
      `x-0: &a0 []\n${lines(70, (i) => `x-${i + 1}: &a${i + 1} [*a${i}]\n`)}`,
      `stages:\n${lines(10_001, () => '- {}\n')}`,
    ];
    for (const text of texts) assert.deepEqual(codes(text), ['limit']);
  });

  it('follows a chain of 10,000 stages', () => {
    const chain = `${lines(9998, (i) => `- { id: s${i}, run: x }\n`)}- { id: z, run: x, if: stages.a.status == 'passed' }\n`;
    assert.equal(planOf(`stages:\n- { id: a, run: x }\n${chain}`).stages.length, 10_000);
    assert.deepEqual(codes(`stages:\n- { id: a, run: x, needs: z }\n${chain}`), ['cycle']);
  });

  it('gives a sound plan or an error for any edit of a pipeline', () => {
    const fits = new Ajv({ allowUnionTypes: true }).compile(planSchema);
    const scraps = fc.constantFrom(
      ...'|\n|  |\t|- |: |"|\'|[|]|{|}|*a|&a |<<: |? |#|!|${{|}}|.|-|\\|(|~|\r'.split('|'),
    );
    const edits = fc.array(fc.tuple(fc.nat(FULL.length), fc.nat(12), scraps), { minLength: 1, maxLength: 3 });
    const property = fc.property(edits, (changes) => {
      const text = changes.reduce(
        (all, [at, cut, scrap]) => all.slice(0, at) + scrap + all.slice(at + cut),
        FULL,
      );
      const { plan, diagnostics } = compileText(text);
      assert.ok(plan ? fits(plan) : diagnostics.some(({ severity }) => severity === 'error'), text);
      for (const { message, column, endColumn } of diagnostics) {
        assert.doesNotMatch(message, /undefined|\n/, text);
        assert.ok(column >= 1 && endColumn >= 1, text);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
