// Asks the world whether a `once` effect happened.

import type { ActOf } from '../../core/actions';
import type { Commands } from '../commands';
import { runJob } from '../job';
import { exitedWith, explainExit } from '../processes/exit';
import type { ProbeResult } from '../runner';
import { readOutputs, readWritten } from './outputs';

const NOT_FOUND = 10;

export async function runProbe(
  commands: Commands,
  { job, outputs, known }: ActOf<'probe'>,
  signal: AbortSignal,
): Promise<ProbeResult | undefined> {
  const { exit, tail } = await runJob(commands, job, { criterion: null, written: '' }, signal);
  const values = readOutputs(commands.attemptFolder(job), outputs, commands.secrets);
  if (exit.kind === 'cancelled') return undefined;
  if (exitedWith(exit, NOT_FOUND)) return { found: 'nothing' };
  if (!exitedWith(exit, 0)) {
    const rule = `A probe exits 0 if the effect happened and ${NOT_FOUND} if it did not.`;
    return { found: 'unknown', message: `${explainExit('Its probe', exit, job.timeoutMs)} ${rule}` };
  }
  if (known && readWritten(commands.attemptFolder(job)) === '') return { outputs: known };
  if (values.ok) return { outputs: values.value };
  const message = `The probe found the effect, but did not write the stage's outputs. ${values.message}`;
  return { failure: { kind: 'work', message, output: tail } };
}
