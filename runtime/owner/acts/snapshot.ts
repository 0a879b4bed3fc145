// Saves the files that a stage works on.
import type { Tree } from '../../core/events';
import { type StageState, stageAt } from '../../core/state';
import { listSome } from '../../core/wording';
import { type ActContext, filesAt } from './world';

/** The caller records the tree at once, so that a commit by the work is recorded with it. */
export async function snapshot(
  { recorder, world }: ActContext,
  stage: string,
  of: 'directory' | 'outerDirectory' = 'directory',
): Promise<Tree> {
  const { progress, branch, location, plan } = recorder.state;
  const place = stageAt(progress, stage)[of];
  const tree = (await filesAt(world, place.worktree?.id)?.snapshot()) ?? null;
  // Under `files: commit` the branch holds Pawl's commits alone, which take in whatever the work committed.
  if (branch && location.worktree && !place.worktree && plan.checkpoint.files !== 'commit') {
    const head = await world.branch?.head();
    const known = progress.branch && 'head' in progress.branch ? progress.branch.head : branch.base;
    if (head && head !== known) recorder.record({ type: 'head-moved', stage, head });
  }
  return tree;
}

/** Why a stage that only reads must fail, if its files are no longer those that it began with. */
export async function changedUnderReader(
  { world }: ActContext,
  node: StageState,
  tree: Tree,
): Promise<string | undefined> {
  const before = node.attempt?.resumeTree;
  if (node.stage.workspace !== 'read' || !before || !tree || before === tree) return undefined;
  const changes = (await filesAt(world, node.directory.worktree?.id)?.changes(before, tree)) ?? [];
  return `Files changed under this stage, which has "workspace: read": ${listSome(changes.map(({ path }) => path))}.`;
}
