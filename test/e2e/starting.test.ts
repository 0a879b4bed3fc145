import assert from 'node:assert/strict';
import { until } from '../support/pawl';
import { isAlive, project, statuses } from '../support/project';
import { PICKING } from './going-back';

const HELD = 'name: held\nstages:\n  - id: a\n    run: trace a; hold a\n  - id: b\n    run: trace b\n';

describe('ways to start and pause a run', () => {
  it('resumes the run that --id names, with its own inputs and pipeline only', async () => {
    const p = project(PICKING, { 'other.pipeline.yaml': PICKING });
    const paused = await p.json(3, 'run', '--id', 'x', '-i', 'word=two', '--until', 'pick');
    assert.match(paused.reason, /Stage pick finished.*--until/);
    assert.equal((await p.json(2, 'run', '--id', 'x', '-i', 'word=three')).error.code, 'other-inputs');
    assert.equal((await p.json(2, 'run', 'other.pipeline.yaml', '--id', 'x')).error.code, 'other-pipeline');
    await p.json(0, 'run', '--id', 'x');
    assert.deepEqual([p.read('used'), p.trace], ['two 1\n', ['pick', 'use']]);
  });

  it('makes one run of two racing starts', async () => {
    const p = project(HELD);
    const starts = [1, 2].map(() => p.pawl('run', '--id', 'x'));
    assert.equal((await Promise.race(starts)).code, 4);
    p.release('a');
    assert.deepEqual((await Promise.all(starts)).map(({ code }) => code).sort(), [0, 4]);
    assert.deepEqual(p.trace, ['a', 'b']);
  });

  it('continues a paused run that is no fork, and otherwise starts one', async () => {
    const p = project(PICKING);
    const { id } = await p.json(3, 'run', '--continue', '--until', 'pick');
    await p.json(0, 'fork', '--to', 'c1');
    assert.equal((await p.json(0, 'run', '--continue')).id, id);
    assert.equal((await p.json(0, 'run', '--continue')).parent, null);
    assert.deepEqual(p.trace, ['pick', 'use', 'pick', 'use']);
  });

  it('leaves a detached run going, which pauses when asked', async () => {
    const p = project(HELD);
    assert.equal((await p.json(0, 'run', '--detach')).status, 'running');
    await p.held('a');
    assert.equal((await p.json(4, 'run', '--detach')).error.code, 'workspace-busy');
    await p.json(0, 'pause');
    p.release('a');
    await until(async () => (await p.json(0, 'status')).status === 'paused');
    const run = await p.json(0, 'status');
    assert.deepEqual([run.reason, statuses(run)], ['It was asked to pause.', { a: 'passed', b: 'pending' }]);
  });

  it('reads a detached run as cancelled only when its processes are gone', async () => {
    const p = project(HELD);
    await p.json(0, 'run', '--detach');
    const pid = await p.held('a');
    assert.equal((await p.json(0, 'cancel')).status, 'cancelled');
    assert.ok(!isAlive(pid));
  });

  it('gives the refusal of a start hook from a detached run', async () => {
    const p = project(`hooks:\n  start: exit 9\n${HELD}`);
    assert.equal((await p.json(2, 'run', '--detach')).error.code, 'start-hook-failed');
  });
});
