// The trees that unfinished stages began from. When files change under a stage, by a person's edits or in a worktree
// that is built again, these move too. Otherwise the change would count as the stage's work, and a restore undo it.

import type { Tree } from './event-fields';
import { childrenOf, directoryOfRestore } from './stage-queries';
import type { Directory, StageState } from './stage-state';
import type { Progress } from './state';
import { update } from './update';

/** The trees that an isolated stage, or one inside it, may yet put its worktree back to. */
export function treesInUse(node: StageState): string[] {
  return collect((visit) => replaceStartingTrees(node, node.directory, visit));
}

/** The trees that any unfinished stage may yet put a directory back to. */
export function startingTreesIn(progress: Progress, directory: Directory): string[] {
  return collect((visit) => replaceStartingTreesIn(progress, directory, visit));
}

function collect(replace: (visit: (tree: string) => string) => void): string[] {
  const trees = new Set<string>();
  replace((tree) => {
    trees.add(tree);
    return tree;
  });
  return [...trees];
}

/** Replaces each tree that the stage, or one inside it, may yet put the directory back to. */
export function replaceStartingTrees(
  node: StageState,
  directory: Directory,
  moved: (tree: string) => string,
): void {
  const { attempt, status } = node;
  if (!attempt || status === 'passed') return;
  const move = (tree: Tree): Tree => tree && moved(tree);
  const { restore } = attempt;
  if (restore && directoryOfRestore(node, restore) === directory) {
    restore.tree = moved(restore.tree);
    if (restore.from) restore.from = moved(restore.from);
  }
  if (node.directory !== directory) return;
  node.base = move(node.base);
  update(attempt, { base: move(attempt.base), resumeTree: move(attempt.resumeTree) });
  for (const child of childrenOf(node)) replaceStartingTrees(child, directory, moved);
}

/** The same for every unfinished stage that works in a directory. */
export function replaceStartingTreesIn(
  progress: Progress,
  directory: Directory,
  moved: (tree: string) => string,
): void {
  const outermost = directory.worktree
    ? [...directory.holders.keys()].slice(0, 1)
    : progress.list.members.values();
  // An isolated stage's changes are measured from its worktree's origin, so edits there are merged with them.
  for (const node of outermost) replaceStartingTrees(node, directory, moved);
}
