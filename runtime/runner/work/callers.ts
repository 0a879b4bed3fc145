// Gives running work a token with which it, and nothing else, can call its owner.

import { randomUUID } from 'node:crypto';
import type { Job } from '../../core/actions';
import { artifactsFolder } from '../../core/render/attempt-folder';
import { syncArtifacts } from '../../store/artifacts';
import type { Call } from '../calls';
import { checkCall } from '../calls';
import type { Commands } from '../commands';
import type { AnswerCall } from '../runner';
import { readWritten } from './outputs';

/** `work` is given the variables that let it call. */
export function answering<T>(
  commands: Commands,
  job: Job,
  answer: AnswerCall,
  work: (variables: Record<string, string>) => Promise<T>,
): Promise<T> {
  const { secrets, callers } = commands.shared;
  const token = randomUUID();
  callers.set(token, async (call) => {
    // Checked as it would be stored. A short secret may be part of the word that says what it is.
    const sealed = { ...secrets.seal(call), type: call?.type } as Call;
    checkCall(sealed);
    syncArtifacts(artifactsFolder(commands.attemptFolder(job)));
    const reply = await answer(sealed, secrets.seal(readWritten(commands.attemptFolder(job))));
    return reply && secrets.unseal(reply);
  });
  return work({ PAWL_CALLER: token }).finally(() => callers.delete(token));
}
