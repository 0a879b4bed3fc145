// Carries out what `decide` asked for, and records what came of it.
import type { Act, ActOf } from '../core/actions';
import { check } from './check';
import { restore } from './restore';
import { conclude, probe, work } from './work';
import { type ActContext, snapshot } from './world';

type Performer<A extends Act> = (act: A, context: ActContext) => Promise<void>;

const performers: { [T in Act['type']]: Performer<ActOf<T>> } = {
  work,
  probe,
  conclude,
  check,
  restore,

  async snapshot({ stage }, { recorder, world }) {
    recorder.record({ type: 'files-saved', stage, tree: await snapshot(world) });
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
