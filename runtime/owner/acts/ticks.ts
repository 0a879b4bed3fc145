// Ticks the boxes of a stage that passes, and takes back every tick that no pass stands behind.

import { listSome } from '../../../compiler/reporting/wording';
import type { ActOf } from '../../core/actions';
import { passStage } from '../../core/decide/finish-stage';
import type { Tree } from '../../core/event-fields';
import type { StageState } from '../../core/stage-state';
import { stageAt } from '../../core/state';
import { hasTicks } from '../../core/ticks';
import { UnsavedEdits } from '../../git/checkpoints/unsaved-edits';
import { changedPaths, openDirectory, recordEdits, recordLiveEdits } from '../files/edits';
import { withBoxesSet, withoutOwnTicks } from '../files/ticked-trees';
import { type ActContext, runnerOf } from './act-context';
import { snapshot } from './snapshot';

/** Touches no file: the ticked tree is recorded with the pass, and then restored, which can be finished after a kill. */
export async function tick({ stage }: ActOf<'tick'>, context: ActContext): Promise<void> {
  const { recorder, world } = context;
  const { files } = world.workspace;
  if (!files) throw new Error('A run without file checkpoints ticks no box');
  const node = stageAt(recorder.state.progress, stage);
  const from = await files.snapshot();
  await recordLiveEdits(context, node.outerDirectory, from);
  const { tree: to, missing } = await withBoxesSet(files, from, node.stage.ticks, true);
  for (const what of missing)
    recorder.notice('warning', `Stage ${stage} could not tick all its boxes. ${what}`);
  if (from !== node.outerDirectory.tree) recorder.record({ type: 'place-saved', stage, tree: from });
  recorder.record(passStage(recorder.state, node, from === to ? undefined : { from, to }).event);
}

/** It counts as an edit of the person who ordered the redo, so no stage's restore brings the ticks back. */
export async function untick({ boxes }: ActOf<'untick'>, context: ActContext): Promise<void> {
  const { recorder, world } = context;
  const open = openDirectory(world.workspace, recorder.state.progress.workspace);
  if (!open) throw new Error('A run without file checkpoints ticks no box');
  const { files } = open;
  const from = await files.snapshot();
  await recordLiveEdits(context, open.directory, from);
  let to = from;
  for (const each of boxes) to = (await withBoxesSet(files, to, each, false)).tree;
  await files.restore(from, to);
  await recordEdits(recorder, open, { from, to, paths: await changedPaths(files, from, to) });
  recorder.record({ type: 'ticks-cleared', stage: null });
}

/** For a checkpoint within the work, so that no resume or rewind brings its ticks back. */
export async function snapshotWithoutTicks(context: ActContext, node: StageState): Promise<Tree> {
  const { files } = runnerOf(context.world, node.directory);
  const tree = await snapshot(context, node.path);
  return files && tree ? withoutOwnTicks(files, node, tree) : tree;
}

/** For work that was ended early. The run may come to rest before its files are restored. */
export async function takeBackUnfinishedTicks(context: ActContext, node: StageState): Promise<void> {
  const { files } = runnerOf(context.world, node.directory);
  if (files && hasTicks(node.stage)) await takeBackTicks(context, node, await files.snapshot());
}

/** Gives the files that the work left, less its own ticks. */
export async function takeBackTicks(
  { recorder, world }: ActContext,
  node: StageState,
  tree: Tree,
): Promise<Tree> {
  const { files } = runnerOf(world, node.directory);
  if (!files || !tree) return tree;
  const target = await withoutOwnTicks(files, node, tree);
  if (target === tree) return tree;
  const ticked = await changedPaths(files, tree, target);
  try {
    await files.restore(tree, target);
  } catch (error) {
    if (error instanceof UnsavedEdits) return files.snapshot();
    throw error;
  }
  recorder.notice(
    'info',
    `Took back the ticks in ${listSome(ticked)}. Pawl ticks the boxes of ${node.path} if it passes.`,
  );
  return target;
}
