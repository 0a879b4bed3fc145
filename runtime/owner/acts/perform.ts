// Carries out what `decide` asked for, and records what came of it.

import type { Act, ActOf } from '../../core/actions';
import { moveBranch } from './branch';
import { check } from './check';
import { judge } from './judge';
import { merge } from './merge';
import { prompt } from './prompt';
import { pinRequirements } from './requirements';
import { restore } from './restore';
import { snapshot } from './snapshot';
import { conclude, probe, work } from './work';
import { isolate } from './worktree';
import type { ActContext } from './world';

type Performer<A extends Act> = (act: A, context: ActContext) => Promise<void>;

const performers: { [T in Act['type']]: Performer<ActOf<T>> } = {
  work,
  prompt,
  judge,
  probe,
  conclude,
  check,
  requirements: pinRequirements,
  restore(act, { recorder, world }) {
    const directory = act.worktree === null ? world.workspace : world.worktrees.runner(act.worktree);
    return restore(act, { recorder, directory });
  },
  isolate,
  merge,
  branch: moveBranch,

  async snapshot({ stage, of }, context) {
    const tree = await snapshot(context, stage, of);
    context.recorder.record({ type: of === 'directory' ? 'files-saved' : 'place-saved', stage, tree });
  },

  async delay({ stage, since, ms }, { recorder, world, signal }) {
    // Time while nobody owned the run counts. A clock that was set back does not lengthen the wait.
    await world.sleep(Math.max(0, Math.min(ms, since + ms - recorder.now())), signal);
    if (!signal.aborted) recorder.record({ type: 'delay-elapsed', stage });
  },
};

export function perform(act: Act, context: ActContext): Promise<void> {
  return (performers[act.type] as Performer<Act>)(act, context);
}
