// Evidence that a command exits 0.
import type { ActOf } from '../core/actions';
import type { Finding } from '../core/events';
import { explainExit, runCommand, type Site } from '../executors/command';

export async function checkCommand(
  site: Site,
  { job, criterion }: ActOf<'check'>,
  signal: AbortSignal,
): Promise<Omit<Finding, 'tree'> | undefined> {
  const { exit, tail } = await runCommand(site, job, criterion, signal);
  if (exit.kind === 'cancelled') return undefined;
  if (exit.kind === 'exited' && exit.code === 0) return { verdict: 'passed' };
  return { verdict: 'failed', message: explainExit('The check', exit, job), output: tail };
}
