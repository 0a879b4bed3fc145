// A worktree that is built again may start from other files. Going back to a tree from before that would
// count the difference as the stage's work, and its merge would undo what others have done.

import type { Tree } from './events';
import { childrenOf, type Directory, directoryOfRestore, type StageState } from './stage-state';
import { update } from './update';

/** The trees that an isolated stage, or one inside it, may yet put its worktree back to. */
export function treesInUse(node: StageState): string[] {
  const trees = new Set<string>();
  replaceStartingTrees(node, node.directory, (tree) => {
    trees.add(tree);
    return tree;
  });
  return [...trees];
}

/** Replaces each of those trees. */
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
