// The commands Tell Agent, Redo Stage and Redo Failed.
import type { RunChoices, RunSummary, RunTarget } from '../../server/protocol';
import { call, driveRun, onRun } from '../call';
import type { Context } from '../context';
import { saveEdits } from '../files';
import { aboutRun } from '../notices/wording';
import { askText, choose, notify } from '../prompts';

export async function tell(context: Context, target: RunTarget): Promise<void> {
  const stage = await stageFor(context, target, 'pawl.tell', 'Tell Agent');
  if (!stage) return;
  const message = await askText({
    title: `Tell the agent of ${stage.id} in ${target.run.name}`,
    prompt:
      'It stops what it is doing and goes on with your message. It keeps its files, and uses no attempt.',
    placeHolder: 'Your message',
    check: (text) => (text.trim() ? null : 'Write what the agent should know.'),
  });
  if (message === undefined) return;
  const flags = [`--stage=${stage.id}`, `--message=${message}`];
  const done = await call<RunSummary>(context, await onRun(context, 'tell', target, flags));
  if (!done) return;
  const { status, stages } = done.reply;
  const isWorking = status === 'running' && !stages.find(({ id }) => id === stage.id)?.limit;
  const fate = isWorking ? 'is being given your message' : 'will get your message when it goes on';
  notify('info', aboutRun(target.run, `The agent of ${stage.id} ${fate}.`));
}

const EFFECT = 'again on the present files, and then the stages that need';

export async function redo(context: Context, target: RunTarget): Promise<void> {
  const stage = await stageFor(context, target, 'pawl.redo', 'Redo Stage');
  if (!stage) return;
  const title = `Redo ${stage.id} in ${target.run.name}`;
  const note = await askNote(title, `It is done ${EFFECT} it.`, stage.readsNotes);
  if (note && (await saveEdits())) await driveRun(context, 'resume', target, [`--redo=${stage.id}`, ...note]);
}

export async function redoFailed(context: Context, target: RunTarget): Promise<void> {
  const { stages } = await context.server.ask('pawl/runChoices', target);
  const failed = stages.filter(({ passedOver }) => passedOver);
  const note = await askNote(
    `Redo ${failed.length === 1 ? failed[0]?.id : `${failed.length} failed stages`} in ${target.run.name}`,
    failed.length === 1 ? `It is done ${EFFECT} it.` : `They are done ${EFFECT} them.`,
    failed.some(({ readsNotes }) => readsNotes),
  );
  if (note && (await saveEdits())) await driveRun(context, 'resume', target, ['--failed', ...note]);
}

/** The note's flag, if one is given. Undefined if the person backs out. */
async function askNote(title: string, prompt: string, readsNotes: boolean): Promise<string[] | undefined> {
  if (!readsNotes) return choose<string[]>(title, prompt, [{ value: [], label: 'Redo' }]);
  const note = await askText({ title, prompt, placeHolder: 'A note for the new attempts (optional)' });
  if (note === undefined) return undefined;
  return note.trim() ? [`--message=${note}`] : [];
}

/** The stage that the target names, the only one that the command applies to, or the one that the person chooses. */
async function stageFor(
  { server }: Context,
  target: RunTarget,
  command: 'pawl.tell' | 'pawl.redo',
  title: string,
): Promise<RunChoices['stages'][number] | undefined> {
  const { stages } = await server.ask('pawl/runChoices', target);
  const fitting = stages.filter(
    ({ id, commands }) => commands.includes(command) && id === (target.stage ?? id),
  );
  if (fitting.length === 0)
    notify('info', aboutRun(target.run, `${title} no longer applies to ${target.stage ?? 'any stage'}.`));
  if (fitting.length <= 1) return fitting[0];
  const choices = fitting.map((stage) => ({ value: stage, label: stage.id, description: stage.label }));
  return choose(title, 'Choose a stage', choices);
}
