// People use the files of a run that is at rest, so those must outlast a power cut as its record does.

import type { State } from '../../core/state';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';

export async function syncWorkspace(
  { checkpoints, location, moments, progress }: State,
  files: Checkpoints | null,
): Promise<void> {
  const [start, end] = [checkpoints[0]?.tree, progress.workspace.tree];
  if (!files || !start || !end) return;
  // All of a worktree is new, with git's files and ignored ones.
  if (location.worktree) return files.sync();
  // Step by step, since a file that a later stage changed back is as it was at the start, but may not be on disk.
  const trees = [start, ...[...moments.values()].flatMap(({ tree }) => tree ?? []), end];
  const steps = trees.slice(1).map((to, at) => ({ from: trees[at] ?? to, to }));
  const paths = new Set((await files.differences(steps)).flat().map(({ path }) => path));
  // A restore also undoes what no checkpoint had.
  for (const { event } of moments.values())
    if (event.type === 'restore-started') for (const path of event.paths) paths.add(path);
  await files.sync([...paths]);
}
