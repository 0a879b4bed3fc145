// What events do to an isolated stage's worktree.

import { startSpan } from '../directory-locks';
import type { WorktreeOpening } from '../event-fields';
import { worktreeOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import { replaceStartingTrees } from '../starting-trees';
import { update } from '../update';

export function noteOpening(node: StageState, opening: WorktreeOpening): void {
  const { directory, attempt } = node;
  const worktree = worktreeOf(node);
  if (!worktree) throw new Error(`Stage "${node.path}" is not isolated`);
  worktree.open = 'failure' in opening ? opening : true;
  if ('failure' in opening) return;
  directory.stale = opening.built === null;
  if (!opening.built) return;

  const { origin, tree, moved } = opening.built;
  if (origin !== worktree.origin || tree === null)
    replaceStartingTrees(node, directory, (old) => moved?.[old] ?? origin);
  update(worktree, { origin, built: true });
  directory.tree = tree ?? origin;
  node.base = origin;
  // All that it has changed so far is brought over as one piece of work.
  directory.unaccepted = [...worktree.inherited];
  startSpan(directory, null, origin);
  if (tree === null) directory.effectFiles.clear();
  if (tree !== null || !attempt || attempt.ending) return;
  const message = 'Its changes no longer apply to the files, which have changed since.';
  attempt.work = { failure: { kind: 'conflict', message } };
}

/** The stage's next worktree starts from the latest files, with its changes so far or without them. */
export function replaceWorktree(node: StageState, changes: 'keep' | 'drop'): void {
  const worktree = worktreeOf(node);
  if (worktree && changes === 'drop') node.directory.effectFiles.clear();
  if (worktree)
    update(worktree, {
      id: null,
      from: null,
      built: false,
      open: false,
      worker: null,
      origin: changes === 'keep' ? worktree.origin : null,
    });
}
