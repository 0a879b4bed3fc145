import type { RequestTarget } from '../../server/protocol';
import type { Context } from '../context';
import { driveRun } from '../drive';
import { saveEdits } from '../files';
import { type } from '../prompts';
import { pickTarget } from '../runs';

const WORDING = { title: 'Approve', none: 'No run is waiting for approval.' };

export async function approve(context: Context, given?: RequestTarget): Promise<void> {
  // A lens, a row or a notification has shown what is being approved. The palette has not.
  if (given) return record(context, given, '');
  const target = await pickTarget(context, 'pawl.approve', WORDING);
  if (target) await approveWithComment(context, target);
}

export async function approveWithComment(context: Context, target: RequestTarget): Promise<void> {
  const comment = await type({
    title: `Approve ${target.request.stage} in ${target.run.name}`,
    prompt: target.request.message,
    placeHolder: 'Comment (optional)',
  });
  if (comment !== undefined) await record(context, target, comment);
}

async function record(context: Context, target: RequestTarget, comment: string): Promise<void> {
  if (await saveEdits()) await driveRun(context, 'approve', target, comment.trim() ? ['-m', comment] : []);
}
