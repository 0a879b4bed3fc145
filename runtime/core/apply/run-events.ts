// Folds events into a state, in place. It chooses nothing: every choice is in an event.

import { runningMs } from '../budget';
import type { Event, EventOf, Movement, Recorded, RunLevelEvent } from '../events';
import { withLocalRules } from '../local-rules';
import { sealMarkOf } from '../render/idempotency-key';
import { worktreeOf } from '../stage-queries';
import type { Moment, State } from '../state';
import { openRequests, startOf } from '../state';
import { update } from '../update';
import { newStopwatch, timeRun } from '../working-time';
import { addCheckpoint, applyPermanent } from './permanent-state';
import { reopenRechecks } from './recheck-events';
import { applyToProgress, replay } from './timeline';

const DEFAULT_JOBS = 4;

export function initialState(dir: string, event: Recorded<EventOf<'run-started'>>): State {
  const { id, seed, plan, inputs, location, coverage, head, tree, time } = event;
  const hasBranch = plan.checkpoint.files === 'commit' || location.worktree !== undefined;
  const tip: Moment = { position: 0, event, parent: null, plan, clock: 0, tree };
  const state: State = {
    id,
    dir,
    seed,
    formerDirs: new Set(event.keys && [event.keys.dir]),
    keyScheme: event.keys?.scheme ?? 1,
    keysFixed: false,
    mark: sealMarkOf(seed),
    missingSecrets: [],
    ancestors: [],
    plan,
    inputs,
    location,
    coverage,
    remote: null,
    head,
    started: time,
    updated: time,
    ownedSince: time,
    newDecisions: [],
    length: 1,
    rest: null,
    halt: null,
    pausing: false,
    until: null,
    jobs: DEFAULT_JOBS,
    branch: hasBranch ? { base: head, at: null, commits: new Map() } : null,
    clock: { elapsedMs: 0, since: time, stopped: false },
    worked: newStopwatch(0),
    usage: {},
    stageUsage: new Map(),
    usageReports: new Set(),
    progress: replay(tip),
    moments: new Map([[0, tip]]),
    tip,
    checkpoints: [],
    attempts: [],
    attemptIdentities: new Map(),
    decided: new Map(),
    effects: new Map(),
    failedBeforeEffect: new Map(),
    repaired: false,
  };
  addCheckpoint(state, { kind: 'start', stage: null, name: null, tree, at: 0 });
  return state;
}

export function apply(state: State, event: Recorded): void {
  const position = state.length++;
  state.updated = event.type === 'run-interrupted' ? event.at : event.time;
  if (!('stage' in event)) {
    const handler = handlers[event.type] as Handler<Event> | undefined;
    if (!handler) throw new Error(`"${event.type}" is not an event`);
    handler(state, event, position);
    return;
  }
  if (event.type === 'redo-ordered' || event.type === 'note-given') {
    addMoment(state, event, position);
    // A kill may come before the run is resumed, and must not leave it passed with work to do.
    if (state.rest && state.rest.status !== 'cancelled') awaitResume(state);
    return;
  }
  if (state.clock.stopped) update(state.clock, { since: event.time, stopped: false });
  // A fork starts later than the events that it inherits, whose stages would else have taken no time.
  if (state.tip.position === 0 && event.time < (state.clock.since ?? 0)) state.clock.since = event.time;
  if (event.type !== 'edits-found' && event.type !== 'ticks-cleared') applyPermanent(state, event, position);
  state.newDecisions = event.type === 'request-decided' ? [...state.newDecisions, event] : [];
  addMoment(state, event, position);
  if (event.type === 'stage-finished' && event.pause) state.pausing = true;
  if (event.type === 'stage-finished' && event.pause && event.stage === state.until) state.until = null;
  if (event.type === 'request-decided' && state.rest?.status === 'waiting') awaitResume(state);
}

function awaitResume(state: State): void {
  state.rest = { status: openRequests(state).length > 0 ? 'waiting' : 'paused', decided: true };
}

type Handler<E extends Event> = (state: State, event: Recorded<E>, position: number) => void;

