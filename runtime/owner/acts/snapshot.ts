// Saves the files that a stage works on.
import { listSome } from '../../../compiler/reporting/wording';
import type { ActOf } from '../../core/actions';
import { recordedHead } from '../../core/decide/commits';
import type { Tree } from '../../core/event-fields';
import type { Directory, StageState } from '../../core/stage-state';
import { stageAt } from '../../core/state';
import { type ActContext, runnerOf } from './act-context';
import { keepPersonsMove } from './branch';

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
  await recordGitUse({ recorder, world }, stage);
  const { location, plan } = recorder.state;
  if (!world.branch || !location.worktree || directory.worktree) return;
  // With no work going on, whoever has moved the branch is a person.
  if (!world.git?.isWorkspaceBusy) await keepPersonsMove(recorder, world.branch);
  // Under `files: commit` the branch holds Pawl's commits alone, which take in whatever the work committed.
  if (plan.checkpoint.files === 'commit') return;
  const head = await world.branch.head((message) => recorder.noticeOnce('warning', message));
  if (head && head !== recordedHead(recorder.state)) recorder.record({ type: 'head-moved', stage, head });
}

export async function recordGitUse(
  { recorder, world }: Pick<ActContext, 'recorder' | 'world'>,
  stage: string,
): Promise<void> {
  const use = await world.git?.look(stage);
  if (use) recorder.record(use);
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
