// What each event does to the stage that it names.
import type { EventOf, Recorded, StageEvent, Tree } from './events';
import { feedbackAfter } from './feedback';
import { finish, requeue, start } from './list';
import { type Attempt, attemptOf, type Progress, type StageState, stageAt } from './state';
import { dropVerdicts, lastingVerdicts } from './verdicts';

type Handler<E extends StageEvent> = (node: StageState, event: Recorded<E>, position: number) => void;

const handlers: { [T in StageEvent['type']]: Handler<Extract<StageEvent, { type: T }>> } = {
  'stage-started'(node, { time }) {
    start(node);
    node.started = time;
  },

  'stage-finished'(node, event) {
    node.status = event.status;
    node.finished = event.time;
    if (event.status === 'failed') {
      node.failure = event.failure;
      node.stop = event.stops ? 'unreported' : null;
    }
    finish(node);
  },

  'stage-reopened'(node, { at }) {
    if (at === 'start') return requeue(node);
    start(node);
    const attempt = attemptOf(node);
    node.spent = attempt.number;
    if (at === 'gate') Object.assign(attempt, { ending: null, doubt: 'reopened' });
    else if (attempt.ending) attempt.ending = { ...attempt.ending, next: 'retry', delayMs: 0 };
  },

  'attempt-started'(node, _event, position) {
    const { tree } = node.place;
    if (!node.attempt) node.base = tree;
    node.attempt = {
      number: (node.attempt?.number ?? 0) + 1,
      position,
      feedback: feedbackAfter(node),
      base: tree,
      anchor: tree,
      work: null,
      tampered: [],
      verdicts: new Map(),
      checked: tree,
      doubt: null,
      request: null,
      restore: null,
      ending: null,
    };
  },

  'attempt-resumed'(node) {
    const attempt = attemptOf(node);
    if (attempt.anchor) attempt.restore = { cause: 'resume', tree: attempt.anchor };
    dropVerdicts(attempt, lastingVerdicts(node));
  },

  'attempt-failed'(node, { failure, next, delayMs, restore, time }) {
    const attempt = attemptOf(node);
    attempt.ending = { failure, next, delayMs, restore, time };
    attempt.checked = node.place.tree;
    if (restore) attempt.restore = { cause: next === 'retry' ? 'retry' : 'continue', tree: restore };
  },

  'delay-elapsed'(node) {
    const { ending } = attemptOf(node);
    if (ending) ending.delayMs = 0;
    node.place.stale = true;
  },

  'work-finished'(node, event) {
    const attempt = attemptOf(node);
    attempt.work = event.failure ? { failure: event.failure } : { outputs: event.outputs };
    anchor(node, event.tree);
    attempt.checked = event.tree;
    if (node.stage.protect.length > 0 && attempt.base && attempt.base !== event.tree) {
      attempt.restore = { cause: 'protect', tree: attempt.base };
    }
  },

  'gate-restarted'(node, { keep }) {
    const attempt = attemptOf(node);
    dropVerdicts(attempt, keep);
    Object.assign(attempt, { doubt: null, checked: node.place.tree });
  },

  'verdict-given'(node, { criterion, verdict, tree, message, output, after }) {
    const attempt = attemptOf(node);
    attempt.verdicts.set(criterion, { verdict, tree, message, output });
    attempt.checked = after;
    node.place.tree = after;
  },

  'request-opened'(node, { request }, position) {
    attemptOf(node).request = { id: `r${position}`, stage: node.path, ...request };
  },

  'request-decided'(node, event) {
    rule(attemptOf(node), event);
    node.place.stale = true;
  },

  'files-saved'(node, { tree }) {
    anchor(node, tree);
  },

  'restore-started'(node, { cause, paths }) {
    // Known before a file is touched, so that a kill during the restore cannot hide the tampering.
    if (cause === 'protect') {
      const attempt = attemptOf(node);
      attempt.tampered = [...new Set([...attempt.tampered, ...paths])];
    }
  },

  'restore-finished'(node, { tree }) {
    attemptOf(node).restore = null;
    anchor(node, tree);
  },

  'restore-waived'(node) {
    attemptOf(node).restore = null;
  },
};

export function advance(progress: Progress, event: Recorded<StageEvent>, position: number): void {
  const handler = handlers[event.type] as Handler<StageEvent>;
  handler(stageAt(progress, event.stage), event, position);
}

function anchor(node: StageState, tree: Tree): void {
  Object.assign(node.place, { tree, stale: false });
  if (node.attempt) node.attempt.anchor = tree;
}

function rule(attempt: Attempt, { ruling, by }: EventOf<'request-decided'>): void {
  const criterion = attempt.request?.criterion ?? '';
  attempt.request = null;
  if (ruling.kind === 'answer') {
    attempt.work = { outputs: ruling.values };
    return;
  }
  const verdict = ruling.kind === 'approve' ? 'passed' : 'failed';
  attempt.verdicts.set(criterion, { verdict, tree: attempt.checked, message: ruling.comment, by });
  if (verdict === 'passed') attempt.doubt = 'approved';
}
