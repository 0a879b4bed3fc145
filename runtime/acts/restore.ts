// A restore is recorded as an intent, with its rescue, and then as done. Repeating one is harmless.
import type { ActOf } from '../core/actions';
import type { Event } from '../core/events';
import type { Recorder } from '../recorder';
import type { Change } from '../summary';
import { protectedBy } from '../workspace/protect';
import type { World } from './world';

export type Restoring = Pick<World, 'files' | 'spared'>;

export interface RestorePlan {
  target: string;
  rescue: string;
  changes: Change[];
}

/** Works out what a restore would do to the present files. */
export async function planRestore({ files, spared }: Restoring, act: ActOf<'restore'>): Promise<RestorePlan> {
  if (!files) throw new Error('A run without file checkpoints has nothing to restore');
  const current = await files.snapshot();
  const covers = act.cause === 'protect' ? protectedBy(act.protect) : () => true;
  const target = await files.graft(current, act.tree, (path) => covers(path) && !spared.has(path));
  if (target === current) return { target, rescue: current, changes: [] };
  return { target, ...(await files.prepareRestore(current, target)) };
}

/** `move` is an event that must share the intent's record, and so comes after the rescue that can undo it. */
export async function restore(
  act: ActOf<'restore'>,
  { recorder, world }: { recorder: Recorder; world: Restoring },
  move?: Event,
): Promise<void> {
  const { stage, cause } = act;
  const { target, rescue, changes } = await planRestore(world, act);
  if (changes.length > 0 || move) {
    recorder.record({
      type: 'restore-started',
      stage,
      cause,
      rescue,
      paths: changes.map(({ path }) => path),
    });
    const checkpoint = recorder.state.checkpoints.at(-1)?.id ?? '';
    if (move) recorder.record(move);
    recorder.flush();
    await world.files?.restore(rescue, target);
    recorder.tell({ type: 'restored', run: recorder.state.id, stage, cause, changes, rescue: checkpoint });
  }
  recorder.record({ type: 'restore-finished', stage, tree: target });
}
