// The changes to an attempt that several events share.

import { conversationAfter, failedChecks, keepsFiles } from '../conversation';
import { holds } from '../directory-locks';
import type { EventOf, Tree } from '../events';
import { feedbackFor } from '../render/feedback';
import { type Attempt, ancestorsOf, attemptOf, type StageState } from '../state';
import type { Context } from './handlers';
import { replaceWorktree } from './worktree-events';

export function newAttempt(node: StageState, { progress, position, clock }: Context): Attempt {
  const { tree } = node.place;
  return {
    number: (node.attempt?.number ?? 0) + 1,
    position,
    feedback: feedbackFor(node),
    clock,
    base: tree,
    branch: progress.branch,
    inside: null,
    merge: null,
    anchor: tree,
    live: false,
    inner: null,
    conversation: conversationAfter(node),
    worked: null,
    failedBefore: failedChecks(node),
    judged: new Map(node.attempt?.judged),
    unread: null,
    probed: null,
    redo: [],
    work: null,
    tampered: [],
    verdicts: new Map(),
    checked: tree,
    recheck: null,
    request: null,
    restore: null,
    ending: null,
  };
}

/** Gives the stage, and each group that it is in, a new round of attempts. */
export function reopen(node: StageState, at: EventOf<'stage-reopened'>['at'], clock: number): void {
  // The attempt that a group is in the middle of is the first of its new round.
  for (const group of [...ancestorsOf(node), ...(at === 'inside' ? [node] : [])]) {
    group.spent = attemptOf(group).number - 1;
    attemptOf(group).clock = clock;
  }
  replaceWorktree(node, 'keep');
  if (at === 'start') Object.assign(node, { attempt: null, requirements: null });
  const { attempt } = node;
  if (!attempt) return;
  if (at === 'inside') {
    Object.assign(attempt, { ending: null, work: null });
    if (attempt.inside) attempt.inside.spent = attempt.inside.list.members.size;
    return;
  }
  node.spent = attempt.number;
  if (at === 'gate') Object.assign(attempt, { ending: null, merge: null, recheck: 'reopened' });
  else if (attempt.ending) attempt.ending = { ...attempt.ending, next: 'retry', delayMs: 0 };
}

/** A command of the attempt was ended early, so what it wrote since the last checkpoint must go. */
export function cutShort(attempt: Attempt): void {
  attempt.live = false;
  if (attempt.anchor && !keepsFiles(attempt)) attempt.restore = { cause: 'resume', tree: attempt.anchor };
}

/** A reader that has changed nothing has nothing to undo, and must not undo a person's edits under another reader. */
export function acceptEdits({ place }: StageState, tree: Tree): void {
  for (const [reader, hold] of place.holders) {
    const { attempt } = reader;
    if (hold !== 'read' || !attempt || attempt.live) continue;
    if (reader.base === place.tree) reader.base = tree;
    if (attempt.base === place.tree) attempt.base = tree;
  }
}

export function anchor(node: StageState, tree: Tree): void {
  // The first reader to see a person's edits sees them for all.
  for (const [{ attempt }, hold] of holds(node) && node.place.stale ? node.place.holders : []) {
    if (hold === 'read' && attempt && !attempt.live) attempt.anchor = tree;
  }
  if (holds(node)) Object.assign(node.place, { tree, stale: false });
  if (node.attempt) node.attempt.anchor = tree;
}
