// Evidence that a command exits 0.
import type { ActOf } from '../core/actions';
import type { Finding } from '../core/events';
import { runJob } from '../executors/job';
import { exitedWith, explainExit, type Site } from '../executors/site';

export async function checkCommand(
  site: Site,
  { job, criterion }: ActOf<'check'>,
  signal: AbortSignal,
): Promise<Omit<Finding, 'tree'> | undefined> {
  const { exit, tail } = await runJob(site, job, { criterion }, signal);
  if (exit.kind === 'cancelled') return undefined;
  if (exitedWith(exit, 0)) return { verdict: 'passed' };
  return { verdict: 'failed', message: explainExit('The check', exit, job.timeoutMs), output: tail };
}
