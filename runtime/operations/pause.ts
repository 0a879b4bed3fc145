import { problem } from '../errors';
import { ownOrSend } from '../owner/run-lock';
import { readRun } from '../reading/runs';
import { summarize } from '../reading/summarize';
import type { RunSummary } from '../summary';

/** Asks the owner to pause at the next checkpoint, and returns without waiting for that. */
export async function pauseRun(dir: string): Promise<RunSummary> {
  const summary = await ownOrSend(dir, { type: 'pause' }, undefined, async ({ state }) => {
    const run = summarize(state, 'interrupted');
    if (run.status !== 'paused') throw problem('not-running', { run: run.id, status: run.status });
    return run;
  });
  return summary ?? readRun(dir);
}
