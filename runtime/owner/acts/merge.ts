// Works out an isolated stage's merge.
import type { ActOf } from '../../core/actions';
import { stageAt } from '../../core/state';
import { type ActContext, runnerOf } from './act-context';

/** Touches no file: the tree that it records is then restored, which can be finished after a kill. */
export async function merge(
  { stage, origin, tree }: ActOf<'merge'>,
  { recorder, world }: ActContext,
): Promise<void> {
  const { files } = runnerOf(world, stageAt(recorder.state.progress, stage).outerDirectory);
  if (!files) throw new Error('A run without file checkpoints has nothing to merge');
  const from = await files.snapshot();
  const merged = await files.merge(origin, from, tree);
  recorder.record(
    'conflicts' in merged
      ? { type: 'merge-failed', stage, conflicts: merged.conflicts }
      : { type: 'merge-planned', stage, from, tree: merged.tree },
  );
}
