// Resumes that race for an interrupted run. Each round's owner is killed, which sets up the next.
import assert from 'node:assert/strict';
import { until } from '../support/pawl';
import { project } from '../support/project';

const RACERS = 8;

export async function race(rounds: number) {
  const p = project('stages: [{ id: a, run: trace $PPID; hold work }]');
  let owner = p.start('run');
  await p.held('work');
  for (let round = 1; round <= rounds; round++) {
    owner.child.kill('SIGKILL');
    await owner.done;
    const racers = Array.from({ length: RACERS }, () => p.start('resume'));
    const live = () => racers.filter(({ child }) => child.exitCode === null && child.signalCode === null);
    const workers = () => p.trace.slice(round).map(Number);
    try {
      await until(() => live().length === 0 || (workers().length > 0 && live().length <= workers().length));
      assert.equal(live().length, 1, `Round ${round} has ${live().length} owners`);
      [owner] = live();
      assert.deepEqual(workers(), [owner.child.pid]);
      for (const { code, all } of await Promise.all(
        racers.filter((one) => one !== owner).map(({ done }) => done),
      ))
        assert.equal(code, 4, all);
    } catch (error) {
      for (const { child } of racers) child.kill('SIGKILL');
      throw error;
    }
  }
  p.release('work');
  assert.equal((await owner.done).code, 0);
}