const handlers: { [T in RunLevelEvent['type']]: Handler<EventOf<T>> } = {
  'run-started'() {
    throw new Error('The run has already started');
  },

  'run-interrupted'(state, { at }) {
    stopClock(state, at);
  },

  'run-resumed'(state, { keys, head, time }) {
    state.keyScheme = keys?.scheme ?? 1;
    if (keys) state.formerDirs.add(keys.dir);
    // A wait outlasts a kill. After any other stop, the limit may have been lifted.
    if (state.rest) state.progress.rechecks.limits.clear();
    update(state, { rest: null, halt: null, pausing: false, head, ownedSince: time, newDecisions: [] });
    update(state.clock, { since: time, stopped: false });
    state.progress.workspace.stale = true;
    reopenRechecks(state.progress.rechecks);
    for (const worktree of [...state.progress.running].map(worktreeOf)) if (worktree) worktree.open = false;
  },

  'plan-changed'(state, event, position) {
    update(state, { plan: event.plan, inputs: event.inputs });
    state.location = { ...state.location, sources: event.sources };
    addMoment(state, event, position);
  },

  'secrets-checked'(state, { missing }) {
    state.missingSecrets = missing;
  },

  'keys-fixed'(state) {
    state.keysFixed = true;
  },

  'until-set'(state, { until }) {
    state.until = until;
  },

  'jobs-set'(state, { jobs }) {
    state.jobs = jobs;
  },

  'branch-moved'({ branch }, { to, commits }) {
    if (!branch) throw new Error('The run has no branch');
    branch.at = to;
    for (const [position, commit] of Object.entries(commits)) branch.commits.set(Number(position), commit);
    // An entry with nothing to commit leaves the branch where the work put it.
    if (Object.values(commits).some((commit) => commit !== branch.seen)) branch.seen = undefined;
  },

  'branch-kept'({ branch }, { head, upTo }) {
    if (!branch) throw new Error('The run has no branch');
    update(branch, { kept: { head, upTo }, seen: head });
  },

  'result-reached': addMoment,

  'clock-jumped'({ clock }, { ms }) {
    if (clock.since !== null) clock.since += ms;
  },

  'clock-stopped'(state, { time }) {
    stopClock(state, time);
    state.clock.stopped = true;
  },

  'pause-requested'(state) {
    state.pausing = true;
  },

  'halt-requested'(state, { cause }) {
    state.halt = cause;
  },

  'run-rested'(state, event, position) {
    const { status, reason, outputs, limit, time } = event;
    state.rest = { status, reason, outputs, limit };
    stopClock(state, time);
    if (status === 'failed') addMoment(state, event, position);
  },

  'run-rewound'(state, event, position) {
    const target = state.moments.get(event.to);
    if (!target) throw new Error(`There is no event at ${event.to} to rewind to`);
    update(state, { tip: target, progress: replay(target), rest: null, halt: null, until: null });
    // A kill may have come between a move of the branch and its record.
    if (state.branch) state.branch.at = null;
    addMoment(state, event, position);
  },

  'run-forked'(state, { parent, seed, inputs }) {
    state.ancestors.push(parent);
    if (state.branch) update(state.branch, { kept: undefined, seen: undefined });
    update(state, { seed, inputs, clock: { elapsedMs: 0, since: null, stopped: false }, usage: {} });
    state.worked = newStopwatch();
    state.stageUsage.clear();
  },

  'effects-inherited'(state, { effects, run, files }, at) {
    for (const effect of effects) {
      const span = files?.[effect];
      state.effects.set(effect, { ...(run && { run }), ...(span && { files: { ...span, at } }) });
    }
  },

  'workspace-replaced'(state, { location, localRules }) {
    const { progress } = state;
    state.location = location;
    state.coverage = withLocalRules(state.coverage, localRules);
    if (location.worktree) state.branch ??= { base: startOf(state).head, at: null, commits: new Map() };
    if (state.branch) state.branch.at = null;
    if (progress.workspace.tree) progress.restore ??= { cause: 'load', tree: progress.workspace.tree };
  },

  'worktree-rescued'(state, { of: stage, tree: isolated }) {
    const { progress, tip } = state;
    const { tree } = progress.workspace;
    addCheckpoint(state, { kind: 'rescue', stage, name: 'worktree', tree, isolated, at: tip.position });
  },

  'run-shared'(state, { remote }) {
    state.remote = remote;
  },

  'journal-repaired'(state) {
    state.repaired = true;
  },
};

/** Applies an event to the stages, and keeps it on the timeline for a rewind. */
function addMoment(state: State, event: Recorded<Movement>, position: number): void {
  const moment: Moment = {
    position,
    event,
    parent: state.tip,
    plan: state.plan,
    clock: runningMs(state, event.time),
    tree: null,
  };
  applyToProgress(state.progress, moment);
  timeRun(state, moment);
  moment.tree = state.progress.workspace.tree;
  state.moments.set(position, moment);
  state.tip = moment;
}

function stopClock({ clock }: State, time: number): void {
  clock.elapsedMs += Math.max(0, time - (clock.since ?? time));
  update(clock, { since: null, stopped: false });
}
