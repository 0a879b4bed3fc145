// The kinds of evidence that run a command, and how each one's result is read.

import type { ActOf, CommandEvidence } from '../../core/actions';
import type { Commands } from '../commands';
import { runJob } from '../job';
import { type Exit, exitedWith, explainExit } from '../processes/exit';
import type { Checked } from '../runner';
import { findMissing } from './missing-program/find';

type Check = (commands: Commands, act: ActOf<'check'>, signal: AbortSignal) => Promise<Checked | undefined>;

const CHECKS: Record<CommandEvidence['kind'], Check> = {
  run: checkExitCode,
  tests: async (...args) => (await import('./tests/run-tests')).checkTests(...args),
};

export const runCheck: Check = (commands, act, signal) => CHECKS[act.evidence](commands, act, signal);

async function checkExitCode(
  commands: Commands,
  { job, criteria }: ActOf<'check'>,
  signal: AbortSignal,
): Promise<Checked | undefined> {
  const { exit, tail } = await runJob(commands, job, { criterion: criteria[0]?.id ?? null }, signal);
  if (exit.kind === 'cancelled') return undefined;
  const finding = exitedWith(exit, 0)
    ? ({ verdict: 'passed' } as const)
    : ({ verdict: 'failed', message: explainExit('The check', exit, job.timeoutMs), output: tail } as const);
  return {
    findings: criteria.map(({ id }) => [id, { ...finding }]),
    didNotRun: neverStarted(exit),
    missing: findMissing(exit, tail),
  };
}

/** A shell exits with 126 or 127 when it cannot start a command. */
function neverStarted(exit: Exit): boolean {
  return exit.kind === 'not-started' || exitedWith(exit, 126) || exitedWith(exit, 127);
}
