// Asks which run or request a palette command means, and which point a rewind or a fork goes back to.
import type { Offer, RequestTarget, RunCommand, RunTarget, Targets } from '../server/protocol';
import type { Context } from './context';
import { type Choice, choose, notify } from './prompts';
import { formatTime, placeText } from './text';

/** The title of each command's picker, and what to say when the command applies to nothing. */
const WORDINGS = {
  'pawl.approve': ['Approve', 'No run is waiting for approval.'],
  'pawl.reject': ['Reject', 'No run is waiting for approval, so there is nothing to reject.'],
  'pawl.answer': ['Answer', 'No run is waiting for an answer.'],
  'pawl.resolve': ['Resolve', 'No run has an effect in doubt.'],
  'pawl.diff': ['Show Changes', 'No run has changes to show. Only a run with file checkpoints keeps them.'],
  'pawl.export': ['Export Run', 'No run is at rest, so there is none to export.'],
  'pawl.fork': ['Fork Run', 'No run with file checkpoints is at rest, so there is none to fork.'],
  'pawl.logs': ['Show Logs', 'No run has logs yet.'],
  'pawl.merge': ['Merge Branch', 'No run has a branch that is still to be merged.'],
  'pawl.openWorktree': ['Open Worktree', 'No run has a worktree.'],
  'pawl.copyDescription': [
    'Copy Description',
    'No run has begun and come to rest, so there is none to describe.',
  ],
  'pawl.pause': ['Pause Run', 'No run is running, so there is none to pause.'],
  'pawl.cancel': ['Cancel Run', 'No run is running or waiting, so there is none to cancel.'],
  'pawl.tell': ['Tell Agent', 'No agent is working, so there is none to tell.'],
  'pawl.redo': ['Redo Stage', 'No run at rest has finished a stage, so there is none to redo.'],
  'pawl.redoFailed': ['Redo Failed', 'No run at rest has gone on past a failed stage.'],
  'pawl.remove': ['Remove Run', 'No run is at rest, so there is none to remove.'],
  'pawl.report': ['Show Report', 'No run has begun, so there is nothing to report.'],
  'pawl.resume': ['Resume Run', 'No run has stopped short of its end, so there is none to resume.'],
  'pawl.rewind': ['Rewind Run', 'No run has begun and come to rest, so there is none to rewind.'],
  'pawl.review': ['Review', 'No run is waiting for an approval that has files to review.'],
} satisfies Partial<Record<RunCommand, [title: string, none: string]>>;

export type Pickable = keyof typeof WORDINGS;

export async function pickTarget<Command extends Pickable>(
  { server, pipelines }: Context,
  command: Command,
): Promise<Targets[Command] | undefined> {
  const [title, none] = WORDINGS[command];
  await pipelines.list();
  const offers = (await server.ask('pawl/offers', { command })) as Offer<Targets[Command]>[];
  const [first] = offers;
  if (!first) return void notify('info', none);
  // Only the latest run, which the lenses show, is taken without asking.
  if (offers.length === 1 && first.latest) return first.target;
  return choose(
    title,
    'Choose a run',
    offers.map(({ target }) => ({ value: target, ...describe(target) })),
  );
}

function describe(target: RunTarget | RequestTarget): Omit<Choice<never>, 'value'> {
  const { id, name, status, started } = target.run;
  return {
    label: name,
    description: `${status} · ${formatTime(started)} · ${id} · ${placeText(target.run)}`,
    detail: 'request' in target ? `${target.request.stage}: ${target.request.message}` : undefined,
  };
}

export interface Point {
  flags: string[];
  /** Such as "just before build". */
  words: string;
}

const before = (stage: string): Point => ({ flags: ['--before', stage], words: `just before ${stage}` });
const at = (checkpoint: string): Point => ({
  flags: ['--to', checkpoint],
  words: `checkpoint ${checkpoint}`,
});

/** The stage or checkpoint that the target names, or else the one that the user chooses. */
export async function pickPoint(
  { server }: Context,
  title: string,
  target: RunTarget,
): Promise<Point | undefined> {
  if (target.stage) return before(target.stage);
  if (target.checkpoint) return at(target.checkpoint);
  const { stages, checkpoints } = await server.ask('pawl/runChoices', target);
  return choose(title, 'Choose where to go back to', [
    ...stages
      .filter(({ commands }) => commands.includes('pawl.rewind'))
      .map(({ id, label }) => ({ value: before(id), label: `Before ${id}`, description: label })),
    ...[...checkpoints].reverse().map(({ id, label, time, undone }) => ({
      value: at(id),
      label,
      description: `checkpoint ${id} · ${formatTime(time)}${undone ? ' · undone' : ''}`,
    })),
  ]);
}
