// Kills runs, resumes and rewinds at random instants, and compares each end with that of an undisturbed run.
// The seed fixes the choices. Where a kill lands also depends on the machine, so a failure shows its transcript.
import assert from 'node:assert/strict';
import { seeded } from './random';
import type { Scenario } from './scenarios';
import { startService } from './service';
import { Tally } from './tally';
import { Trial } from './trial';

const KILLS_PER_RUN = 16;
const REWINDS_PER_RUN = 3;

export async function campaign(scenario: Scenario, kills: number, seed: number) {
  const reference = await withTrial(scenario, measure);
  const tally = new Tally();
  while (tally.kills < kills) {
    const random = seeded(`${seed} ${tally.runs++}`);
    await withTrial(scenario, async (trial) => {
      await harass(trial, reference, random, tally, Math.min(kills, tally.kills + KILLS_PER_RUN));
      assert.deepEqual(await trial.result(), reference.result);
    });
  }
  return tally;
}

/** The result of an undisturbed run, and how long things take on this machine. */
async function measure(trial: Trial) {
  const timed = async (action) => {
    const start = performance.now();
    await action();
    return performance.now() - start;
  };
  const runMs = await timed(() => trial.command(trial.onward()));
  const result = await trial.result();
  assert.equal(result.status, 'passed');
  const startMs = await timed(() => trial.project.pawl('--version'));
  const rewindMs = await timed(() => trial.command(trial.rewind(trial.passed[0])));
  return { result, startMs, runMs, rewindMs };
}

async function harass(trial: Trial, { startMs, runMs, rewindMs }, random, tally: Tally, limit) {
  let rewinds = REWINDS_PER_RUN;
  for (let commands = 0; ; commands++) {
    assert.ok(commands < 20 * KILLS_PER_RUN, 'The run makes no progress');
    const { passed, run } = trial;
    const rewinding = rewinds > 0 && passed.length > 0 && random() < (run.status === 'passed' ? 0.5 : 0.2);
    if (!rewinding && run?.status === 'passed') return;
    if (rewinding) rewinds--;
    const args = rewinding ? trial.rewind(passed[Math.floor(random() * passed.length)]) : trial.onward();
    // A kill while Node starts shows nothing. Squaring favours the early instants, which are those of recovery.
    const span = Math.max(50, rewinding ? rewindMs - startMs : runMs * 0.6);
    const kill = {
      afterMs: Math.round(startMs + span * random() ** (rewinding ? 1 : 2)),
      watchdog: random() < 0.3,
    };
    const { killed, watchdog } = await trial.command(args, tally.kills < limit ? kill : undefined);
    if (!killed) continue;
    const stage = trial.run?.stages.find(({ status }) => status === 'interrupted');
    tally.count({
      command: args[0],
      victim: watchdog ? 'watchdog too' : 'owner',
      stage: stage?.id ?? '(none)',
    });
    // Most commands follow at once, and race the clean-up. For the rest, it must need no help.
    if (random() < 0.25 && !trial.orphaned) await trial.expectNoSurvivor();
  }
}

async function withTrial(scenario: Scenario, body) {
  const service = await startService();
  const trial = new Trial(scenario, service);
  try {
    return await body(trial);
  } catch (cause) {
    throw new Error(`${trial.transcript.join('\n\n')}\n\n${cause.message}`, { cause });
  } finally {
    service.close();
  }
}
