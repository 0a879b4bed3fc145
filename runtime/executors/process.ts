// Work that is a command.
import type { ActOf } from '../core/actions';
import type { WorkResult } from '../core/events';
import { explainExit, outputsFile, runCommand, type Site } from './command';
import { readOutputs } from './outputs';

export async function runProcess(
  site: Site,
  { job, outputs }: ActOf<'work'>,
  signal: AbortSignal,
): Promise<WorkResult | undefined> {
  const { exit, tail } = await runCommand(site, job, null, signal);
  if (exit.kind === 'cancelled') return undefined;
  const failed = (message: string): WorkResult => ({ failure: { kind: 'work', message, output: tail } });
  if (exit.kind !== 'exited' || exit.code !== 0) return failed(explainExit('The work', exit, job));
  const values = readOutputs(outputsFile(job), outputs);
  return values.ok ? { outputs: values.value } : failed(values.message);
}
