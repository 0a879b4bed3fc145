import assert from 'node:assert/strict';
import { project } from '../support/project';
import { SPEC } from '../support/spec';

const PIPELINE = `inputs: { name: string }
stages:
  - id: build
    env: { NAME: "\${{ inputs.name }}" }
    run: trace work; echo size=3 > "$PAWL_OUTPUT"
    outputs: { size: number }
    gate:
      - { expect: outputs.size > 2 }
      - { run: test -f "$NAME" }
      - { approve: true }
  - id: audit
    for-each: [billing, a/b]
    stages:
      - id: docs
        env: { ITEM: "\${{ item }}" }
        requirements: spec.md
        gate: [{ ref: 1, run: trace "$ITEM" }]
`;

const verdicts = ({ criteria }) => criteria.map(({ verdict }) => verdict);

describe('pawl check', () => {
  it('runs the machine checks alone, on the present files, and makes no run', async () => {
    const p = project(PIPELINE);
    assert.deepEqual(verdicts(await p.json(1, 'check', 'build', '-i', 'name=x')), [
      'pending',
      'failed',
      'pending',
    ]);
    assert.match(
      (await p.write({ x: '' }).pawl('check', 'build', '-i', 'name=x')).stdout,
      /1 passed, 2 left for a run/,
    );
    assert.deepEqual([p.trace, p.has('.git/pawl/runs')], [[], false]);
  });

  it("takes inputs and outputs from the latest run, and leaves that run's journal alone", async () => {
    const p = project(PIPELINE);
    const run = await p.json(1, 'run', '-i', 'name=x');
    const checked = await p.write({ x: '' }).json(0, 'check', 'build');
    assert.deepEqual([checked.run, verdicts(checked)], [run.id, ['passed', 'passed', 'pending']]);
    assert.deepEqual(await p.json(0, 'status'), run);
  });

  it('reaches a stage inside an instance, with its requirements', async () => {
    const p = project(PIPELINE, { 'spec.md': SPEC });
    assert.deepEqual(verdicts(await p.json(0, 'check', 'audit[a/b]/docs')), ['passed', 'passed']);
    assert.deepEqual(p.trace, ['a/b']);
  });

  it('is not short of the time that a run used up', async () => {
    const p = project(`stages:
  - id: group
    timeout: 2s
    stages: [{ id: a, run: hold never, gate: [{ run: sleep 0.1 }] }]`);
    await p.json(1, 'run');
    await p.json(0, 'check', 'group/a');
  });

  it('never succeeds without having checked something', async () => {
    const p = project(PIPELINE);
    assert.match((await p.json(1, 'check', 'build')).criteria[1].message, /needs values from a run/);
    for (const [stage, message] of [
      ['biuld', /Did you mean "?build/],
      ['audit', /nothing to check/],
      ['audit[billing]/docs', /spec\.md.*no such file/],
    ]) {
      const { code, stderr } = await p.pawl('check', stage);
      assert.equal(code, 2);
      assert.match(stderr, message);
    }
  });
});
