// When an isolated stage is given its worktree, and which files that starts from.

import { type Next, record, WAIT } from '../actions';
import { canLock, otherHolders } from '../directory-locks';
import type { Tree } from '../event-fields';
import { worktreeOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import { treesInUse } from '../starting-trees';
import type { State } from '../state';
import { lockOrWait } from './directory';
import { stopStage } from './finish-stage';
import { failAttempt } from './retry';

export function openWorktree(state: State, node: StageState): Next | undefined {
  const { path: stage, directory, attempt } = node;
  const worktree = worktreeOf(node);
  // Once a merge has begun, all that is needed of the worktree is in a tree.
  if (!worktree || worktree.open === true || attempt?.merge || attempt?.restore?.cause === 'merge')
    return undefined;
  if (worktree.open) {
    const { failure } = worktree.open;
    return attempt && !attempt.ending ? failAttempt(node, failure) : stopStage(state, node, failure);
  }
  if (state.pausing) return WAIT;
  const { id, from, origin, built } = worktree;
  if (from === null) return planWorktree(node);
  // After a rewind, the worktree's starting files are already chosen.
  if (id === null) return record({ type: 'worktree-planned', stage, from });
  return {
    type: 'isolate',
    stage,
    worktree: id,
    reuse: built,
    from,
    changes: origin && directory.tree ? { origin, tree: directory.tree, earlier: treesInUse(node) } : null,
  };
}

function planWorktree(node: StageState): Next {
  const { path: stage, outerDirectory } = node;

  // What a person has edited belongs in the worktree too.
  if (outerDirectory.stale) {
    if (outerDirectory.holders.has(node)) return { type: 'snapshot', stage, of: 'outerDirectory' };
    if (canLock(node, 'write')) return lockOrWait(node, 'write');
    if (otherHolders(node).some((rival) => !rival.attempt || rival.directory !== outerDirectory)) return WAIT;
  }
  return record({ type: 'worktree-planned', stage, from: settledTree(node) });
}

/** The outer directory's files, less any work in progress that has not passed. */
function settledTree(node: StageState): Tree {
  const { outerDirectory } = node;
  return otherHolders(node).find(({ hold, base }) => hold === 'write' && base)?.base ?? outerDirectory.tree;
}
