// A `once` result is given again only together with its files.
import assert from 'node:assert/strict';
import { project, statuses } from '../support/project';

const SECOND_TIME = 'gate: [{ require: It shall be tried twice., expect: attempt > 1 }]';

describe('the files of a once effect', () => {
  for (const workspace of ['write', 'isolated']) {
    it(`come back after its group restored, from workspace: ${workspace}`, async () => {
      const p = project(
        `
stages:
  - id: outer
    retry: { attempts: 2, files: restore }
    stages:
      - { id: pay, workspace: ${workspace}, effect: once, run: trace pay; echo 42 > receipt; rm old }
      - { id: next, run: echo x >> log }
    ${SECOND_TIME}`,
        { old: '' },
      );
      await p.json(0, 'run');
      assert.deepEqual(
        [p.trace, p.read('receipt'), p.has('old'), p.read('log')],
        [['pay'], '42\n', false, 'x\n'],
      );
    });
  }

  it('are left as later stages changed them, when nothing was restored', async () => {
    const p = project(`
stages:
  - id: outer
    retry: 2
    stages:
      - { id: pay, workspace: isolated, effect: once, run: echo paid > log }
      - { id: next, run: echo filed > log }
    ${SECOND_TIME}`);
    await p.json(0, 'run');
    assert.equal(p.read('log'), 'filed\n');
  });

  it('come back with a step, and without what the work wrote around it', async () => {
    const p = project(`
stages:
  - id: a
    retry: { attempts: 2, files: restore }
    run: touch try-$PAWL_ATTEMPT; pawl step pay --once -- sh -c 'trace pay; echo 42 > receipt'
    ${SECOND_TIME}`);
    await p.json(0, 'run');
    assert.deepEqual([p.trace, p.read('receipt'), p.has('try-1')], [['pay'], '42\n', false]);
  });

  for (const probe of ['', 'probe: test -e "$OUT/trace" || exit 10']) {
    it(`come back after a rewind, when ${probe ? 'its probe' : 'a person'} says that it happened`, async () => {
      const p = project(
        `stages:\n  - id: pay\n    effect: once\n    run: trace pay; echo 42 > receipt\n    ${probe}`,
      );
      await p.json(0, 'run');
      await p.json(0, 'rewind', '--before', 'pay');
      await p.json(probe ? 0 : 3, 'resume');
      if (!probe) await p.json(0, 'resolve', '--done');
      assert.deepEqual([p.trace, p.read('receipt')], [['pay'], '42\n']);
    });
  }

  it('come from the fork that did it, or are said to be missing once that is gone', async () => {
    for (const removed of [false, true]) {
      const p = project(
        `stages: [{ id: a, run: touch a }, { id: pay, effect: once, run: trace pay; echo 42 > receipt }]`,
      );
      await p.json(3, 'run', '--id', 'r', '--until', 'a');
      await p.json(0, 'fork', 'r', '--to', 'c3', '--id', 'f');
      await p.json(0, 'resume', 'f');
      if (removed) await p.json(0, 'gc', '--remove', 'f');
      await p.json(3, 'resume', 'r');
      const { code, all } = await p.pawl('resolve', 'r', '--done');
      assert.deepEqual(
        [code, p.trace, p.has('receipt'), /no record/.test(all)],
        [0, ['pay'], !removed, removed],
        all,
      );
    }
  });

  it('keep the stage from passing while they conflict, until a person has settled that', async () => {
    const p = project(
      `
checkpoint: { files: commit }
stages:
  - { id: pay, needs: [], workspace: isolated, effect: once, run: trace pay; echo 42 > receipt; echo paid >> log; hold pay }
  - { id: other, needs: [], run: hold other; echo other >> log; touch "$OUT/pay.released" }`,
      { log: 'start\n' },
    );
    const { done } = p.start('run');
    await p.held('pay');
    p.release('other');
    assert.equal((await done).code, 1);
    for (let resumes = 0; resumes < 2; resumes++)
      assert.match((await p.json(1, 'resume')).reason, /conflict with later ones, in log/);
    const run = await p.write({ log: 'start\nother\npaid\n' }).json(0, 'resume');
    assert.deepEqual(statuses(run), { pay: 'passed', other: 'passed' });
    assert.deepEqual([p.trace, p.read('receipt'), p.read('log')], [['pay'], '42\n', 'start\nother\npaid\n']);
    assert.equal(p.git('show', `pawl/${run.id}:log`), 'start\nother\npaid');
  });

  for (const work of [
    'effect: once, run: echo 42 > receipt',
    "run: pawl step pay --once -- sh -c 'echo 42 > receipt'",
  ])
    it(`need no edit where a person says that the conflict is settled: ${work}`, async () => {
      const p = project(`
stages:
  - id: outer
    retry: { attempts: 2, files: restore }
    stages: [{ id: pay, ${work} }]
    gate: [{ require: It shall do., approve: true }]`);
      await p.json(3, 'run');
      const { reason } = await p
        .write({ receipt: '42\nmine\n' })
        .json(1, 'reject', '-m', 'No', '--keep-files');
      assert.match(reason, /If they already do, resume with --keep-files/);
      await p.json(3, 'resume', '--keep-files');
      assert.equal(p.read('receipt'), '42\nmine\n');
    });
});

describe('the artifacts of a once effect', () => {
  const stages = (probe = '', end = '') => `[
  { id: a, run: touch a },
  { id: pay, effect: once, run: 'trace pay; echo 42 > "$PAWL_ARTIFACTS/receipt"; ${end}', ${probe} },
  { id: file, env: { FROM: "\${{ stages.pay.artifacts }}" }, run: trace $(cat "$FROM/receipt") } ]`;

  it('are there each time that its group is tried', async () => {
    const p = project(`stages: [{ id: outer, retry: 2, stages: ${stages()}, ${SECOND_TIME} }]`);
    await p.json(0, 'run');
    assert.deepEqual(p.trace, ['pay', '42', '42']);
  });

  it('are there when its probe finds it after a rewind', async () => {
    const p = project(`stages: ${stages('probe: test -e "$OUT/trace" || exit 10')}`);
    await p.json(0, 'run');
    await p.json(0, 'rewind', '--before', 'pay');
    await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['pay', '42', '42']);
  });

  it('are there when a person says that failed work took effect', async () => {
    const p = project(`stages: ${stages('', 'exit 1')}`);
    await p.json(1, 'run');
    await p.json(3, 'resume');
    await p.json(0, 'resolve', '--done');
    assert.deepEqual(p.trace, ['pay', '42']);
  });

  it('come from the fork that did it', async () => {
    const p = project(`stages: ${stages()}`);
    await p.json(3, 'run', '--id', 'r', '--until', 'a');
    await p.json(0, 'fork', 'r', '--to', 'c3', '--id', 'f');
    await p.json(0, 'resume', 'f');
    await p.json(3, 'resume', 'r');
    await p.json(0, 'resolve', 'r', '--done');
    assert.deepEqual(p.trace, ['pay', '42', '42']);
  });
});
