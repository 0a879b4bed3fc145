// Work that is a command.

import type { ActOf } from '../../core/actions';
import type { WorkResult } from '../../core/events';
import { artifactsFolder } from '../../core/render/attempt-folder';
import { clearArtifacts, syncArtifacts } from '../../store/artifacts';
import type { Commands } from '../commands';
import { runJob } from '../job';
import { exitedWith, explainExit } from '../processes/exit';
import type { AnswerCall } from '../runner';
import { answering } from './callers';
import { readOutputs } from './outputs';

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
