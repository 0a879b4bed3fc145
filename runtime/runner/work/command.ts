// Work that is a command, and the probe that asks whether a `once` effect happened.

import type { ActOf } from '../../core/actions';
import type { WorkResult } from '../../core/event-fields';
import { artifactsFolder } from '../../core/render/attempt-folder';
import { clearArtifacts, syncArtifacts } from '../../store/artifacts';
import type { Commands } from '../commands';
import { answering, runJob } from '../job';
import { exitedWith, explainExit } from '../processes/exit';
import type { AnswerCall, ProbeResult } from '../runner';
import { readOutputs, readWritten } from './outputs';

export async function runCommandWork(
  commands: Commands,
  { job, outputs, written }: ActOf<'work'>,
  signal: AbortSignal,
  answer: AnswerCall,
): Promise<WorkResult | undefined> {
  const { secrets } = commands;
  const artifacts = artifactsFolder(commands.attemptFolder(job));
  // Work that starts over must not find what it half made before.
  if (written === null) clearArtifacts(artifacts);
  const role = { criterion: null, written: secrets.unseal(written ?? '') };
  const { exit, tail } = await answering(commands, job, answer, (variables) =>
    runJob(commands, job, { ...role, variables }, signal),
  );

  const values = readOutputs(commands.attemptFolder(job), outputs, secrets);
  if (exit.kind === 'cancelled') return undefined;
  const failed = (message: string): WorkResult => ({ failure: { kind: 'work', message, output: tail } });
  if (!exitedWith(exit, 0)) return failed(explainExit('The work', exit, job.timeoutMs));
  syncArtifacts(artifacts);
  return values.ok ? { outputs: values.value } : failed(values.message);
}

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
