// Tells a person of files that make checkpoints large, and of those that a merge or a commit will lack.

import { listSome } from '../../../compiler/reporting/wording';
import type { Tracking, Tree } from '../../core/event-fields';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import type { Recorder } from '../recorder';
import { type ActContext, targetOf } from './act-context';

export function noteLargeFiles(recorder: Recorder, files: Checkpoints | null): void {
  for (const { path, bytes } of files?.takeLargeFiles() ?? []) {
    recorder.notice(
      'info',
      `${path} is ${Math.round(bytes / 2 ** 20)} MiB, and checkpoints keep each version of it. To leave it out of new runs, list it under "checkpoint.exclude".`,
    );
  }
}

/** For work that has just left `tree`. Gives what its commit needs beside the checkpoints, and names what it will lack. */
export async function findTracking(
  context: ActContext,
  stage: string,
  tree: Tree,
): Promise<Tracking | undefined> {
  const { recorder, world } = context;
  if (recorder.state.plan.checkpoint.files !== 'commit' || !world.git || !tree) return undefined;
  const { node, runner } = targetOf({ stage }, context);
  if (!runner.files) return undefined;
  const { tracking, leftOut } = await world.git.tracking.look(node, runner.files, tree);
  if (leftOut.length > 0)
    recorder.noticeOnce(
      'warning',
      `The run's branch lacks ${listSome(leftOut)}, which git would now commit, since no stage that passed is known to have written there. Commit such files yourself.`,
    );
  return tracking;
}

/** Does a stage's work, and then tells of the files that it left. */
export async function withFileNotes(
  act: { stage: string },
  context: ActContext,
  work: () => Promise<void>,
): Promise<void> {
  const { recorder } = context;
  const { node, runner } = targetOf(act, context);
  const { files } = runner;
  const before =
    node.directory.worktree && recorder.state.coverage?.exclude && (await files?.excludedFiles());
  await work();
  noteLargeFiles(recorder, files);
  if (!before || !files) return;
  const written = [...(await files.excludedFiles())].filter(([path, time]) => before.get(path) !== time);
  if (written.length === 0) return;
  recorder.noticeOnce(
    'warning',
    `Stage ${act.stage} is isolated, so what it wrote under "checkpoint.exclude" is not merged, and is removed with its worktree: ${listSome(written.map(([path]) => path))}. To keep such a file, write it to $PAWL_ARTIFACTS.`,
  );
}
