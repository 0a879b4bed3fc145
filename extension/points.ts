// The place in a run that a rewind or a fork goes back to.
import type { RunTarget } from '../server/protocol';
import type { Context } from './context';
import { choose } from './prompts';
import { moment } from './text';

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

/** The one that the target names, or else the one that the person chooses. */
export async function pickPoint(
  { server }: Context,
  title: string,
  target: RunTarget,
): Promise<Point | undefined> {
  if (target.stage) return before(target.stage);
  if (target.checkpoint) return at(target.checkpoint);
  const { stages, checkpoints } = await server.ask('pawl/course', target);
  return choose(title, 'Choose where to go back to', [
    ...stages
      .filter(({ commands }) => commands.includes('pawl.rewind'))
      .map(({ id, label }) => ({ value: before(id), label: `Before ${id}`, description: label })),
    ...[...checkpoints].reverse().map(({ id, label, time, undone }) => ({
      value: at(id),
      label,
      description: `checkpoint ${id} · ${moment(time)}${undone ? ' · undone' : ''}`,
    })),
  ]);
}
