// The changes to an attempt that several events share.

import type { ToldMessage } from '../../summary';
import type { GuardProgress, SavedProgress } from '../attempt-parts';
import { conversationAfter, keepsFiles } from '../conversation';
import { holdsLock } from '../directory-locks';
import type { InnerCheckpoint, Tree } from '../event-fields';
import type { EventOf } from '../events';
import { failedChecks } from '../gate-rules';
import { patched } from '../json-patch';
import { feedbackFor } from '../render/feedback';
import { ancestorsOf, attemptOf, guardRestore, nextAttemptNumber } from '../stage-queries';
import type { Attempt, StageState } from '../stage-state';
import type { Progress } from '../state';
import { update } from '../update';
import type { Context } from './handlers';
import { replaceWorktree } from './worktree-events';

export function newAttempt(node: StageState, { progress, position, clock }: Context): Attempt {
  const { tree } = node.directory;
  return {
    number: nextAttemptNumber(node),
    position,
    feedback: feedbackFor(node),
    chosen: {},
    clock,
    base: tree,
    branch: progress.branch,
    reentered: null,
    inside: null,
    merge: null,
    resumeTree: tree,
    live: false,
    savedProgress: null,
    conversation: conversationAfter(node),
    limits: new Map(),
    stoppedAgent: null,
    untold: false,
    treeAfterWork: null,
    failedBefore: failedChecks(node),
    judged: new Map((node.attempt ?? node.redone)?.judged),
    requirementsError: null,
    probed: null,
    redo: [],
    work: null,
    settled: [],
    tracking: node.attempt?.tracking ?? null,
    changedNothing: false,
    tampered: [],
    verdicts: new Map(),
    tests: new Map(),
    guard: newGuardProgress(),
    treeAfterChecks: tree,
    staleVerdicts: null,
    request: null,
    restore: null,
    ending: null,
  };
}

export function newGuardProgress(): GuardProgress {
  return {
    comparison: null,
    results: new Map(),
    needsLock: false,
    ruling: null,
    refusal: null,
    accepted: false,
  };
}

export function addMessage(progress: Progress, node: StageState, message: ToldMessage): void {
  node.messages = [...node.messages, message];
  progress.messages.set(node.identity, node.messages);
}

/** Gives the stage, and each group that it is in, a new round of attempts. */
export function reopen(node: StageState, at: EventOf<'stage-reopened'>['at'], clock: number): void {
  // The attempt that a group is in the middle of is the first of its new round.
  for (const group of [...ancestorsOf(node), ...(at === 'inside' ? [node] : [])]) {
    group.earlierAttempts = attemptOf(group).number - 1;
    attemptOf(group).clock = clock;
  }
  replaceWorktree(node, 'keep');
  if (at === 'start') update(node, { attempt: null, requirements: null });
  const { attempt } = node;
  if (!attempt) return;
  attempt.limits.clear();
  if (at === 'inside') {
    update(attempt, { ending: null, work: null });
    if (attempt.inside) attempt.inside.earlierRounds = attempt.inside.list.members.size;
    return;
  }
  node.earlierAttempts = attempt.number;
  if (at === 'gate') update(attempt, { ending: null, merge: null, staleVerdicts: 'reopened' });
  else if (attempt.ending) attempt.ending = { ...attempt.ending, next: 'retry', delayMs: 0 };
}

/** A command of the attempt was ended early, so what it wrote since the last checkpoint must go. */
export function interruptWork(attempt: Attempt): void {
  attempt.live = false;
  // The guard's restore undoes that too, and is one that nobody may skip.
  if (attempt.resumeTree && !keepsFiles(attempt) && !guardRestore(attempt))
    attempt.restore = { cause: 'resume', tree: attempt.resumeTree };
}

/** Moves idle readers' starting files up to a person's edits, so that no restore of theirs undoes those. */
export function acceptEdits({ directory }: StageState, tree: Tree): void {
  for (const [reader, hold] of directory.holders) {
    const { attempt } = reader;
    if (hold !== 'read' || !attempt || attempt.live) continue;
    if (reader.base === directory.tree) reader.base = tree;
    if (attempt.base === directory.tree) attempt.base = tree;
  }
}

export function setResumeTree(node: StageState, tree: Tree): void {
  // Readers share one directory, so a snapshot of a person's edits counts for all that are idle.
  for (const [{ attempt }, hold] of holdsLock(node) && node.directory.stale ? node.directory.holders : []) {
    if (hold === 'read' && attempt && !attempt.live) attempt.resumeTree = tree;
  }
  if (holdsLock(node)) update(node.directory, { tree, stale: false });
  if (node.attempt) node.attempt.resumeTree = tree;
}

export function savedProgressOf(attempt: Attempt): SavedProgress {
  attempt.savedProgress ??= { steps: new Map(), saved: null, answers: new Map(), written: '' };
  return attempt.savedProgress;
}

export function keepCheckpoint(
  progress: Progress,
  attempt: Attempt,
  { name, step, state, written, tools = [], before }: InnerCheckpoint,
): void {
  const inner = savedProgressOf(attempt);
  if (step) (step.once ? progress.results : inner.steps).set(step.id, step.value);
  if (state) inner.saved = { state: patched(inner.saved?.state, state), position: name };
  attempt.conversation?.finished.push(...tools);
  // An agent that gets work done has been let in again, so its next limit is a new one.
  if (tools.length > 0) attempt.limits.delete(attempt.conversation?.agent ?? '');
  if (attempt.conversation && before) attempt.conversation.paused = before;
  if (written !== undefined) inner.written = written;
}
