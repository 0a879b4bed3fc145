// The order of stages. Each change costs only the stages that it frees, and nothing recurses.
import type { Stage } from '../../compiler/plan';
import type { Place, StageList, StageState } from './state';

export function emptyList(): StageList {
  return { members: new Map(), ready: new Set(), running: new Set(), stopped: new Set(), remaining: 0 };
}

export function pendingStage(stage: Stage, list: StageList, place: Place): StageState {
  return {
    path: stage.id,
    stage,
    list,
    place,
    status: 'pending',
    unmet: 0,
    dependents: [],
    started: null,
    finished: null,
    base: null,
    attempt: null,
    spent: 0,
    failure: null,
    stop: null,
    overrides: null,
  };
}

/** Fills a list with a state for each stage, which need not be a pending one. */
export function fillList(list: StageList, stages: Stage[], stateOf: (stage: Stage) => StageState): void {
  const nodes = stages.map((stage) => ({ node: stateOf(stage), needs: stage.needs }));
  Object.assign(list, emptyList(), { remaining: nodes.length });
  for (const { node, needs } of nodes) {
    Object.assign(node, { unmet: needs.length, dependents: [] });
    list.members.set(node.stage.id, node);
    if (node.status === 'running') list.running.add(node);
    if (node.stop) list.stopped.add(node);
  }
  for (const { node, needs } of nodes) {
    for (const id of needs) list.members.get(id)?.dependents.push(node);
  }
  for (const { node, needs } of nodes) {
    if (needs.length === 0) free(node);
  }
}

export function start(node: StageState): void {
  node.list.ready.delete(node);
  node.list.stopped.delete(node);
  node.list.running.add(node);
  Object.assign(node, { status: 'running', finished: null, failure: null, stop: null });
}

/** Takes a stage whose status is final out of the queues. */
export function finish(node: StageState): void {
  node.list.ready.delete(node);
  node.list.running.delete(node);
  if (node.stop) node.list.stopped.add(node);
  else if (node.unmet === 0) free(node);
}

/** Puts a stage that has made no attempt back in the queue. */
export function requeue(node: StageState): void {
  node.list.running.delete(node);
  node.list.stopped.delete(node);
  Object.assign(node, { status: 'pending', started: null, finished: null, failure: null, stop: null });
  // At the front, since it had been chosen before those that are still there.
  if (node.unmet === 0) node.list.ready = new Set([node, ...node.list.ready]);
}

/** Forgets all that an unfinished stage has done. */
export function reset(node: StageState): void {
  const { stage, list, place, unmet, dependents } = node;
  list.running.delete(node);
  list.stopped.delete(node);
  Object.assign(node, pendingStage(stage, list, place), { unmet, dependents });
}

/**
 * Handles a stage whose needs are all done. After a change of plan it may have finished before they
 * did, and only now frees its dependents, so that `needs` stays transitive.
 */
function free(first: StageState): void {
  const queue = [first];
  for (const node of queue) {
    if (node.status === 'pending') node.list.ready.add(node);
    if (node.status === 'pending' || node.status === 'running' || node.stop) continue;
    node.list.remaining--;
    for (const dependent of node.dependents) {
      if (--dependent.unmet === 0) queue.push(dependent);
    }
  }
}
