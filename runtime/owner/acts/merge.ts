// Works out an isolated stage's merge.

import type { ActOf } from '../../core/actions';
import { failAttempt } from '../../core/decide/retry';
import { stageAt } from '../../core/state';
import { recordLiveEdits } from '../files/edits';
import { type ActContext, runnerOf } from './act-context';

/** Touches no file: the tree that it records is then restored, which can be finished after a kill. */
export async function merge({ stage, origin, tree }: ActOf<'merge'>, context: ActContext): Promise<void> {
  const { recorder, world } = context;
  const node = stageAt(recorder.state.progress, stage);
  const message = await world.worktrees.whyNotMerged(node);
  if (message) return recorder.record(failAttempt(node, { kind: 'error', message }).event);
  const { outerDirectory } = node;
  const { files } = runnerOf(world, outerDirectory);
  if (!files) throw new Error('A run without file checkpoints has nothing to merge');
  const from = await files.snapshot();
  await recordLiveEdits(context, outerDirectory, from);
  const merged = await files.merge(origin, from, tree);
  recorder.record(
    'conflicts' in merged
      ? { type: 'merge-failed', stage, conflicts: merged.conflicts }
      : { type: 'merge-planned', stage, from, tree: merged.tree },
  );
}
