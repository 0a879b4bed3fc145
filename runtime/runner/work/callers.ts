// Lets running work, and nothing else, call its owner.
import { randomUUID } from 'node:crypto';
import type { Job } from '../../core/actions';
import { artifactsFolder } from '../../core/render/attempt-folder';
import type { AnswerCall } from '../../owner/acts/world';
import { syncArtifacts } from '../../store/artifacts';
import type { Call } from '../calls';
import { checkCall } from '../calls';
import type { Site } from '../commands';
import { readWritten } from './outputs';

/** `work` is given the variables that let it call. */
export function answering<T>(
  { secrets, callers }: Site,
  job: Job,
  answer: AnswerCall,
  work: (variables: Record<string, string>) => Promise<T>,
): Promise<T> {
  const token = randomUUID();
  callers.set(token, async (call) => {
    // Checked as it would be stored. A short secret may be part of the word that says what it is.
    const sealed = { ...secrets.seal(call), type: call?.type } as Call;
    checkCall(sealed);
    syncArtifacts(artifactsFolder(job.dir));
    const reply = await answer(sealed, secrets.seal(readWritten(job)));
    return reply && secrets.unseal(reply);
  });
  return work({ PAWL_CALLER: token }).finally(() => callers.delete(token));
}
