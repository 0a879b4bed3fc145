import type { RunTarget } from '../../server/protocol';
import { showChanges } from '../changes/show';
import type { Context } from '../context';
import { notify } from '../prompts';
import { brief } from '../text';

export async function diff(context: Context, target: RunTarget): Promise<void> {
  const { run, stage, checkpoint } = target;
  const subject = stage ?? (checkpoint ? `checkpoint ${checkpoint}` : run.name);
  const found = await context.server.ask('pawl/changes', target);
  if (found.changes.length === 0) return notify('info', `No file was changed by ${subject}.`);
  await showChanges(`Changes of ${brief(subject, 40)} (${run.id})`, run.dir, found);
}
