// Working time: the run's running time, less what a stage spends waiting for a person, a limit or a worker.

import { runningMs } from './budget';
import { awaitedLimit } from './limits';
import type { StageList, StageState, Stopwatch } from './stage-state';
import type { Moment, Progress, State } from './state';

export function newStopwatch(since: number | null = null): Stopwatch {
  return { ms: 0, since };
}

/** The working time of a stage or of the run, at the time `now`. */
export function workingMs(state: State, { worked }: Pick<State, 'worked'>, now = state.updated): number {
  return readingAt(worked, runningMs(state, now));
}

/** Called once an event has moved the stages. */
export function timeStages(progress: Progress, { event, clock, parent }: Moment): void {
  const named = 'stage' in event ? progress.byPath.get(event.stage ?? '') : undefined;
  for (let node = named ?? null; node; node = node.list.parent) set(node.worked, clock, isWorking(node));
  if (named || !MOVING_MANY.includes(event.type)) return;
  // Inner stages first, since a group works while one of them does.
  for (const node of [...progress.running].reverse()) {
    // What a rewind undid is no part of the stage's time.
    if (event.type === 'run-rewound' && parent) set(node.worked, parent.clock, false);
    set(node.worked, clock, isWorking(node));
  }
}

const MOVING_MANY: Moment['event']['type'][] = ['run-rewound', 'plan-changed', 'redo-ordered'];

/** With no stage running, the run's time goes to hooks and rechecks, which are work. */
export function timeRun({ worked, progress: { list } }: State, { clock }: Moment): void {
  set(worked, clock, list.running.size === 0 || hasWorking(list));
}

function isWorking(node: StageState): boolean {
  const { status, attempt, directory } = node;
  if (status !== 'running' || attempt?.request || awaitedLimit(node)) return false;
  if (directory.worktree?.worker?.assigned === null) return false;
  return attempt?.inside && !attempt.work && !attempt.ending ? hasWorking(attempt.inside.list) : true;
}

function hasWorking({ running }: StageList): boolean {
  for (const { worked } of running) if (worked.since !== null) return true;
  return false;
}

function set(watch: Stopwatch, clock: number, going: boolean): void {
  watch.ms = readingAt(watch, clock);
  watch.since = going ? clock : null;
}

/** A fork's clock starts again, so it may be behind `since`. */
export function readingAt({ ms, since }: Stopwatch, clock: number): number {
  return ms + Math.max(0, clock - (since ?? clock));
}
