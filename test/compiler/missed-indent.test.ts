import assert from 'node:assert/strict';
import { applyEdits, diagnose, MAIN, said } from './catalog';
import { stage, work } from './fixtures';
import { compileText } from './support';

const READS = work('env: { ALL: "${{ inputs }}" }');
const ASKS = stage('prompt: Go.');
const USED = { 'b.yaml': `inputs: { ticket: string, level: { default: a } }\n${READS}` };
const check = (...lines) =>
  work('gate:', '  - require: It shall pass.', ...lines.map((line) => `    ${line}`));

describe('a missed indent', () => {
  // Each "→" is an indent that is missed.
  for (const marked of [
    `inputs:\n→ticket: string\n${READS}`,
    `inputs:\n→name: string\n→version: { type: number }\n${READS}`,
    `name: Mine\ninputs:\n→# Who\n→name:\n→  default: |\n→    a\n\n→    b\n# Work\n${READS}`,
    `inputs:\n  a: string\n→b: number\ndescription: Mine\n${READS}`,
    `inputs:\n    a: string\n→→b: number\n${READS}`,
    `inputs:\n  target:\n  →default: staging\n${READS}`,
    `inputs:\n  target:\n  →default: ""\n${READS}`,
    `inputs:\n  target:\n  →type: string # why\n  →description: Where to\n  →enum: [a, b]\n  b: number\n${READS}`,
    `inputs:\n  a:\n    type: number\n  →default: 3\n${READS}`,
    `inputs:\n  a:\n  →type: list\n  →items: number\n${READS}`,
    `inputs:\n→a:\n→→type: number\n→→description: How many\n→b:\n→→type: list\n${READS}`,
    `inputs:\n  a:\n    type: object\n    fields:\n    →b: string\n    default: { b: c }\n${READS}`,
    `outputs:\n  a:\n  →value: run.id\n${work()}`,
    `outputs:\n→a:\n→  value: run.id\n${work()}`,
    work('outputs:', '→count: number', 'timeout: 1m'),
    stage('env:', '→NODE_ENV: test', '→http_proxy: a', 'run: make'),
    stage('env: &shared', '→A: b', 'run: make', 'gate: [{ require: It shall pass., run: make }]'),
    work('env:', '  A: b', '→CWD: c'),
    `env:\n→CI: true\n${work()}`,
    stage('uses: b.yaml', 'with:', '→ticket: A-1', '→level: b'),
    stage('uses: b.yaml', 'with:', '  ticket: A-1', '→level: b'),
    `agents:\n→coder:\n→  use: claude\n${ASKS}`,
    `agents:\n  coder:\n  →use: claude\n  →model: big\n${ASKS}`,
    `agents:\n  coder:\n    use: claude\n  →env:\n  →  A: b\n${ASKS}`,
    `agents:\n  coder:\n    use: claude\n    permissions:\n    →execute: allow\n${ASKS}`,
    `defaults:\n→timeout: 5m\n→retry: 2\n${work()}`,
    `hooks:\n  start: make up\n→stop: make down\n${work()}`,
    work('gate:', '- require: It shall pass.', '→run: make', '→advisory: true', 'timeout: 1m'),
    stage('gate:', '  - require: It shall pass.', '→→run: make'),
    work('env:', '  A: b', '→no_proxy: c'),
    work('retry:', '→attempts: 2', '→delay: 1s'),
    check('tests:', '→run: make', '→match: a'),
    work('secrets:').replace(/$/, '  →- TOKEN\n  →- KEY\n'),
    `${work('gate:')}  →- require: It shall pass.\n  →  run: make\n  - id: b\n    run: make\n`,
  ])
    it(`is named once, and mended, in ${JSON.stringify(marked)}`, () => {
      for (const text of [marked, marked.replaceAll('\n', '\r\n')]) {
        const [before, after] = [text.replaceAll('→', ''), text.replaceAll('→', '  ')];
        const found = diagnose('', { ...USED, [MAIN]: before });
        assert.match(said(found), /^mis(?:placed-key|sed-indent): .* is not indented under .*$/);
        assert.equal(applyEdits(before, found[0].fix.edits), after);
        assert.equal(said(diagnose('', { ...USED, [MAIN]: after })), '');
      }
    });

  it('is named for each input that has it, and not as a repeated key', () => {
    const { diagnostics } = compileText(`inputs:\n  a:\n  type: string\n  b:\n  type: number\n${READS}`);
    assert.deepEqual(
      diagnostics.map(({ code, line }) => `${code} ${line}`),
      ['misplaced-key 3', 'misplaced-key 5'],
    );
  });

  it('turns the short form of a field into the long one', () => {
    const text = `inputs:\n  a: string # why\n  default: staging\n${READS}`;
    const [{ fix }, ...others] = compileText(text).diagnostics;
    assert.deepEqual(others, []);
    assert.equal(
      applyEdits(text, fix.edits),
      `inputs:\n  a:\n    type: string # why\n    default: staging\n${READS}`,
    );
  });

  it('leaves the plan of a valid file as it was', () => {
    const { plan } = compileText(`inputs:\n  a:\n  type: number\n${READS}`);
    assert.deepEqual(plan.inputs, { a: { type: 'string' }, type: { type: 'number' } });
  });

  it("is not seen in a stage's own keys", () => {
    const merged = stage('gate:', '- <<: { require: It shall pass., run: make }', 'run: make');
    const needed = `${work()}  - { id: list, run: make }\n  - id: b\n    run: make\n    outputs:\n      a: string\n    needs: list\n`;
    for (const text of [merged, needed]) assert.equal(said(compileText(text).diagnostics), '');
  });

  it('is not seen in fields that are named like keys', () => {
    for (const inputs of [
      'title:\n  description: string\n  default: boolean',
      'a: string\n  type: string\n  items: list',
      'a:\n  type:\n  default:',
      'a:\n  type: { enum: [x] }',
      'a: list\n  items:\n  enum: string',
      'a:\n    type: object\n    fields:\n      b: string\n    description: string',
    ])
      assert.equal(
        said(
          compileText(`inputs:\n  ${inputs}\n${READS}`).diagnostics.filter(
            ({ severity }) => severity === 'error',
          ),
        ),
        '',
        inputs,
      );
  });
});
