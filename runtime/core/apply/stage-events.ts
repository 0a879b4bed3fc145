// What each event does to the stage that it names.

import { deciderOf } from '../../../compiler/kinds';
import { dropSpans, holdsLock, markStale, releaseTemporaryLock } from '../directory-locks';
import type { Recorded, StageEvent } from '../events';
import { decidedByPeople, dropVerdicts } from '../gate-rules';
import { carryEdits } from '../known-edits';
import { gateOf } from '../requirements';
import { attemptOf, childrenOf, worktreeOf } from '../stage-queries';
import { type Moment, type Progress, stageAt } from '../state';
import { applyTicks } from '../ticks';
import { settleWork, skipTo } from '../unaccepted';
import { update } from '../update';
import {
  acceptEdits,
  interruptWork,
  keepCheckpoint,
  newAttempt,
  reopen,
  setResumeTree,
} from './attempt-changes';
import { noteCautions } from './caution-events';
import { groupHandlers } from './group-events';
import { guardHandlers } from './guard-events';
import type { Handler, Handlers } from './handlers';
import { applyRuling } from './request-events';
import { forget, markFinished, markRunning, requeue } from './stage-list';
import { forgetLostTests, outdateStartingTests } from './starting-tests';
import { workHandlers } from './work-events';
import { workerHandlers } from './worker-events';
import { replaceWorktree } from './worktree-events';

