import type { RequestTarget } from '../../server/protocol';
import type { Context } from '../context';
import { driveRun } from '../drive';
import { saveEdits } from '../files';
import { type } from '../prompts';
import { pickTarget } from '../runs';

const WORDING = { title: 'Reject', none: 'No run is waiting for approval, so there is nothing to reject.' };

export async function reject(context: Context, given?: RequestTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.reject', WORDING));
  if (!target) return;
  const comment = await type({
    title: `Reject ${target.request.stage} in ${target.run.name}`,
    prompt: target.request.message,
    placeHolder: 'What must change',
    check: (text) => (text.trim() ? null : 'Say what must change: the next attempt gets it as feedback.'),
  });
  if (comment !== undefined && (await saveEdits()))
    await driveRun(context, 'reject', target, ['-m', comment]);
}
