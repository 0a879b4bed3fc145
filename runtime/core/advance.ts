// What each event does to the stage that it names.
import type { Recorded, StageEvent, Tree } from './events';
import { feedbackAfter } from './feedback';
import { finish, requeue, start } from './list';
import { applyRuling } from './rulings';
import { type Attempt, attemptOf, type Progress, type StageState, stageAt } from './state';
import { keepCheckpoint } from './steps';
import { dropVerdicts, lastingVerdicts } from './verdicts';

interface Context {
  progress: Progress;
  position: number;
}

type Handler<E extends StageEvent> = (node: StageState, event: Recorded<E>, context: Context) => void;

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
    if (at === 'gate') Object.assign(attempt, { ending: null, recheck: 'reopened' });
    else if (attempt.ending) attempt.ending = { ...attempt.ending, next: 'retry', delayMs: 0 };
  },

  'outputs-set'(node, { outputs }) {
    node.overrides = { ...node.overrides, ...outputs };
  },

  'attempt-started'(node, _event, { position }) {
    if (!node.attempt) node.base = node.place.tree;
    node.attempt = newAttempt(node, position);
  },

  'attempt-resumed'(node) {
    cutShort(attemptOf(node));
    dropVerdicts(attemptOf(node), lastingVerdicts(node));
  },

  'attempt-failed'(node, { failure, next, delayMs, restore, time }) {
    const attempt = attemptOf(node);
    Object.assign(attempt, { ending: { failure, next, delayMs, restore, time }, live: false });
    attempt.checked = node.place.tree;
    attempt.restore = restore ? { cause: next === 'retry' ? 'retry' : 'continue', tree: restore } : null;
  },

  'delay-elapsed'(node) {
    const { ending } = attemptOf(node);
    if (ending) ending.delayMs = 0;
    node.place.stale = true;
  },

  'probe-finished'(node, { found, message }) {
    attemptOf(node).probed = { found, message };
  },

  'work-started'(node) {
    const attempt = attemptOf(node);
    Object.assign(attempt, { live: true, probed: null, redo: attempt.redo.filter((id) => id !== node.path) });
  },

  'work-suspended'(node) {
    cutShort(attemptOf(node));
  },

  'work-finished'(node, event, { progress }) {
    const attempt = attemptOf(node);
    const work = event.failure ? { failure: event.failure } : { outputs: event.outputs };
    // A probe that found the effect also makes the files of the interrupted work stand.
    Object.assign(attempt, { work, live: false, restore: null, checked: event.tree });
    anchor(node, event.tree);
    if (node.stage.effect === 'once' && !event.failure) progress.results.set(node.path, event.outputs);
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

  'usage-reported'() {
    // What was spent stays spent, so it is the ledger's alone.
  },

  'gate-restarted'(node, { keep }) {
    const attempt = attemptOf(node);
    dropVerdicts(attempt, keep);
    Object.assign(attempt, { recheck: null, checked: node.place.tree });
  },

  'verdict-given'(node, { criterion, verdict, tree, message, output, after }) {
    const attempt = attemptOf(node);
    attempt.verdicts.set(criterion, { verdict, tree, message, output });
    attempt.checked = after;
    node.place.tree = after;
  },

  'request-opened'(node, { request, about }, { position }) {
    attemptOf(node).request = { shown: { id: `r${position}`, stage: node.path, ...request }, about };
  },

  'request-decided'(node, event, { progress }) {
    applyRuling(progress, node, event);
    node.place.stale = true;
  },

  'files-saved'(node, { tree }) {
    anchor(node, tree);
  },
};

export function advance(progress: Progress, event: Recorded<StageEvent>, position: number): void {
  const handler = handlers[event.type] as Handler<StageEvent> | undefined;
  if (!handler) throw new Error(`"${event.type}" is not an event`);
  handler(stageAt(progress, event.stage), event, { progress, position });
}

function newAttempt(node: StageState, position: number): Attempt {
  const { tree } = node.place;
  return {
    number: (node.attempt?.number ?? 0) + 1,
    position,
    feedback: feedbackAfter(node),
    base: tree,
    anchor: tree,
    live: false,
    inner: null,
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

/** A command of the attempt was ended early, so what it wrote since the last checkpoint must go. */
function cutShort(attempt: Attempt): void {
  attempt.live = false;
  if (attempt.anchor) attempt.restore = { cause: 'resume', tree: attempt.anchor };
}

function anchor(node: StageState, tree: Tree): void {
  Object.assign(node.place, { tree, stale: false });
  if (node.attempt) node.attempt.anchor = tree;
}
