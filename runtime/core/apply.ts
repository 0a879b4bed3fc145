// Folds events into a state, in place. It chooses nothing: every choice is in an event.
import { adopt } from './adopt';
import { advance } from './advance';
import type { EventOf, Recorded, StageEvent, Tree } from './events';
import { emptyList } from './list';
import { openRequests } from './requests';
import { type Checkpoint, type Progress, type State, stageAt } from './state';

export function begin(dir: string, event: Recorded<EventOf<'run-started'>>): State {
  const { id, plan, inputs, location, coverage, head, tree, time } = event;
  const progress: Progress = { list: emptyList(), byPath: new Map(), place: { tree, stale: false } };
  adopt(progress, plan);
  const state: State = {
    id,
    dir,
    plan,
    inputs,
    location,
    coverage,
    head,
    started: time,
    updated: time,
    length: 1,
    rest: null,
    cancelling: false,
    progress,
    checkpoints: [],
    attempts: [],
    decided: new Map(),
  };
  addCheckpoint(state, 'start', null, tree);
  return state;
}

export function apply(state: State, event: Recorded): void {
  const position = state.length++;
  state.updated = event.time;
  switch (event.type) {
    case 'run-started':
      throw new Error('The run has already started');
    case 'run-resumed':
      Object.assign(state, { rest: null, cancelling: false, head: event.head });
      state.progress.place.stale = true;
      break;
    case 'plan-changed':
      state.plan = event.plan;
      state.inputs = event.inputs;
      state.location = { ...state.location, sources: event.sources };
      adopt(state.progress, event.plan);
      break;
    case 'cancel-requested':
      state.cancelling = true;
      break;
    case 'run-rested':
      state.rest = { status: event.status, reason: event.reason, outputs: event.outputs };
      for (const node of state.progress.list.stopped) node.stop = 'reported';
      break;
    default:
      remember(state, event, position);
      advance(state.progress, event, position);
      if (event.type === 'request-decided' && state.rest?.status === 'waiting') {
        state.rest = { status: openRequests(state).length > 0 ? 'waiting' : 'paused', decided: true };
      }
  }
}

/** Keeps what outlasts the stage's own state. */
function remember(state: State, event: StageEvent, position: number): void {
  const node = stageAt(state.progress, event.stage);
  if (event.type === 'attempt-started') {
    state.attempts.push({
      stage: node.path,
      number: (node.attempt?.number ?? 0) + 1,
      position,
      gate: node.stage.gate,
    });
    addCheckpoint(state, 'attempt', node.path, node.place.tree);
  } else if (event.type === 'stage-finished' && event.status === 'passed') {
    addCheckpoint(state, 'stage', node.path, node.place.tree);
  } else if (event.type === 'restore-started') {
    addCheckpoint(state, 'rescue', node.path, event.rescue);
  } else if (event.type === 'request-decided') {
    const { by, ruling } = event;
    state.decided.set(event.request, { by, ruling, criterion: node.attempt?.request?.criterion });
  }
}

function addCheckpoint(state: State, kind: Checkpoint['kind'], stage: string | null, tree: Tree): void {
  state.checkpoints.push({ id: `c${state.checkpoints.length + 1}`, kind, stage, time: state.updated, tree });
}
