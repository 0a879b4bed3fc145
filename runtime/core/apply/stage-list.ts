// The order of stages. Each change costs only the stages that it frees, and nothing recurses along `needs`.

import type { Stage } from '../../../compiler/plan';
import { directoryFor, lockFor, releaseLock, takeLocks } from '../directory-locks';
import type { Member } from '../instances';
import { childrenOf } from '../stage-queries';
import type { ReadyQueue, StageList, StageState } from '../stage-state';
import type { Progress } from '../state';
import { update } from '../update';
import { newStopwatch } from '../working-time';
import { dropProofs } from './recheck-events';

export function emptyList(parent: StageState | null): StageList {
  const queue = (): ReadyQueue => ({ nodes: [], head: 0 });
  const ready = { write: queue(), read: queue(), none: queue() };
  return {
    parent,
    members: new Map(),
    inOrder: [],
    ready,
    running: new Set(),
    stopped: new Set(),
    remaining: 0,
  };
}

export function membersOf(stages: Stage[], parent: StageState | null): Member[] {
  return stages.map((stage) => ({
    key: stage.id,
    suffix: parent ? `/${stage.id}` : stage.id,
    stage,
    instance: null,
  }));
}

export function pendingStage(progress: Progress, list: StageList, member: Member): StageState {
  const { parent } = list;
  const { key, stage, instance, suffix, identity = suffix } = member;
  const outerDirectory = parent?.directory ?? progress.workspace;
  const name = (parent?.identity ?? '') + identity;
  const redone = progress.redone.get(name) ?? null;
  return {
    path: (parent?.path ?? '') + suffix,
    identity: name,
    stage,
    list,
    key,
    order: 0,
    instance,
    directory: (stage.workspace === 'isolated' && redone?.directory) || directoryFor(stage, outerDirectory),
    outerDirectory,
    hold: null,
    changesAtRelease: 0,
    entry: null,
    status: 'pending',
    unmet: 0,
    dependents: [],
    started: null,
    finished: null,
    worked: { ...newStopwatch(), ms: redone?.workedMs ?? 0 },
    base: null,
    branch: null,
    attempt: null,
    earlierAttempts: redone?.attempts ?? 0,
    failure: null,
    stop: null,
    overrides: redone?.overrides ?? null,
    proofs: null,
    requirements: (stage.requirements && redone?.requirements) ?? null,
    guardCautions: redone?.cautions ?? [],
    messages: progress.messages.get(name) ?? [],
    redone,
    approvedChecks: redone?.approvedChecks ?? [],
    failedFirst: progress.failedFirst.get(name) ?? [],
  };
}

/** Makes these the list's members. They need not be pending. */
export function fillList(progress: Progress, list: StageList, nodes: StageState[], needs: string[][]): void {
  update(list, emptyList(list.parent));
  for (const node of nodes) add(progress, node);
  for (const [index, node] of nodes.entries()) {
    node.unmet = needs[index]?.length ?? 0;
    for (const id of needs[index] ?? []) list.members.get(id)?.dependents.push(node);
  }
  for (const node of nodes.filter(({ unmet }) => unmet === 0)) free(node);
}

/** Adds a member that needs no other. */
export function append(progress: Progress, node: StageState): void {
  add(progress, node);
  free(node);
}

function add(progress: Progress, node: StageState): void {
  const { list } = node;
  update(node, { order: list.members.size, dependents: [] });
  if (node.instance && !progress.byPath.has(node.path)) progress.instances++;
  progress.byPath.set(node.path, node);
  list.members.set(node.key, node);
  list.inOrder.push(node);
  list.remaining++;
  if (node.status === 'running') list.running.add(node);
  if (node.stop) list.stopped.add(node);
}

/** Drops a stage, and all inside it, from everything but its own list. */
export function forget(progress: Progress, node: StageState): void {
  for (const child of childrenOf(node)) forget(progress, child);
  releaseLock(node);
  dropProofs(node);
  if (progress.byPath.delete(node.path) && node.instance) progress.instances--;
  for (const set of [progress.running, progress.stopped, progress.reopened]) set.delete(node);
}

export function markRunning(progress: Progress, node: StageState): void {
  node.status = 'running';
  leaveQueues(progress, node);
  for (const set of [progress.running, node.list.running]) set.add(node);
  takeLocks(node);
}

/** Called once the stage's status is final. */
export function markFinished(progress: Progress, node: StageState): void {
  leaveQueues(progress, node);
  releaseLock(node);
  if (node.stop === 'run') progress.stopped.add(node);
  if (node.stop) node.list.stopped.add(node);
  else if (node.unmet === 0) free(node);
}

/** Makes a stage that was running, or had stopped, wait for its turn again, ahead of the rest. It keeps its attempts. */
export function requeue(progress: Progress, node: StageState): void {
  leaveQueues(progress, node);
  if (node.status === 'running') releaseLock(node);
  update(node, { status: 'pending', finished: null, failure: null, stop: null });
  progress.reopened.add(node);
  if (!node.attempt) update(node, { started: null, entry: null });
  if (node.unmet === 0) free(node);
}

/** Makes a stage that is not running wait for its turn like any other. Its list must be filled again. */
export function withdraw(progress: Progress, node: StageState): void {
  leaveQueues(progress, node);
  update(node, { status: 'pending', finished: null, failure: null, stop: null });
}

function leaveQueues(progress: Progress, node: StageState): void {
  const { list } = node;
  for (const set of [progress.running, progress.stopped, progress.reopened, list.running, list.stopped])
    set.delete(node);
  for (const queue of Object.values(list.ready)) {
    while (queue.head < queue.nodes.length && queue.nodes[queue.head]?.status !== 'pending') queue.head++;
  }
}

/**
 * Handles a stage whose needs are all done. After a change of plan it may have finished before they
 * did, and only now frees its dependents, so that `needs` stays transitive.
 */
function free(first: StageState): void {
  const queue = [first];
  for (const node of queue) {
    if (node.status === 'pending') node.list.ready[lockFor(node) ?? 'none'].nodes.push(node);
    if (node.status === 'pending' || node.status === 'running' || node.stop) continue;
    node.list.remaining--;
    for (const dependent of node.dependents) {
      if (--dependent.unmet === 0) queue.push(dependent);
    }
  }
}
