import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import Ajv from 'ajv';
import { compile } from '../../compiler/compile';
import { renderData, renderValue } from '../../compiler/expressions/evaluate';
import { withNested } from '../../compiler/stage-walk';
import planSchema from '../../schema/plan.schema.json';
import { planOf, SKETCHY } from './support';

const fits = new Ajv({ allowUnionTypes: true }).compile(planSchema);
const SCOPE = { inputs: {}, run: { id: 'r' }, stages: () => undefined };

/** Compiles the first of some files. */
function compileAll(files: Record<string, string>) {
  const compilation = compile(join('/project', Object.keys(files)[0]), (path) => {
    if (basename(path) in files) return files[basename(path)];
    throw Object.assign(new Error(), { code: 'ENOENT' });
  });
  const diagnostics = compilation.diagnostics.filter(({ code }) => !SKETCHY.includes(code));
  const said = diagnostics.map(({ file, line, code }) => `${basename(file)}:${line} ${code}`);
  return { ...compilation, said, messages: diagnostics.map(({ message }) => message).join('\n') };
}

/** Every definition, outermost first. */
function stagesOf(plan) {
  assert.ok(fits(plan), JSON.stringify(fits.errors));
  return plan.stages.flatMap(withNested);
}

describe('groups and instances', () => {
  it('passes a group’s settings to its stages', () => {
    const [group, inner] = stagesOf(
      planOf(`env: { A: a, B: b }
defaults: { retry: 3, timeout: 1s, protect: [test] }
stages:
  - { id: g, env: { B: g }, shell: sh, protect: [docs], workspace: read, container: node, stages: [{ id: x, run: make }], gate: [{ run: make }] }`),
    );
    assert.deepEqual(
      [group.env, group.protect, group.retry.attempts, group.timeoutMs, group.gate[0].timeoutMs],
      [{ A: ['a'], B: ['g'] }, [], 1, null, 1000],
    );
    assert.deepEqual(
      [inner.env, inner.protect, inner.shell, inner.workspace, inner.container, inner.retry.attempts],
      [{ A: ['a'] }, ['test', 'docs'], ['sh', '-e'], 'read', null, 3],
    );
  });

  it('puts an "if" on the instance only when it reads the instance', () => {
    const placed = (keys) =>
      stagesOf(planOf(`stages: [{ id: a, run: make, ${keys} }]`)).map((stage) => stage.if !== null);
    assert.deepEqual(placed('for-each: [a], if: item == "a"'), [false, true]);
    assert.deepEqual(placed(`for-each: [a], if: '["item"].all(item, item != "")'`), [true, false]);
    assert.deepEqual(placed('repeat: { until: true, max: 2 }, if: index < 1'), [false, true]);
  });

  it('keeps the text of items', () => {
    const [{ work }] = stagesOf(
      planOf(
        `stages: [{ id: a, run: make, for-each: [1.10, 007, 3, true, no, "", { id: "\${{ run.id }}" }] }]`,
      ),
    );
    assert.deepEqual(renderData(work.list, SCOPE), {
      ok: true,
      value: ['1.10', '007', 3, true, 'no', '', { id: 'r' }],
    });
  });

  it('reads results as the manual shows', () => {
    const manual = readFileSync(join(__dirname, '../../docs/workflows.md'), 'utf8');
    const { outputs } = planOf(/## Instances and rounds.*?```yaml\n(.*?)```/s.exec(manual)[1]);
    const passed = (findings) => ({ item: 'a', status: 'passed', outputs: { findings } });
    const results = [passed(2), { item: 'b', status: 'failed', outputs: {} }, passed(0.5)];
    const scope = { ...SCOPE, stages: () => ({ status: 'failed', outputs: {}, artifacts: '', results }) };
    assert.deepEqual(renderValue(outputs.failed.value, scope), { ok: true, value: ['b'] });
    assert.deepEqual(renderValue(outputs.findings.value, scope), { ok: true, value: 2.5 });
  });

  it('asks only for the results that an expression reads, which are a list like any other', () => {
    const all = [0, 1, 2].map((n) => ({ item: `i${n}`, status: 'passed', outputs: { n } }));
    const asked = [];
    const at = (index) => {
      asked.push(index);
      return all[index];
    };
    const results = { length: all.length, at };
    const scope = { ...SCOPE, stages: () => ({ status: 'passed', outputs: {}, artifacts: '', results }) };
    const read = (cel) => renderValue([{ cel: cel.replaceAll('R', 'stages.a.results') }], scope);
    assert.deepEqual([read('R[2].item + R[2].status').value, asked], ['i2passed', [2]]);
    for (const [cel, value] of [
      ['R', all],
      ['R + R', [...all, ...all]],
      ['size(R) == 3 && R == R && R[1] in R', true],
      ['R.map(r, r.outputs.n).sum()', 3],
      ['R.filter(r, r.outputs.n > 1)', [all[2]]],
      ['R.exists_one(r, r.item == "i0") && R.all(r, has(r.status))', true],
    ])
      assert.deepEqual(read(cel), { ok: true, value }, cel);
    for (const index of [3, -1, 0.5]) assert.match(read(`R[${index}]`).message, /out of bounds/);
  });

  it('seals a secret number each time that it is read from a list, and opens it only for its own run', () => {
    const sealer = { openNumber: (text) => (text === 'sealed' ? 7 : text), seal: (value) => `<${value}>` };
    const inputs = { all: [['sealed']] };
    const read = (own) => renderValue([{ cel: 'inputs.all[0][0]' }], { ...SCOPE, inputs, sealer: own }).value;
    assert.deepEqual([sealer, sealer, undefined].map(read), ['<7>', '<7>', 'sealed']);
  });
});

describe('uses', () => {
  const LIB = `inputs: { version: string, count: { type: number, default: 1 } }
outputs: { n: { type: number, value: inputs.count } }
env: { L: l }
secrets: [KEY]
stages: [{ id: x, run: make }]`;
  const calling = (keys, lib = LIB) =>
    compileAll({ 'main.yaml': `stages:\n  - { id: a, uses: lib.yaml, ${keys} }`, 'lib.yaml': lib });

  it('compiles a file in as a group, under the caller’s policy', () => {
    const { plan, sources } = compileAll({
      'main.yaml': `env: { M: m }
defaults: { protect: [test], retry: 3 }
checkpoint: { files: commit, message: Done }
stages:
  - { id: a, uses: ./lib.yaml, if: run.id != "", with: { version: 2 }, outputs: { n: { type: number, default: 0 } } }
  - { id: b, run: make, if: stages.a.outputs.n > 0 }`,
      'lib.yaml': LIB,
    });
    const [group, inner] = stagesOf(plan);
    assert.deepEqual(
      [group.env, group.work.call.with, group.work.values],
      [{ M: ['m'] }, { version: { template: ['2'] } }, { n: [{ cel: 'inputs.count' }] }],
    );
    assert.deepEqual(
      [inner.env, inner.protect, inner.secrets, inner.retry.attempts, inner.message],
      [{ L: ['l'] }, ['test'], ['KEY'], 1, ['Done']],
    );
    assert.deepEqual(
      [...sources.keys()].map((file) => basename(file)),
      ['main.yaml', 'lib.yaml'],
    );
  });

  it('checks "with" against the inputs', () => {
    assert.match(calling('name: A').messages, /^That file needs the input "version"/);
    assert.match(
      calling('with: { verison: a }').messages,
      /^That file has no input "verison". Did you mean "version"\?$/,
    );
    assert.match(calling('with: { version: a, count: many }').messages, /"count" must be a number/);
    assert.match(
      calling(`with: { version: "\${{ attempt }}" }`).messages,
      /must be a string, but this is a number/,
    );
  });

  it('reports a mistake once in its own file, and at each use', () => {
    const { said, plan } = compileAll({
      'main.yaml':
        'stages:\n  - { id: a, uses: lib.yaml, for-each: [p] }\n  - { id: b, uses: lib.yaml }\n  - { id: c, uses: gone.yaml }',
      'lib.yaml': 'stages: [{ id: x, run: make, if: item == "p" }]',
    });
    assert.deepEqual(said, [
      'main.yaml:2 bad-uses',
      'main.yaml:3 bad-uses',
      'main.yaml:4 bad-uses',
      'lib.yaml:1 expression-name',
    ]);
    assert.equal(plan, null);
  });

  it('says which settings are for running the file alone', () => {
    const { said, plan } = calling(
      'with: { version: a }',
      `${LIB}\nhooks: { start: db }\nbudget: { time: 1h }`,
    );
    assert.deepEqual(said, ['main.yaml:2 unused-setup', 'main.yaml:2 unused-policy']);
    assert.ok(plan);
    assert.deepEqual(calling('with: { version: a }').said, []);
  });

  it('spells out a cycle', () => {
    assert.match(
      calling('name: A', 'stages: [{ id: x, uses: main.yaml }]').messages,
      /"main.yaml" uses "lib.yaml", which uses "main.yaml"/,
    );
  });

  it('refuses files that multiply, or that go too deep', () => {
    const chain = (length, ids) =>
      Object.fromEntries(
        Array.from({ length }, (_, at) => {
          const work = at + 1 < length ? `uses: f${at + 1}.yaml` : 'run: make';
          return [`f${at}.yaml`, `stages: [${ids.map((id) => `{ id: ${id}, ${work} }`)}]`];
        }),
      );
    assert.match(compileAll(chain(50, ['a', 'b'])).messages, /limit of 10,000 stages/);
    assert.match(compileAll(chain(70, ['a'])).messages, /limit of 64 levels/);
    assert.equal(stagesOf(compileAll(chain(5, ['a', 'b'])).plan).length, 62);
  });
});
