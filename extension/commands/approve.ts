import type { RequestTarget } from '../../server/protocol';
import type { Context } from '../context';
import { driveRun } from '../drive';
import { saveEdits } from '../files';
import { type } from '../prompts';
import { pickTarget } from '../runs';

const WORDING = { title: 'Approve', none: 'No run is waiting for approval.' };

export async function approve(context: Context, given?: RequestTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.approve', WORDING));
  if (!target) return;
  // A lens or a notification has shown what is being approved. The palette has not.
  const comment = given
    ? ''
    : await type({
        title: `Approve ${target.request.stage} in ${target.run.name}`,
        prompt: target.request.message,
        placeHolder: 'Comment (optional)',
      });
  if (comment === undefined || !(await saveEdits())) return;
  await driveRun(context, 'approve', target, comment.trim() ? ['-m', comment] : []);
}
