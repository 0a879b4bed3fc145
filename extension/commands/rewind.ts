import type { RunSummary, RunTarget } from '../../server/protocol';
import { call, onRun } from '../call';
import type { Context } from '../context';
import { saveEdits } from '../files';
import { button } from '../outcome';
import { pickPoint } from '../pick-target';
import { notify, showDialog } from '../prompts';

const EFFECT =
  'Later stages are undone, and the files that checkpoints cover are put back as they were, your own edits too.\n\n' +
  'The present files are kept in a rescue checkpoint. To get them back, choose Undo Rewind afterwards, ' +
  'or rewind to that checkpoint in the Runs view.';

export async function rewind(context: Context, target: RunTarget): Promise<void> {
  const { run } = target;
  const point = await pickPoint(context, `Rewind ${run.name}`, target);
  if (!point || !(await showDialog(`Rewind ${run.name} to ${point.words}?`, EFFECT, ['Rewind']))) return;
  // Unsaved edits would be missing from the rescue checkpoint.
  if (!(await saveEdits())) return;
  const done = await call<RunSummary & { rescue?: string }>(
    context,
    await onRun(context, 'rewind', { run }, point.flags),
  );
  if (!done) return;
  const { rescue } = done.reply;
  notify(
    'info',
    `${run.name} is back at ${point.words}.${rescue ? ` Checkpoint ${rescue} has what was replaced.` : ''}`,
    {
      Resume: button('pawl.resume', { run }),
      ...(rescue && { 'Undo Rewind': button('pawl.rewind', { run, checkpoint: rescue }) }),
    },
  );
}
