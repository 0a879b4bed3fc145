// Evidence that a command exits 0.

import type { ActOf } from '../../core/actions';
import type { Checked } from '../../owner/acts/world';
import { exitedWith, explainExit, type Site } from '../commands';
import { runJob } from '../job';
import type { Exit } from '../processes/launcher';

export async function checkCommand(
  site: Site,
  { job, criteria }: ActOf<'check'>,
  signal: AbortSignal,
): Promise<Checked | undefined> {
  const { exit, tail } = await runJob(site, job, { criterion: criteria[0]?.id ?? null }, signal);
  if (exit.kind === 'cancelled') return undefined;
  const finding = exitedWith(exit, 0)
    ? ({ verdict: 'passed' } as const)
    : ({ verdict: 'failed', message: explainExit('The check', exit, job.timeoutMs), output: tail } as const);
  return { findings: criteria.map(({ id }) => [id, { ...finding }]), didNotRun: neverStarted(exit) };
}

/** A shell exits with 126 or 127 when it cannot start a command. */
function neverStarted(exit: Exit): boolean {
  return exit.kind === 'not-started' || exitedWith(exit, 126) || exitedWith(exit, 127);
}
