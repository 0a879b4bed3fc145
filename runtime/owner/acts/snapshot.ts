// Saves the files that a stage works on.
import { listSome } from '../../../compiler/reporting/wording';
import type { ActOf } from '../../core/actions';
import type { Tree } from '../../core/events';
import type { Directory, StageState } from '../../core/stage-state';
import { stageAt } from '../../core/state';
import { type ActContext, runnerOf } from './act-context';

export async function snapshot(
  context: ActContext,
  stage: string,
  of: ActOf<'snapshot'>['of'] = 'directory',
): Promise<Tree> {
  const directory = stageAt(context.recorder.state.progress, stage)[of];
  const tree = (await runnerOf(context.world, directory).files?.snapshot()) ?? null;
  await recordHead(context, stage, directory);
  return tree;
}

/** The caller records the directory's tree at once, so that a commit by the work shares a record with its files. */
export async function recordHead(
  { recorder, world }: ActContext,
  stage: string,
  directory: Directory,
): Promise<void> {
  const { progress, branch, location, plan } = recorder.state;
  // Under `files: commit` the branch holds Pawl's commits alone, which take in whatever the work committed.
  if (!branch || !location.worktree || directory.worktree || plan.checkpoint.files === 'commit') return;
  const head = await world.branch?.head();
  const known = progress.branch && 'head' in progress.branch ? progress.branch.head : branch.base;
  if (head && head !== known) recorder.record({ type: 'head-moved', stage, head });
}

/** Why a stage that only reads must fail, if its files are no longer those that it began with. */
export async function changedUnderReader(
  { world }: ActContext,
  node: StageState,
  tree: Tree,
): Promise<string | undefined> {
  const before = node.attempt?.resumeTree;
  if (node.stage.workspace !== 'read' || !before || !tree || before === tree) return undefined;
  const changes = (await runnerOf(world, node.directory).files?.changes(before, tree)) ?? [];
  return `Files changed under this stage, which has "workspace: read": ${listSome(changes.map(({ path }) => path))}.`;
}
