// Stops a run, at its next checkpoint or at once, whoever owns it.

import { problem } from '../errors';
import { runPendingStopHook } from '../owner/drive-run';
import { takeBackKilledTicks } from '../owner/files/false-ticks';
import type { Recorder } from '../owner/recorder';
import { ownOrSend } from '../owner/run-lock';
import { endOrphanedWork } from '../owner/workers/orphaned-work';
import type { Observer } from '../progress';
import { RunFollower, readRun } from '../reading/runs';
import { summarize } from '../reading/summarize';
import { ownFolder } from '../store/layout';
import type { RunSummary } from '../summary';
import { sleep } from '../system/timers';
import { clearLeftovers } from './leftovers';
import { opener } from './sharing/opener';

/** Asks the owner to pause at the next checkpoint, and returns without waiting for that. */
export async function pauseRun(found: string, remote?: string): Promise<RunSummary> {
  const dir = ownFolder(found);
  const unowned = async ({ state }: Recorder): Promise<RunSummary> => {
    const run = summarize(state, 'interrupted');
    if (run.status !== 'paused') throw problem('not-running', { run: run.id, status: run.status });
    return run;
  };
  const summary = await ownOrSend(
    dir,
    { type: 'pause' },
    undefined,
    unowned,
    opener(found, { remote, leavesFiles: true }),
  );
  return summary ?? readRun(dir);
}

/** Returns once the run's processes are gone. */
export async function cancelRun(found: string, observer?: Observer, remote?: string): Promise<RunSummary> {
  const dir = ownFolder(found);
  const open = opener(found, { remote, leavesFiles: true });
  const follower = new RunFollower(dir);
  for (;;) {
    const summary = await ownOrSend(dir, { type: 'cancel' }, observer, cancelUnowned, open);
    if (summary) return summary;
    let run = follower.read();
    for (; run.status === 'running'; run = follower.read()) await sleep(25);
    // An owner that died on the way has left the job to this process.
    if (run.status !== 'interrupted') return run;
  }
}

async function cancelUnowned(recorder: Recorder): Promise<RunSummary> {
  const { state } = recorder;
  const status = state.rest?.status;
  await clearLeftovers(state);
  await endOrphanedWork(recorder);
  await takeBackKilledTicks(recorder);
  // A resume that was killed in its `start` hook has left the status as it was.
  await runPendingStopHook(recorder, status === 'failed' ? status : 'cancelled');
  if (status === 'passed' || status === 'failed') throw problem('already-ended', { run: state.id, status });
  if (status !== 'cancelled') recordCancel(recorder);
  return summarize(state, 'interrupted');
}

/** Cancels a run of which nothing is running. */
export function recordCancel(recorder: Recorder): void {
  recorder.record({ type: 'halt-requested', cause: 'cancel' });
  recorder.record({ type: 'run-rested', status: 'cancelled' });
  recorder.flush();
}
