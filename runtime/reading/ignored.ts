// The changed files that people are told of by name only. A stage has come to ignore them, so they may hold secrets.

import type { Tree } from '../core/event-fields';
import type { State } from '../core/state';
import { storedTrees } from '../git/checkpoints/diff';
import { onlyIncluded } from '../git/coverage/covered-files';
import { ignoredIn } from '../git/coverage/newly-ignored';
import { existingWorkingFolder } from '../store/run-location';
import type { Change } from '../summary';

/** A rule counts if one of the `trees` has it, or the run's latest files do, since it often comes after its file. */
export async function ignoredAmong(
  { dir, location, coverage, progress }: State,
  store: string,
  trees: Tree[],
  changes: Change[],
): Promise<string[]> {
  const paths = changes.map(({ path }) => path);
  if (!coverage || paths.length === 0) return [];
  const folder = existingWorkingFolder(dir, location);
  const withRules = [...trees, progress.workspace.tree].filter((tree) => tree !== null);
  const ignored = new Set<string>();
  for (const tree of await storedTrees(store, withRules))
    for (const path of await ignoredIn(store, folder, tree, paths)) ignored.add(path);
  // The pipeline asks for these by name.
  const included = await onlyIncluded(coverage, [...ignored]);
  return paths.filter((path) => ignored.has(path) && !included.has(path));
}