const handlers: Handlers = {
  ...groupHandlers,
  ...workHandlers,
  ...guardHandlers,
  ...workerHandlers,

  'stage-started'(node, { time }, { progress, position }) {
    markRunning(progress, node);
    node.started ??= time;
    node.entry ??= position;
    const { attempt, directory } = node;
    if (attempt?.reentered !== 'due') return;
    // A restore of its own must not undo what other stages have done since it ended.
    const start = { base: directory.tree, branch: progress.branch };
    update(node, start);
    update(attempt, { ...start, resumeTree: directory.tree, reentered: 'done' });
  },

  'stage-finished'(node, event, { progress, position }) {
    const { status, time, commit } = event;
    update(node, { status, finished: time, entry: node.entry ?? position });
    if (event.ticks) applyTicks(progress, event.ticks);
    if (status === 'failed') update(node, { failure: event.failure, stop: event.stops });
    if (
      status === 'passed' &&
      node.outerDirectory.holders.has(node) &&
      node.base !== node.outerDirectory.tree
    )
      node.outerDirectory.changes++;
    if (commit) progress.branch = { position, time, parent: progress.branch, stage: node.path, ...commit };
    // Nobody has looked at the outer directory for as long as the stage worked elsewhere.
    if (worktreeOf(node) && node.outerDirectory.holders.size === 0) node.outerDirectory.stale = true;
    markFinished(progress, node);
    if (!node.stop) dropSpans(node.outerDirectory, node);
    if (status === 'passed') settleWork(node);
    if (status === 'passed' && worktreeOf(node)) carryEdits(progress.edits, node, 'out');
  },

  'stage-reopened'(node, { at, settled = [] }, { progress, clock }) {
    for (const path of settled) progress.resolved.get(node.identity)?.add(path);
    reopen(node, at, clock);
    requeue(progress, node);
  },

  'outputs-set'(node, { outputs }) {
    node.overrides = { ...node.overrides, ...outputs };
  },

  'attempt-started'(node, _event, context) {
    const { progress } = context;
    if (!node.attempt || !node.base) update(node, { base: node.directory.tree, branch: progress.branch });
    for (const child of childrenOf(node)) forget(progress, child);
    node.attempt = newAttempt(node, context);
    progress.redone.delete(node.identity);
    outdateStartingTests(progress, node);
  },

  'settings-chosen'(node, { chosen }) {
    attemptOf(node).chosen = chosen;
  },

  'attempt-resumed'(node) {
    interruptWork(attemptOf(node));
    dropVerdicts(attemptOf(node), decidedByPeople(node));
  },

  'attempt-failed'(node, { failure, next, delayMs, restore, time }, { progress }) {
    const attempt = attemptOf(node);
    update(attempt, {
      ending: { failure, next, delayMs, restore, time },
      live: false,
      requirementsError: null,
    });
    update(attempt.guard, { ruling: null, refusal: null, needsLock: false });
    attempt.treeAfterChecks = node.directory.tree;
    attempt.restore = restore ? { cause: next === 'retry' ? 'retry' : 'continue', tree: restore } : null;
    releaseTemporaryLock(node);
    if (failure.kind !== 'conflict' || !worktreeOf(node)) return;
    replaceWorktree(node, 'drop');
    forgetLostTests(progress, node);
  },

  'delay-elapsed'(node) {
    const { ending } = attemptOf(node);
    if (ending) ending.delayMs = 0;
    markStale(node);
  },

  'probe-finished'(node, { found, message, damaged }) {
    attemptOf(node).probed = { found, message, damaged };
  },

  'work-started'(node, _event, { progress }) {
    const attempt = attemptOf(node);
    progress.startingTests.get(node.identity)?.left.clear();
    update(attempt, {
      live: true,
      untold: false,
      stoppedAgent: attempt.stoppedAgent && 'earlier',
      probed: null,
      redo: attempt.redo.filter((id) => id !== node.identity),
    });
  },

  'work-suspended'(node) {
    interruptWork(attemptOf(node));
  },

  'work-finished'(node, event, { progress, position }) {
    const attempt = attemptOf(node);
    const work = event.failure ? { failure: event.failure } : { outputs: event.outputs, reply: event.reply };
    if (node.stage.effect === 'once' && (attempt.live || !event.failure))
      node.directory.effectFiles.set(node.identity, position);
    // A probe that found the effect also makes the files of the interrupted work stand.
    update(attempt, {
      work,
      live: false,
      restore: null,
      request: null,
      treeAfterChecks: event.tree,
      treeAfterWork: event.tree,
      tracking: event.tracking ?? null,
    });
    update(attempt.guard, { comparison: null, ruling: null });
    setResumeTree(node, event.tree);
    if (node.stage.effect === 'once' && !event.failure) progress.results.set(node.identity, event.outputs);
    attempt.settled = [...(progress.resolved.get(node.identity) ?? [])];
    if (!event.failure) progress.resolved.delete(node.identity);
    if (event.failure?.conflicts && !progress.resolved.has(node.identity))
      progress.resolved.set(node.identity, new Set());
    if (node.stage.protect.length > 0 && attempt.base && attempt.base !== event.tree) {
      attempt.restore = { cause: 'protect', tree: attempt.base };
    }
  },

  'step-started'(node, { step }) {
    const attempt = attemptOf(node);
    attempt.redo = attempt.redo.filter((id) => id !== step);
  },

  'checkpoint-taken'(node, event, { progress, position }) {
    keepCheckpoint(progress, attemptOf(node), event);
    if (event.step?.once) node.directory.effectFiles.set(event.step.id, position);
    setResumeTree(node, event.tree);
  },

  'gate-restarted'(node, { keep }) {
    const attempt = attemptOf(node);
    dropVerdicts(attempt, keep);
    update(attempt, { staleVerdicts: null, treeAfterChecks: node.directory.tree });
  },

  'verdict-given'(node, { criterion, verdict, tree, message, output, tests, cautions, after }) {
    const attempt = attemptOf(node);
    attempt.verdicts.set(criterion, { verdict, tree, message, output, tests, cautions });
    attempt.treeAfterChecks = after;
    if (holdsLock(node)) node.directory.tree = after;
    const judged = gateOf(node).some(
      ({ id, evidence }) => id === criterion && deciderOf(evidence.kind) === 'agent',
    );
    if (judged && verdict === 'failed') attempt.judged.set(criterion, { verdict, tree, message, output });
    if (judged && tree && tree !== after) attempt.restore = { cause: 'judge', tree };
  },

  'request-opened'(node, { request, about }, { position }) {
    attemptOf(node).request = { shown: { id: `r${position}`, stage: node.path, ...request }, about };
  },

  'request-decided'(node, event, { progress }) {
    applyRuling(progress, node, event);
    markStale(node);
  },

  'files-saved'(node, { tree }) {
    if (holdsLock(node)) acceptEdits(node, tree);
    // What a stage finds before its first attempt is a hook's doing, or a person's.
    if (holdsLock(node) && !node.attempt && !node.redone?.directory) skipTo(node.directory, tree);
    setResumeTree(node, tree);
  },
};

const AFTER_SNAPSHOT: StageEvent['type'][] = [
  'files-saved',
  'worktree-opened',
  'failed-first',
  'tests-listed',
  'checkpoint-taken',
  'work-finished',
  'limit-reached',
  'agent-stopped',
  'verdict-given',
];

export function applyToStage(
  progress: Progress,
  event: Recorded<StageEvent>,
  { position, clock, plan }: Moment,
): void {
  const handler = handlers[event.type] as Handler<StageEvent> | undefined;
  if (!handler) throw new Error(`"${event.type}" is not an event`);
  const node = stageAt(progress, event.stage);
  handler(node, event, { progress, position, clock });
  noteCautions(progress, node, event, plan);
  if (AFTER_SNAPSHOT.includes(event.type) && holdsLock(node) && !node.directory.stale)
    node.directory.savedAt = event.time;
}
