// What a stage's events leave behind that no rewind takes back.
import type { RestoreEvent, StageEvent } from './events';
import { type Checkpoint, type StageState, type State, stageAt } from './state';

/** Called before the event moves its stage. */
export function remember(state: State, event: StageEvent | RestoreEvent, position: number): void {
  if (event.type === 'restore-started') {
    const { stage, cause, rescue } = event;
    addCheckpoint(state, { kind: 'rescue', stage, name: cause, tree: rescue, at: position });
  }
  if (event.stage === null) return;
  const node = stageAt(state.progress, event.stage);
  rememberCheckpoints(state, node, event, position);
  rememberEffects(state, node, event);
  if (event.type === 'request-decided') {
    const { by, ruling } = event;
    state.decided.set(event.request, { by, ruling, criterion: node.attempt?.request?.shown.criterion });
  } else if (event.type === 'usage-reported') {
    const { cost, tokens } = event.usage;
    if (cost !== undefined) state.usage.cost = (state.usage.cost ?? 0) + cost;
    if (tokens !== undefined) state.usage.tokens = (state.usage.tokens ?? 0) + tokens;
  }
}

function rememberCheckpoints(
  state: State,
  node: StageState,
  event: StageEvent | RestoreEvent,
  position: number,
): void {
  const { path: stage, place } = node;
  if (event.type === 'attempt-started') {
    const number = (node.attempt?.number ?? 0) + 1;
    state.attempts.push({ stage, number, position, gate: node.stage.gate });
    // Just before the start, so that an attempt made again has a folder of its own.
    addCheckpoint(state, {
      kind: 'attempt',
      stage,
      name: String(number),
      tree: place.tree,
      at: state.tip.position,
    });
  } else if (event.type === 'checkpoint-taken') {
    addCheckpoint(state, { kind: 'step', stage, name: event.name, tree: event.tree, at: position });
  } else if (event.type === 'stage-finished' && event.status === 'passed') {
    addCheckpoint(state, { kind: 'stage', stage, name: null, tree: place.tree, at: position });
  }
}

function rememberEffects({ effects }: State, node: StageState, event: StageEvent | RestoreEvent): void {
  const once = node.stage.effect === 'once';
  if (event.type === 'work-started' && once) effects.set(node.path, {});
  if (event.type === 'work-finished' && once && !event.failure)
    effects.set(node.path, { value: event.outputs });
  if (event.type === 'step-started') effects.set(event.step, {});
  if (event.type === 'checkpoint-taken' && event.step?.once)
    effects.set(event.step.id, { value: event.step.value });
  if (event.type === 'request-decided' && event.ruling.kind === 'done') {
    effects.set(node.attempt?.request?.about ?? node.path, { value: event.ruling.value });
  }
}

export function addCheckpoint(state: State, checkpoint: Omit<Checkpoint, 'id' | 'time'>): void {
  state.checkpoints.push({ id: `c${state.checkpoints.length + 1}`, time: state.updated, ...checkpoint });
}
