import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { withTimeLimit } from '../support/pawl';
import { isAlive, project } from '../support/project';

describe('budget.time', () => {
  it('ends the work and fails the run, until it is raised', async () => {
    const pipeline = (time) => `budget: { time: ${time} }\nstages: [{ id: a, run: trace work; hold work }]`;
    const p = await withTimeLimit(async (limit) => {
      const p = project(pipeline(limit));
      assert.match((await p.json(1, 'run')).reason, new RegExp(`budget of ${limit}`));
      return p.out.has('work.held') && p;
    });
    assert.ok(!isAlive(await p.held('work')));
    p.release('work');
    await p.json(1, 'resume');
    assert.deepEqual(p.trace, ['work']);
    await p.write({ 'pipeline.yaml': pipeline('1h') }).json(0, 'resume', '--accept-changes');
  });

  it('counts the time before a kill, but none while the run is interrupted or waits', async () => {
    const p = project(`budget: { time: 1h }
hooks: { start: test ! -e $OUT/broken }
stages:
  - { id: a, run: sleep 0.3 }
  - { id: b, run: hold work }
  - { id: c, ask: Why? }
`);
    let ownedMs = 0;
    const owned = async (command) => {
      const start = Date.now();
      const result = await command();
      ownedMs += Date.now() - start;
      return result;
    };
    await owned(() => p.killAt('work', 'run'));
    await sleep(1500);
    p.out.write({ broken: '' });
    await p.json(2, 'resume');
    rmSync(p.out.path('broken'));
    await owned(() => p.json(3, 'resume'));
    await sleep(1500);
    const { runningMs: spent } = await owned(() => p.json(0, 'answer', '-i', 'answer=so'));
    assert.ok(spent >= 300 && spent <= ownedMs, `${spent} of ${ownedMs} ms`);
  });
});
