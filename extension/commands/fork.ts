import type { RunSummary, RunTarget } from '../../server/protocol';
import { call, onRun } from '../call';
import type { Context } from '../context';
import { askFields } from '../fields';
import { button, openFolder } from '../outcome';
import { pickPoint } from '../pick-target';
import { notify } from '../prompts';

export async function fork(context: Context, target: RunTarget): Promise<void> {
  const title = `Fork ${target.run.name}`;
  const point = await pickPoint(context, title, target);
  if (!point) return;
  const inputs = await askFields(
    context,
    title,
    (await context.server.ask('pawl/runChoices', target)).inputs,
  );
  if (!inputs) return;
  const done = await call<RunSummary>(
    context,
    await onRun(context, 'fork', target, [...point.flags, ...inputs]),
  );
  if (!done) return;
  const run = done.reply;
  notify('info', `The fork ${run.id} is paused at ${point.words}, in a worktree of its own.`, {
    Resume: button('pawl.resume', { run }),
    'Open Worktree': openFolder(run.workspace),
  });
}
