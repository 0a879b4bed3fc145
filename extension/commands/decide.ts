import type { RequestTarget } from '../../server/protocol';
import { driveRun } from '../call';
import { seenFiles } from '../changes/seen';
import type { Context } from '../context';
import { askFields } from '../fields';
import { saveEdits } from '../files';
import { button } from '../outcome';
import { pickTarget } from '../pick-target';
import { askText, choose, notify, showDialog } from '../prompts';
import { approvalNotes, keyOf } from '../requests';

/** The comments of approvals that were refused, by request, so that none has to be typed again. */
const unsent = new Map<string, string>();

export async function approve(context: Context, given?: RequestTarget): Promise<void> {
  // A lens, a row or a notification has shown what is being approved. The palette has not.
  if (given) return record(context, given, unsent.get(keyOf(given)) ?? '');
  const target = await pickTarget(context, 'pawl.approve');
  if (target) await approveWithComment(context, target);
}

function subjectOf({ request: { stage, checks }, run }: RequestTarget): string {
  return `${checks ? 'the changed checks of ' : ''}${stage} in ${run.name}`;
}

function promptFor({ pipelines }: Context, target: RequestTarget): string {
  return [target.request.message, ...approvalNotes(pipelines, target)].join(' ');
}

export async function approveWithComment(context: Context, target: RequestTarget): Promise<void> {
  const comment = await askText({
    title: `Approve ${subjectOf(target)}`,
    prompt: promptFor(context, target),
    placeHolder: 'Comment (optional)',
    value: unsent.get(keyOf(target)),
  });
  if (comment !== undefined) await record(context, target, comment);
}

/** The run refuses it unless its files are those of the last review or, with no review, have not been edited. */
async function record(context: Context, target: RequestTarget, comment: string): Promise<void> {
  const seen = seenFiles(context, target);
  // The review of a remote's run is of the files that its request recorded, and none are here to compare.
  const hasFiles = target.request.kind !== 'permission' && target.run.place?.kind !== 'remote';
  const reviewed = hasFiles ? (seen?.now ?? 'unedited') : undefined;
  function showAgain(): void {
    unsent.set(keyOf(target), comment);
    const why = seen ? 'have changed since your review' : 'were edited while it waited';
    const review = button('pawl.review', target);
    notify('warning', `Nothing was approved in run ${target.run.id}: files ${why}.`, { Review: review });
    void review();
  }
  const flags = comment.trim() ? ['-m', comment] : [];
  if (await saveEdits())
    await driveRun(context, 'approve', { ...target, reviewed }, flags, { 'files-unseen': showAgain });
}

export async function reject(context: Context, target: RequestTarget): Promise<void> {
  const comment = await askText({
    title: `Reject ${subjectOf(target)}`,
    prompt: promptFor(context, target),
    placeHolder: 'What must change',
    check: (text) => (text.trim() ? null : 'Say what must change: the next attempt gets it as feedback.'),
  });
  if (comment !== undefined && (await saveEdits()))
    await driveRun(context, 'reject', target, ['-m', comment]);
}

export async function answer(context: Context, target: RequestTarget): Promise<void> {
  const { message, fields = {} } = target.request;
  // A question with nothing to fill in must still be seen before it is answered.
  const flags =
    Object.keys(fields).length > 0
      ? await askFields(context, message, fields)
      : await choose<string[]>(message, 'This question has no fields', [{ value: [], label: 'Continue' }]);
  if (flags && (await saveEdits())) await driveRun(context, 'answer', target, flags);
}

const DONE = 'It Happened';
const REDO = 'Run It Again';

export async function resolve(context: Context, target: RequestTarget): Promise<void> {
  const { stage, message, fields = {} } = target.request;
  const choice = await showDialog(`An effect of ${stage} is in doubt.`, message, [DONE, REDO]);
  if (!choice) return;
  const outputs = choice === DONE ? await askFields(context, `Outputs of ${stage}`, fields) : [];
  if (outputs && (await saveEdits()))
    await driveRun(context, 'resolve', target, [choice === DONE ? '--done' : '--redo', ...outputs]);
}
