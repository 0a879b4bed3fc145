// Carries out what `decide` asked for, and records what came of it.
import { aboutCriterion } from '../announce';
import type { Act, ActOf } from '../core/actions';
import { stageAt } from '../core/state';
import { restore } from './restore';
import { type ActContext, snapshot } from './world';

type Performer<A extends Act> = (act: A, context: ActContext) => Promise<void>;

const performers: { [T in Act['type']]: Performer<ActOf<T>> } = {
  restore,

  async snapshot({ stage }, { recorder, world }) {
    recorder.record({ type: 'files-saved', stage, tree: await snapshot(world) });
  },

  async delay({ stage, since, ms }, { recorder, world, signal }) {
    // Time while nobody owned the run counts. A clock that was set back does not lengthen the wait.
    await world.sleep(Math.max(0, Math.min(ms, since + ms - recorder.now())), signal);
    if (!signal.aborted) recorder.record({ type: 'delay-elapsed', stage });
  },

  async work(act, { recorder, world, signal }) {
    const result = await world.work(act, signal);
    if (result)
      recorder.record({ type: 'work-finished', stage: act.stage, ...result, tree: await snapshot(world) });
  },

  async check(act, { recorder, world, signal }) {
    const { stage, criterion, tree } = act;
    const node = stageAt(recorder.state.progress, stage);
    for (const event of aboutCriterion('check-started', node, criterion)) recorder.tell(event);
    const finding = await world.check(act, signal);
    if (!finding) return;
    const after = await snapshot(world);
    const changes = tree && after && tree !== after ? await world.files?.changes(tree, after) : undefined;
    recorder.record({ type: 'verdict-given', stage, criterion, ...finding, tree, after });
    const changed = changes?.filter(({ kind }) => kind !== 'added').map(({ path }) => path) ?? [];
    if (changed.length > 0) {
      const more = changed.length > 5 ? ` and ${changed.length - 5} more` : '';
      recorder.notice(
        'warning',
        `The check of criterion ${criterion} in ${stage} changed ${changed.slice(0, 5).join(', ')}${more}, ` +
          'so the gate did not judge the files that it leaves.',
      );
    }
  },
};

export function perform(act: Act, context: ActContext): Promise<void> {
  return (performers[act.type] as Performer<Act>)(act, context);
}
