// The commands that take a run back: Rewind, Fork and Repair.
import { listSome } from '../../compiler/reporting/wording';
import type { DamagedTarget, RunSummary, RunTarget } from '../../server/protocol';
import { call, onRun } from '../call';
import type { Context } from '../context';
import { askFields } from '../fields';
import { saveEdits } from '../files';
import { aboutRun } from '../notices/wording';
import { button, openFolder } from '../outcome';
import { pickPoint } from '../pick-target';
import { type Choice, choose, notify, showDialog } from '../prompts';

const REWIND_EFFECT =
  'Later stages are undone, and the files that checkpoints cover are put back as they were, your own edits too.\n\n' +
  'The present files are kept in a rescue checkpoint. To get them back, choose Undo Rewind afterwards, ' +
  'or rewind to that checkpoint in the Runs view.';
const ONLY_STAGES = 'Only the stages move. This run has no file checkpoints, so your files stay as they are.';

export async function rewind(context: Context, target: RunTarget): Promise<void> {
  const { run } = target;
  const point = await pickPoint(context, `Rewind ${run.name}`, target);
  if (!point) return;
  const { hasFiles } = await context.server.ask('pawl/runChoices', target);
  const effect = hasFiles ? REWIND_EFFECT : ONLY_STAGES;
  if (!(await showDialog(`Rewind ${run.name} to ${point.words}?`, effect, ['Rewind']))) return;
  // Unsaved edits would be missing from the rescue checkpoint.
  if (!(await saveEdits())) return;
  const after = Date.now();
  const done = await call<RunSummary & { rescue?: string }>(
    context,
    await onRun(context, 'rewind', { run }, point.flags),
  );
  if (!done) return;
  const { rescue } = done.reply;
  const paths = (await context.server.ask('pawl/restores', { run, after })).flatMap((each) => each.paths);
  const files =
    paths.length > 0
      ? `It restored ${listSome([...new Set(paths)], 5)}. Checkpoint ${rescue} has what was replaced.`
      : 'Only the stages moved, and no file was changed.';
  notify('info', aboutRun(run, `${run.name} is back at ${point.words}. ${files}`), {
    Resume: button('pawl.resume', { run }),
    ...(rescue && { 'Undo Rewind': button('pawl.rewind', { run, checkpoint: rescue }) }),
  });
}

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

/** How many recent runs of each pipeline are searched for damage. The Runs view reaches the rest. */
const SEARCHED = 30;
const REPAIR_EFFECT =
  'Its journal is cut at the last sound record, and a copy is kept. No file in the workspace changes. ' +
  'Work that may run only once is then in doubt, unless it was seen to finish.';

export async function repair(context: Context, given?: DamagedTarget): Promise<void> {
  const target = given ?? (await pickDamaged(context));
  if (!target || !(await showDialog(`Repair run ${target.id}?`, REPAIR_EFFECT, ['Repair']))) return;
  const { id } = target;
  const cwd = await context.server.ask('pawl/storeFolder', target);
  const done = await call<RunSummary>(context, { name: id, cwd, command: 'repair', subjects: [id] });
  if (done) notify('info', `Repaired run ${id}. Its status is ${done.reply.status}.`, done.output);
}

async function pickDamaged({ server, pipelines }: Context): Promise<DamagedTarget | undefined> {
  await pipelines.list();
  const choices: Choice<DamagedTarget>[] = [];
  for (const { uri, name } of pipelines.all) {
    for (const run of (await server.ask('pawl/runs', { uri, limit: SEARCHED })).runs) {
      if ('damage' in run && !run.newer)
        choices.push({ value: { uri, id: run.id }, label: run.id, description: name, detail: run.damage });
    }
  }
  if (choices.length === 0) notify('info', 'No recent run is damaged.');
  return choices.length > 1 ? choose('Repair Damaged Run', 'Choose a run', choices) : choices[0]?.value;
}
