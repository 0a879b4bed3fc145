import assert from 'node:assert/strict';
import { project } from '../support/project';

const verdicts = ({ gates }) =>
  Object.fromEntries(
    gates.map(({ stage, criteria }) => [stage, criteria.map(({ verdict }) => verdict).join()]),
  );
const why = ({ gates }, name) => gates.find(({ stage }) => stage === name).criteria[0].message;

describe('pawl check on a for-each', () => {
  const each = (list) => `inputs: { names: { type: list, default: [a] } }
stages:
  - id: find
    run: echo 'names=["a","c"]' > "$PAWL_OUTPUT"
    outputs: { names: list }
  - id: audit
    for-each: ${list}
    env: { ITEM: "\${{ item }}" }
    gate: [{ run: test -f "$ITEM" }]
`;

  it('checks every instance of a literal list, and of an input', async () => {
    const literal = await project(each('[b, a]'), { a: '' }).json(1, 'check', 'audit');
    assert.deepEqual(verdicts(literal), { 'audit[b]': 'failed', 'audit[a]': 'passed' });
    const p = project(each('"${{ inputs.names }}"'), { a: '' });
    assert.equal((await p.json(0, 'check', 'audit')).stage, 'audit[a]');
    const { code, stdout } = await p.pawl('check', 'audit', '-i', 'names=["x","a"]');
    assert.equal(code, 1);
    assert.match(stdout, /audit\[x\].*audit\[a\].*1 passed, 1 failed\./s);
  });

  it("says that no instance is known, until a run's are", async () => {
    const p = project(each('"${{ stages.find.outputs.names }}"'), { a: '', c: '' });
    assert.match(
      why(await p.json(1, 'check', 'audit'), 'audit'),
      /No instance of audit is known.*audit\[ITEM\]/,
    );
    await p.json(0, 'run');
    assert.deepEqual(verdicts(await p.json(0, 'check', '--all')), {
      'audit[a]': 'passed',
      'audit[c]': 'passed',
    });
  });
});

describe('pawl check --all', () => {
  it('covers every gate, runs one command once, and says what it left', async () => {
    const p = project(
      `stages:
  - id: build
    run: trace work
    outputs: { size: number }
    gate: [{ run: trace shared, fails-first: true }, { expect: outputs.size > 2 }, { approve: true }]
  - { id: never, if: 1 > 2, gate: [{ run: "false" }] }
  - { id: maybe, if: stages.build.status == "passed", gate: [{ run: "false" }] }
  - { id: again, repeat: { until: "true", max: 3 }, run: trace work, gate: [{ run: trace shared }] }
  - { id: used, uses: ./other.yaml, with: { word: hello } }
  - { id: publish, effect: idempotent, run: trace work, gate: [{ run: "false" }] }
`,
      {
        'other.yaml': `inputs: { word: string }
stages: [{ id: say, gate: [{ run: [trace, "\${{ inputs.word }}"] }] }]`,
      },
    );
    const result = await p.json(0, 'check', '--all', 'pipeline.yaml');
    assert.deepEqual(verdicts(result), {
      build: 'passed,pending,pending',
      never: 'pending',
      maybe: 'pending',
      'again[0]': 'passed',
      'used/say': 'passed',
      publish: 'pending',
    });
    assert.deepEqual(p.trace, ['shared', 'hello']);
    assert.match(why(result, 'never'), /is false/);
    assert.match(why(result, 'maybe'), /needs values from a run/);
    assert.match(why(result, 'publish'), /has an effect/);
  });

  it("reads one report for each gate's match", async () => {
    const gate = (id) => `  - { id: ${id}, gate: [{ tests: { run: sh report.sh, match: ${id} } }] }`;
    const p = project(`stages:\n${gate('good')}\n${gate('bad')}\n`, {
      'report.sh': `trace ran; echo '<testsuite><testcase name="good"/><testcase name="bad"><failure/></testcase></testsuite>' > "$PAWL_REPORT"`,
    });
    assert.deepEqual(verdicts(await p.json(1, 'check', '--all')), { good: 'passed', bad: 'failed' });
    assert.deepEqual(p.trace, ['ran']);
  });

  it('does not pass having checked nothing that could fail it', async () => {
    const p = project(
      'stages: [{ id: a, run: x, gate: [{ approve: true }, { run: "true", advisory: true }] }]',
    );
    const { code, stdout } = await p.pawl('check', '--all');
    assert.equal(code, 1);
    assert.match(stdout, /no required criterion could be checked/);
    for (const args of [[], ['a', 'pipeline.yaml', '--all']])
      assert.equal((await p.json(2, 'check', ...args)).error.code, 'usage');
  });
});

describe('pawl check --clean', () => {
  it("has the present files and set-up's, but no other ignored file", async () => {
    const p = project(
      `isolation: { setup: touch installed }
stages: [{ id: a, gate: [{ run: test -f new }, { run: test -f installed }, { run: test -f stale }] }]`,
      { '.gitignore': 'stale\ninstalled\n' },
    ).write({ new: '', stale: '' });
    assert.deepEqual(verdicts(await p.json(1, 'check', 'a', '--clean')), { a: 'passed,passed,failed' });
    assert.deepEqual(verdicts(await p.json(1, 'check', 'a')), { a: 'passed,failed,passed' });
    p.write({ 'pipeline.yaml': p.read('pipeline.yaml').replace('touch installed', 'exit 3') });
    assert.equal((await p.json(2, 'check', '--all', '--clean')).error.code, 'check-setup-failed');
  });
});
