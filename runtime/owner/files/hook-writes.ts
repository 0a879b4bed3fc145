// What the `start` and `stop` hooks and a worktree's set-up write, which is no stage's work.

import { startingTreesIn } from '../../core/starting-trees';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { protectedBy, withoutCatchAll } from '../../git/plumbing/globs';
import type { DirectoryFiles } from '../../runner/runner';
import type { Recorder } from '../recorder';
import { changedPaths } from './edits';

/** `before` is the files as the hook found them. */
export async function noteHookWrites(
  recorder: Recorder,
  directory: DirectoryFiles,
  before: string,
): Promise<void> {
  const { files, excludedFromRestore } = directory;
  const { progress, checkpoints } = recorder.state;
  if (!files) return;
  const after = await files.snapshot();
  const written = new Set(await changedPaths(files, before, after));
  if (written.size === 0) return;
  // Restores leave alone what hooks write, such as a server's pid, since it describes the present.
  for (const path of written) excludedFromRestore.add(path);
  const sinceStart = await files.changes(checkpoints[0]?.tree ?? before, after);
  directory.madeByHooks = new Set(
    sinceStart.flatMap(({ path, kind }) => (kind === 'added' && written.has(path) ? path : [])),
  );

  const trees = startingTreesIn(progress, progress.workspace);
  if (progress.running.size === 0 || trees.length === 0) return;
  const moved: Record<string, string> = {};
  for (const tree of trees) moved[tree] = await files.withPathsFrom(tree, after, (path) => written.has(path));
  // It names no path, since none is a person's.
  recorder.record({ type: 'edits-found', stage: null, from: before, to: after, paths: [], moved });
}

/**
 * The files that `protect` takes for logs of what a hook left running: a hook made them, they have only grown, and no
 * glob but `**` covers them.
 */
export async function hookLogs(
  files: Checkpoints,
  made: Set<string> | undefined,
  protect: string[],
  span: { from: string; to: string },
): Promise<Set<string>> {
  const logs = new Set<string>();
  if (!made?.size) return logs;
  const named = protectedBy(withoutCatchAll(protect));
  for (const { path, kind } of await files.changes(span.from, span.to)) {
    if (!made.has(path) || kind !== 'modified' || named(path)) continue;
    const grown = await files.withPathsFrom(span.from, span.to, (other) => other === path);
    const [, ...hunks] = (await files.patch(span.from, grown)).split(/^@@.*\n/m);
    if (hunks.length === 1 && /^(?: .*\n)*(?:\+.*\n)+(?:\\.*\n)?$/.test(hunks.join(''))) logs.add(path);
  }
  return logs;
}
