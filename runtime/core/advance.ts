// What each event does to the stage that it names.
import { adopt, insideOf } from './adopt';
import { conversationAfter, failedChecks, keepsFiles, newConversation } from './agents/conversation';
import { judgedFailures } from './agents/judge';
import { instancesOf, roundOf } from './constructs/instances';
import { noteOpening, replaceWorktree, worktreeOf } from './constructs/worktree-events';
import { definitionsIn } from './definitions';
import type { EventOf, Recorded, StageEvent, Tree } from './events';
import { feedbackFor } from './feedback';
import { giveBack, holds, markStale } from './holding';
import { append, finish, forget, membersOf, pendingStage, requeue, start } from './list';
import { applyRuling } from './rulings';
import {
  type Attempt,
  ancestorsOf,
  attemptOf,
  childrenOf,
  type Moment,
  type Progress,
  type StageState,
  stageAt,
} from './state';
import { keepCheckpoint } from './steps';
import { decidedByPeople, dropVerdicts } from './verdicts';

interface Context extends Pick<Moment, 'position' | 'clock'> {
  progress: Progress;
}

type Handler<E extends StageEvent> = (node: StageState, event: Recorded<E>, context: Context) => void;

const handlers: { [T in StageEvent['type']]: Handler<Extract<StageEvent, { type: T }>> } = {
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

  'place-taken'(node, { hold }) {
    node.outer.holders.set(node, hold);
    const { attempt, place, outer } = node;
    if (attempt && place === outer)
      Object.assign(attempt, { anchor: place.tree, checked: attempt.recheck ? attempt.checked : place.tree });
  },

  'place-saved'(node, { tree }) {
    Object.assign(node.outer, { tree, stale: false });
  },

  'group-entered'(node, { inputs }, { progress }) {
    const inside = Object.assign(insideOf(node), { inputs, outdated: false });
    adopt(progress, inside.list, membersOf(definitionsIn(node.stage), node));
  },

  'instances-listed'(node, { items }, { progress }) {
    const inside = Object.assign(insideOf(node), { outdated: false });
    adopt(
      progress,
      inside.list,
      definitionsIn(node.stage).flatMap((stage) => instancesOf(stage, items)),
    );
  },

  'round-added'(node, _event, { progress }) {
    const { list } = insideOf(node);
    for (const stage of definitionsIn(node.stage))
      append(progress, pendingStage(progress, list, roundOf(stage, list.members.size)));
  },

  'worktree-planned'(node, { from }, { position }) {
    Object.assign(worktreeOf(node) ?? {}, { id: position, from });
    giveBack(node);
  },

  'worktree-opened': noteOpening,

  'merge-planned'(node, { from, tree }) {
    attemptOf(node).restore = { cause: 'merge', tree, from };
    Object.assign(node.outer, { tree: from, stale: false });
  },

  'merge-failed'(node, { conflicts }) {
    attemptOf(node).merge = { conflicts };
  },

  'head-moved'(_node, { head, time }, { progress, position }) {
    progress.branch = { position, time, parent: progress.branch, head };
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
    Object.assign(attempt, { ending: { failure, next, delayMs, restore, time }, live: false });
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

  'usage-reported'(node, { total }) {
    const { conversation } = attemptOf(node);
    if (conversation && total !== undefined) conversation.cost = total;
  },

  'conversation-opened'(node, { id }) {
    const attempt = attemptOf(node);
    attempt.conversation ??= newConversation(id);
    attempt.conversation.prompted = true;
  },

  'conversation-lost'(node) {
    const attempt = attemptOf(node);
    Object.assign(attempt, { conversation: null, inner: null, anchor: attempt.base });
    cutShort(attempt);
  },

  'permit-used'(node, { about }) {
    attemptOf(node).conversation?.permits.delete(about);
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
    if (holds(node)) node.place.tree = after;
    const judged = node.stage.gate.find(({ id }) => id === criterion)?.evidence.kind === 'judge';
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
    anchor(node, tree);
  },
};

export function advance(progress: Progress, event: Recorded<StageEvent>, { position, clock }: Moment): void {
  const handler = handlers[event.type] as Handler<StageEvent> | undefined;
  if (!handler) throw new Error(`"${event.type}" is not an event`);
  handler(stageAt(progress, event.stage), event, { progress, position, clock });
}

function newAttempt(node: StageState, { progress, position, clock }: Context): Attempt {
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
    judged: judgedFailures(node),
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
function reopen(node: StageState, at: EventOf<'stage-reopened'>['at'], clock: number): void {
  // The attempt that a group is in the middle of is the first of its new round.
  for (const group of [...ancestorsOf(node), ...(at === 'inside' ? [node] : [])]) {
    group.spent = attemptOf(group).number - 1;
    attemptOf(group).clock = clock;
  }
  replaceWorktree(node, 'keep');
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
function cutShort(attempt: Attempt): void {
  attempt.live = false;
  if (attempt.anchor && !keepsFiles(attempt)) attempt.restore = { cause: 'resume', tree: attempt.anchor };
}

function anchor(node: StageState, tree: Tree): void {
  // The first reader to see a person's edits sees them for all.
  for (const [{ attempt }, hold] of holds(node) && node.place.stale ? node.place.holders : []) {
    if (hold === 'read' && attempt && !attempt.live) attempt.anchor = tree;
  }
  if (holds(node)) Object.assign(node.place, { tree, stale: false });
  if (node.attempt) node.attempt.anchor = tree;
}
