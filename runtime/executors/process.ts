// Work that is a command.
import { randomUUID } from 'node:crypto';
import type { Call } from '../acts/calls';
import type { Answer } from '../acts/world';
import { checkCall } from '../control/check-call';
import type { ActOf } from '../core/actions';
import type { WorkResult } from '../core/events';
import { artifactsFolder } from '../core/folders';
import { clearArtifacts, syncArtifacts } from '../store/artifacts';
import { runJob } from './job';
import { readOutputs, readWritten } from './outputs';
import { exitedWith, explainExit, type Site } from './site';

export async function runProcess(
  site: Site,
  { job, outputs, written }: ActOf<'work'>,
  signal: AbortSignal,
  answer: Answer,
): Promise<WorkResult | undefined> {
  const { secrets, callers } = site;
  const artifacts = artifactsFolder(job.dir);
  // Work that starts over must not find what it half made before.
  if (written === null) clearArtifacts(artifacts);
  const token = randomUUID();
  callers.set(token, async (call) => {
    // Checked as it would be stored. A short secret may be part of the word that says what it is.
    const sealed = { ...secrets.seal(call), type: call?.type } as Call;
    checkCall(sealed);
    syncArtifacts(artifacts);
    const reply = await answer(sealed, secrets.seal(readWritten(job)));
    return reply && secrets.unseal(reply);
  });
  const role = { criterion: null, written: secrets.unseal(written ?? ''), variables: { PAWL_CALLER: token } };
  const { exit, tail } = await runJob(site, job, role, signal).finally(() => callers.delete(token));

  const values = readOutputs(job, outputs, secrets);
  if (exit.kind === 'cancelled') return undefined;
  const failed = (message: string): WorkResult => ({ failure: { kind: 'work', message, output: tail } });
  if (!exitedWith(exit, 0)) return failed(explainExit('The work', exit, job.timeoutMs));
  syncArtifacts(artifacts);
  return values.ok ? { outputs: values.value } : failed(values.message);
}
