// A restore is recorded as an intent, with its rescue, and then as done. Repeating one is harmless.
import type { ActOf } from '../core/actions';
import type { Change } from '../summary';
import type { Checkpoints } from '../workspace/checkpoints';
import { protectedBy } from '../workspace/protect';
import type { ActContext } from './world';

export interface RestorePlan {
  target: string;
  rescue: string;
  changes: Change[];
}

/** Works out what a restore would do to the present files. It leaves the pipeline's own `sources` alone. */
export async function planRestore(
  files: Checkpoints,
  { cause, tree, protect }: ActOf<'restore'>,
  sources: string[],
): Promise<RestorePlan> {
  const current = await files.snapshot();
  const covers = cause === 'protect' ? protectedBy(protect) : () => true;
  const target = await files.graft(current, tree, (path) => covers(path) && !sources.includes(path));
  if (target === current) return { target, rescue: current, changes: [] };
  return { target, ...(await files.prepareRestore(current, target)) };
}

export async function restore(
  act: ActOf<'restore'>,
  { recorder, world: { files } }: ActContext,
): Promise<void> {
  if (!files) throw new Error('A run without file checkpoints has nothing to restore');
  const { stage, cause } = act;
  const { target, rescue, changes } = await planRestore(files, act, recorder.state.location.sources);
  if (changes.length > 0) {
    const paths = changes.map(({ path }) => path);
    recorder.record({ type: 'restore-started', stage, cause, rescue, tree: target, paths });
    const checkpoint = recorder.state.checkpoints.at(-1)?.id ?? '';
    recorder.flush();
    await files.restore(rescue, target);
    recorder.tell({ type: 'restored', stage, cause, changes, rescue: checkpoint });
  }
  recorder.record({ type: 'restore-finished', stage, tree: target });
}
