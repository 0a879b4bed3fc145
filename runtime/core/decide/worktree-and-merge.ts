// A stage that works in a worktree of its own, and is merged into its list's place once its gate has passed.
import { type Action, record } from '../actions';
import { canTake, rivals } from '../directory-locks';
import type { Tree } from '../events';
import { treesInUse } from '../rebase';
import { attemptOf, type StageState, type State } from '../state';
import { some } from '../wording';
import { failAttempt, stopStage } from './retry';

/** Undefined once the stage has a worktree to work in, or needs none. Null while it waits. */
export function openWorktree(state: State, node: StageState): Action | null | undefined {
  const { path: stage, place, outer, attempt } = node;
  const { worktree } = place;
  // Once a merge has begun, all that is needed of the worktree is in a tree.
  if (
    place === outer ||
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
    changes: origin && place.tree ? { origin, tree: place.tree, earlier: treesInUse(node) } : null,
  };
}

function planWorktree(node: StageState): Action | null {
  const { path: stage, outer } = node;
  const from = node.place.worktree?.from;
  if (from) return record({ type: 'worktree-planned', stage, from });
  // What a person has edited belongs in the worktree too.
  if (outer.stale) {
    if (outer.holders.has(node)) return { type: 'snapshot', stage, of: 'outer' };
    if (canTake(node, 'write')) return record({ type: 'place-taken', stage, hold: 'write' });
    if (rivals(node).some((rival) => !rival.attempt || rival.place !== outer)) return null;
  }
  return record({ type: 'worktree-planned', stage, from: settledTree(node) });
}

/** The outer place's files, less any work in progress that has not passed. */
function settledTree(node: StageState): Tree {
  const { outer } = node;
  return rivals(node).find(({ hold, base }) => hold === 'write' && base)?.base ?? outer.tree;
}

/** Undefined once the stage's changes are in its list's place. Null while it waits for its turn there. */
export function mergeBack(node: StageState): Action | null | undefined {
  const { path: stage, place, outer } = node;
  const { merge } = attemptOf(node);
  const origin = place === outer ? null : place.worktree?.origin;
  if (!origin || !place.tree || place.tree === origin || merge === 'done') return undefined;
  if (merge) {
    const message = `Its changes conflict with ones that were made meanwhile, in ${some(merge.conflicts)}.`;
    return failAttempt(node, {
      kind: 'conflict',
      message,
      output: 'The next attempt starts from the new files.',
    });
  }
  if (outer.holders.has(node)) return { type: 'merge', stage, origin, tree: place.tree };
  return canTake(node, 'write') ? record({ type: 'place-taken', stage, hold: 'write' }) : null;
}
