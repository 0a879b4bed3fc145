// What each event does to the stage that it names.

import { keepCheckpoint } from '../decide/steps';
import { giveBack, holds, markStale } from '../directory-locks';
import type { Recorded, StageEvent } from '../events';
import { gateOf } from '../requirements';
import { attemptOf, childrenOf, type Moment, type Progress, stageAt } from '../state';
import { decidedByPeople, dropVerdicts } from '../verdicts';
import { agentHandlers } from './agent-events';
import { acceptEdits, anchor, cutShort, newAttempt, reopen } from './attempt-changes';
import { constructHandlers } from './group-events';
import type { Handler, Handlers } from './handlers';
import { premiseHandlers } from './precondition-events';
import { applyRuling } from './request-events';
import { finish, forget, requeue, start } from './stage-list';
import { replaceWorktree } from './worktree-events';

const handlers: Handlers = {
  ...constructHandlers,
  ...agentHandlers,
  ...premiseHandlers,

  'stage-started'(node, { time }, { progress, position }) {
    start(progress, node);
    node.started ??= time;
    node.entry ??= position;
  },

  'stage-finished'(node, event, { progress, position }) {
    const { status, time, commit } = event;
    Object.assign(node, { status, finished: time, entry: node.entry ?? position });
    if (status === 'failed') Object.assign(node, { failure: event.failure, stop: event.stops });
    if (status === 'passed' && node.outer.holders.has(node) && node.base !== node.outer.tree)
      node.outer.changes++;
    if (commit) progress.branch = { position, time, parent: progress.branch, stage: node.path, ...commit };
    finish(progress, node);
  },

  'stage-reopened'(node, { at }, { progress, clock }) {
    reopen(node, at, clock);
    requeue(progress, node);
  },

  'outputs-set'(node, { outputs }) {
    node.overrides = { ...node.overrides, ...outputs };
  },

  'attempt-started'(node, _event, context) {
    const { progress } = context;
    if (!node.attempt || !node.base) Object.assign(node, { base: node.place.tree, branch: progress.branch });
    for (const child of childrenOf(node)) forget(progress, child);
    node.attempt = newAttempt(node, context);
  },

  'attempt-resumed'(node) {
    cutShort(attemptOf(node));
    dropVerdicts(attemptOf(node), decidedByPeople(node));
  },

  'attempt-failed'(node, { failure, next, delayMs, restore, time }) {
    const attempt = attemptOf(node);
    Object.assign(attempt, { ending: { failure, next, delayMs, restore, time }, live: false, unread: null });
    attempt.checked = node.place.tree;
    attempt.restore = restore ? { cause: next === 'retry' ? 'retry' : 'continue', tree: restore } : null;
    giveBack(node);
    if (failure.kind === 'conflict') replaceWorktree(node, 'drop');
  },

  'delay-elapsed'(node) {
    const { ending } = attemptOf(node);
    if (ending) ending.delayMs = 0;
    markStale(node);
  },

  'probe-finished'(node, { found, message }) {
    attemptOf(node).probed = { found, message };
  },

  'work-started'(node) {
    const attempt = attemptOf(node);
    Object.assign(attempt, {
      live: true,
      probed: null,
      redo: attempt.redo.filter((id) => id !== node.identity),
    });
  },

  'work-suspended'(node) {
    cutShort(attemptOf(node));
  },

  'work-finished'(node, event, { progress }) {
    const attempt = attemptOf(node);
    const work = event.failure ? { failure: event.failure } : { outputs: event.outputs, reply: event.reply };
    // A probe that found the effect also makes the files of the interrupted work stand.
    Object.assign(attempt, {
      work,
      live: false,
      restore: null,
      request: null,
      checked: event.tree,
      worked: event.tree,
    });
    anchor(node, event.tree);
    if (node.stage.effect === 'once' && !event.failure) progress.results.set(node.identity, event.outputs);
    if (node.stage.protect.length > 0 && attempt.base && attempt.base !== event.tree) {
      attempt.restore = { cause: 'protect', tree: attempt.base };
    }
  },

  'step-started'(node, { step }) {
    const attempt = attemptOf(node);
    attempt.redo = attempt.redo.filter((id) => id !== step);
  },

  'checkpoint-taken'(node, event, { progress }) {
    keepCheckpoint(progress, attemptOf(node), event);
    anchor(node, event.tree);
  },

  'gate-restarted'(node, { keep }) {
    const attempt = attemptOf(node);
    dropVerdicts(attempt, keep);
    Object.assign(attempt, { recheck: null, checked: node.place.tree });
  },

  'verdict-given'(node, { criterion, verdict, tree, message, output, tests, after }) {
    const attempt = attemptOf(node);
    attempt.verdicts.set(criterion, { verdict, tree, message, output, tests });
    attempt.checked = after;
    if (holds(node)) node.place.tree = after;
    const judged = gateOf(node).find(({ id }) => id === criterion)?.evidence.kind === 'judge';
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
    if (holds(node)) acceptEdits(node, tree);
    anchor(node, tree);
  },
};

export function advance(progress: Progress, event: Recorded<StageEvent>, { position, clock }: Moment): void {
  const handler = handlers[event.type] as Handler<StageEvent> | undefined;
  if (!handler) throw new Error(`"${event.type}" is not an event`);
  handler(stageAt(progress, event.stage), event, { progress, position, clock });
}
