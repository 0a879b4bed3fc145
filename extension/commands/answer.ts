import type { RequestTarget } from '../../server/protocol';
import type { Context } from '../context';
import { driveRun } from '../drive';
import { askFields } from '../fields';
import { saveEdits } from '../files';
import { choose } from '../prompts';
import { pickTarget } from '../runs';

const WORDING = { title: 'Answer', none: 'No run is waiting for an answer.' };

export async function answer(context: Context, given?: RequestTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.answer', WORDING));
  if (!target) return;
  const { message, fields = {} } = target.request;
  // A question with nothing to fill in must still be seen before it is answered.
  const flags =
    Object.keys(fields).length > 0
      ? await askFields(context, message, fields)
      : await choose<string[]>(message, 'This question has no fields', [{ value: [], label: 'Continue' }]);
  if (flags && (await saveEdits())) await driveRun(context, 'answer', target, flags);
}
