// A person's edits to the files of a run. They are recorded, so that they never count as a stage's work.

import { stoppedWhileWriting } from '../../core/decide/restores';
import type { Span, Tree } from '../../core/event-fields';
import { guardRestore } from '../../core/stage-queries';
import type { Directory } from '../../core/stage-state';
import { startingTreesIn } from '../../core/starting-trees';
import type { State } from '../../core/state';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import type { DirectoryFiles } from '../../runner/runner';
import { type ActContext, runnerOf } from '../acts/act-context';
import type { Recorder } from '../recorder';

/** A directory, its files, and the isolated stage whose worktree it is. */
export interface OpenDirectory extends DirectoryFiles {
  files: Checkpoints;
  directory: Directory;
  stage: string | null;
}

/** The changes to `paths`, from the files without them to the files as they are. */
export interface Edits extends Span {
  paths: string[];
}

export function openDirectory(
  { files, excludedFromRestore }: DirectoryFiles,
  directory: Directory,
): OpenDirectory | undefined {
  // A worktree's first lock is that of its own stage.
  const [owner] = directory.worktree ? directory.holders.keys() : [];
  return files ? { files, excludedFromRestore, directory, stage: owner?.path ?? null } : undefined;
}

/** The differences between the directory's last tree and `now` that `isEdit` accepts. */
export async function findEdits(
  { files, directory }: OpenDirectory,
  now: string,
  isEdit: (path: string) => boolean,
): Promise<Edits> {
  const saved = directory.tree ?? now;
  const changed = await changedPaths(files, saved, now);
  const paths = changed.filter(isEdit);
  const edited = new Set(paths);
  const from =
    paths.length === changed.length
      ? saved
      : await files.withPathsFrom(now, saved, (path) => edited.has(path));
  return { paths, from, to: now };
}

/**
 * Adds the edits to the trees that unfinished stages began from, so that neither `protect` nor a retry undoes them.
 * A file that a stage has changed too is left out of its tree, unless the person chose to keep their `whole` files.
 */
export async function recordEdits(
  recorder: Recorder,
  { files, directory, stage }: OpenDirectory,
  edits: Edits,
  whole = false,
): Promise<void> {
  if (edits.paths.length === 0) return;
  const trees = startingTreesIn(recorder.state.progress, directory);
  // The guard had other files in place of these, so what differs from them is not all the work's.
  const swapped = new Set(
    [...directory.holders.keys()].flatMap(({ attempt }) => guardRestore(attempt)?.tree ?? []),
  );
  const edited = new Set(edits.paths);
  const moved: Record<string, string> = {};
  for (const tree of trees) {
    const worked = new Set(whole || swapped.has(tree) ? [] : await changedPaths(files, tree, edits.from));
    moved[tree] = await files.withPathsFrom(tree, edits.to, (path) => edited.has(path) && !worked.has(path));
  }
  // Otherwise a power cut could take a recorded edit away, which would look like another edit.
  await files.sync(edits.paths);
  recorder.record({ type: 'edits-found', stage, ...edits, moved });
}

/** For a snapshot of a directory in which no stage has been at work. */
export async function recordLiveEdits(
  { recorder, world }: ActContext,
  directory: Directory,
  now: Tree,
): Promise<void> {
  const { state } = recorder;
  const open = openDirectory(runnerOf(world, directory), directory);
  if (!open || !now || now === directory.tree || stoppedWhileWriting(state, directory)) return;
  // Earlier changes were looked at when the run was taken up.
  const isEdit = (path: string): boolean =>
    !isHooks(state, open, path) && open.files.stat(path).changedAt > state.ownedSince;
  await recordEdits(recorder, open, await findEdits(open, now, isEdit));
}

export function isHooks({ location }: State, { excludedFromRestore }: DirectoryFiles, path: string): boolean {
  return excludedFromRestore.has(path) && !location.sources.includes(path);
}

export async function changedPaths(files: Checkpoints, from: string, to: string): Promise<string[]> {
  return (await files.changes(from, to)).map(({ path }) => path);
}
