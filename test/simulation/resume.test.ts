// What a resume does, for each way in which a run can have stopped.
import assert from 'node:assert/strict';
import { Pawl } from './pawl';
import { Random } from './random';
import { criterionOf, planOf, stageOf } from './scenario';
import { FakeStore } from './store';

const APPEND = { kind: 'append', file: 'log' };

/** Runs one stage, `a`, whose gate has one criterion. `strike` is called at the last instant of a command. */
async function stopped({ work = [APPEND], evidence = 'run', from = 1, at = '', remove = undefined }) {
  const plan = planOf([stageOf('a', { gate: [criterionOf('g', evidence, from)] })]);
  const pawl = new Pawl(
    { plan, scripts: { a: { work, criteria: { g: { from } } } }, patience: 0, jobs: 4 },
    new FakeStore(new Random(0)),
  );
  pawl.machine.faults = (label) => (label === `exit of ${at} a` ? remove(pawl) : undefined);
  await pawl.run();
  pawl.machine.faults = () => undefined;
  pawl.world.commands.length = 0;
  pawl.oracle.grantRound('a', 1);
  return pawl;
}

async function assertResume(pawl, [before, after], commands, log) {
  assert.equal(pawl.status().status, before);
  assert.equal((await pawl.resume()).status, after);
  assert.deepEqual(pawl.world.commands, commands);
  assert.equal(pawl.files.now['a/log'], log);
}

function edit({ files, oracle }, content) {
  files.write('a/log', content);
  oracle.edits.made(files, 'a/log', content);
}

const kill = () => 'kill';
const cancel = (pawl) => pawl.send({ type: 'cancel' });

describe('resuming a simulated run', () => {
  it('restores the files of interrupted work, and does it again', async () => {
    const pawl = await stopped({ at: 'work', remove: kill });
    await assertResume(pawl, ['interrupted', 'passed'], ['work a 1', 'check a 1'], '+1');
  });

  it('goes on from a checkpoint inside cancelled work', async () => {
    const work = [{ kind: 'step', name: 's', once: false, before: 1, moves: [APPEND] }, APPEND];
    const remove = (pawl) => {
      pawl.machine.random.chance = () => false;
      cancel(pawl);
    };
    const pawl = await stopped({ work, at: 'work', remove });
    await assertResume(pawl, ['cancelled', 'passed'], ['work a 1', 'check a 1'], '+1+1');
  });

  it('checks an interrupted gate again, and does not redo the work', async () => {
    const pawl = await stopped({ at: 'check', remove: kill });
    await assertResume(pawl, ['interrupted', 'passed'], ['check a 1'], '+1');
  });

  it('checks a gate again whose last check ended as the run was cancelled', async () => {
    const remove = (pawl) => {
      pawl.machine.random.chance = () => true;
      cancel(pawl);
    };
    const pawl = await stopped({ at: 'check', remove });
    edit(pawl, 'edited');
    assert.equal((await pawl.resume()).status, 'passed');
    assert.deepEqual(pawl.world.commands, ['check a 1']);
  });

  it('keeps a fix after a failed gate, and only checks again', async () => {
    const pawl = await stopped({ from: 2 });
    edit(pawl, 'fixed');
    pawl.world.script('a').criteria.g.from = 1;
    await assertResume(pawl, ['failed', 'passed'], ['check a 1'], 'fixed');
  });

  it('starts a new round if the gate still fails', async () => {
    const pawl = await stopped({ from: 2 });
    await assertResume(pawl, ['failed', 'passed'], ['check a 1', 'work a 2', 'check a 2'], '+1+2');
  });

  it('lets a rejection stand until the files change', async () => {
    for (const edits of [false, true]) {
      const pawl = await stopped({ evidence: 'approve' });
      await pawl.decide({ kind: 'reject', comment: 'No.' }, true);
      if (edits) edit(pawl, 'fixed');
      await assertResume(pawl, ['failed', 'waiting'], edits ? [] : ['work a 2'], edits ? 'fixed' : '+1+2');
    }
  });

  it('keeps the files of failed work, and starts a new round', async () => {
    const pawl = await stopped({ work: [APPEND, { kind: 'fail', before: 2 }] });
    await assertResume(pawl, ['failed', 'passed'], ['work a 2', 'check a 2'], '+1+2');
  });

  it('runs nothing for a run that waits or has passed', async () => {
    await assertResume(await stopped({ evidence: 'approve' }), ['waiting', 'waiting'], [], '+1');
    await assertResume(await stopped({}), ['passed', 'passed'], [], '+1');
  });
});
