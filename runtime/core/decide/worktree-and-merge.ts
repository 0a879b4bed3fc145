// A stage that works in a worktree of its own, and is merged into its list's place once its gate has passed.
import { type Action, record } from '../actions';
import { canLock, otherHolders } from '../directory-locks';
import type { Tree } from '../events';
import { treesInUse } from '../rebase';
import { attemptOf, type StageState, type State } from '../state';
import { listSome } from '../wording';
import { failAttempt, stopStage } from './retry';

/** Undefined once the stage has a worktree to work in, or needs none. Null while it waits. */
export function openWorktree(state: State, node: StageState): Action | null | undefined {
  const { path: stage, directory, outerDirectory, attempt } = node;
  const { worktree } = directory;
  // Once a merge has begun, all that is needed of the worktree is in a tree.
  if (
    directory === outerDirectory ||
    !worktree ||
    worktree.open === true ||
    attempt?.merge ||
    attempt?.restore?.cause === 'merge'
  )
    return undefined;
  if (worktree.open) {
    const { failure } = worktree.open;
    return attempt && !attempt.ending ? failAttempt(node, failure) : stopStage(state, node, failure);
  }
  if (state.pausing) return null;
  const { id, from, origin, built } = worktree;
  if (from === null) return planWorktree(node);
  // A rewind has said which files it starts from.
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

function planWorktree(node: StageState): Action | null {
  const { path: stage, outerDirectory } = node;
  const from = node.directory.worktree?.from;
  if (from) return record({ type: 'worktree-planned', stage, from });
  // What a person has edited belongs in the worktree too.
  if (outerDirectory.stale) {
    if (outerDirectory.holders.has(node)) return { type: 'snapshot', stage, of: 'outerDirectory' };
    if (canLock(node, 'write')) return record({ type: 'place-taken', stage, hold: 'write' });
    if (otherHolders(node).some((rival) => !rival.attempt || rival.directory !== outerDirectory)) return null;
  }
  return record({ type: 'worktree-planned', stage, from: settledTree(node) });
}

/** The outer place's files, less any work in progress that has not passed. */
function settledTree(node: StageState): Tree {
  const { outerDirectory } = node;
  return otherHolders(node).find(({ hold, base }) => hold === 'write' && base)?.base ?? outerDirectory.tree;
}

/** Undefined once the stage's changes are in its list's place. Null while it waits for its turn there. */
export function mergeBack(node: StageState): Action | null | undefined {
  const { path: stage, directory, outerDirectory } = node;
  const { merge } = attemptOf(node);
  const origin = directory === outerDirectory ? null : directory.worktree?.origin;
  if (!origin || !directory.tree || directory.tree === origin || merge === 'done') return undefined;
  if (merge) {
    const message = `Its changes conflict with ones that were made meanwhile, in ${listSome(merge.conflicts)}.`;
    return failAttempt(node, {
      kind: 'conflict',
      message,
      output: 'The next attempt starts from the new files.',
    });
  }
  if (outerDirectory.holders.has(node)) return { type: 'merge', stage, origin, tree: directory.tree };
  return canLock(node, 'write') ? record({ type: 'place-taken', stage, hold: 'write' }) : null;
}
