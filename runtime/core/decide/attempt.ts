// The life of a running stage: attempts that proceed, retry or stop.
import { type Action, record } from '../actions';
import { canLock, gateReadsFiles, holdsLock, otherHolders } from '../directory-locks';
import type { Failure } from '../events';
import type { Attempt, StageList, StageState, State } from '../state';
import { listSome } from '../wording';
import { nextInGate } from './gate';
import { nextInFailingFirst, nextInRequirements, pendingFailsFirst, reuseFailsFirst } from './preconditions';
import { restoreAct } from './restores';
import { failAttempt, finishStage, passStage, stopStage } from './retry';
import { beforeOnceEffect, nextInWork } from './work';
import { mergeBack, openWorktree } from './worktree-and-merge';

/**
 * Null while the stage waits: for a person, for its turn, or at a checkpoint of a run that is pausing.
 * A list means that it is up to the stages inside it.
 */
export function nextInStage(state: State, node: StageState): Action | StageList | null {
  const { path: stage, attempt } = node;
  const ending = attempt?.ending;
  const working = attempt && !attempt.work && !ending;
  if (ending && ending.next !== 'retry' && !attempt.restore) {
    const { failure } = ending;
    return ending.next === 'stop'
      ? stopStage(state, node, failure)
      : finishStage(state, node, { status: 'failed', failure, stops: null });
  }
  if (awaitsRestore(node)) {
    // The reader that it waits for may be one of its own stages.
    const action = working && attempt.inside && !attempt.restore ? nextInWork(state, node) : null;
    return action && 'type' in action && action.type === 'snapshot' ? null : action;
  }
  const opening = openWorktree(state, node);
  if (opening !== undefined) return opening;

  if (working && node.stage.effect === 'once' && !attempt.live) {
    const recalled = reuseFailsFirst(state, node);
    if (recalled) return recalled;
    const waits = attempt.request || state.pausing;
    const action = isEffectNext(state, node) ? (waits ? null : beforeOnceEffect(state, node)) : undefined;
    if (action !== undefined) return action;
  }
  if (attempt?.restore) return restoreAct(node, attempt.restore);
  if (attempt?.request) return null;
  const reading = attempt && !ending && !attempt.live ? nextInRequirements(state, node) : undefined;
  if (reading) return reading;
  if (working && attempt.inside) return nextInWork(state, node);

  if (state.pausing && (!attempt || ending || (working && !attempt.live))) return null;
  if (ending?.delayMs) return { type: 'delay', stage, since: ending.time, ms: ending.delayMs };
  if (node.directory.stale && node.directory.tree && holdsLock(node))
    return { type: 'snapshot', stage, of: 'directory' };
  if (!attempt || ending) return record({ type: 'attempt-started', stage });
  if (!working) return nextAfterWork(state, node, attempt);
  const failing = nextInFailingFirst(state, node);
  return failing === undefined ? nextInWork(state, node) : failing;
}

/** A check fails first before a probe can skip the work. But no restore may hide the signs of work that has started. */
function isEffectNext(state: State, node: StageState): boolean {
  return (
    pendingFailsFirst(node).length === 0 || Boolean(node.attempt?.restore && state.effects.has(node.identity))
  );
}

function nextAfterWork(state: State, node: StageState, attempt: Attempt): Action | null {
  const failure = workFailure(attempt);
  if (failure) return failAttempt(node, failure);
  if (!holdsLock(node) && gateReadsFiles(node.stage)) {
    const hold = node.stage.workspace === 'read' ? 'read' : 'write';
    return canLock(node, hold) ? record({ type: 'place-taken', stage: node.path, hold }) : null;
  }
  const action = nextInGate(state, node) ?? mergeBack(node);
  return action === undefined ? passStage(state, node) : action;
}

/** Readers share their files, so they restore one at a time, and none goes on until all have. */
function awaitsRestore(node: StageState): boolean {
  if (node.hold !== 'read' || node.outerDirectory.tree === null || node.attempt?.live) return false;
  const pending = otherHolders(node).filter(({ attempt }) => attempt?.restore);
  return node.attempt?.restore ? pending.some(({ path }) => path < node.path) : pending.length > 0;
}

/** Why the attempt's work does not count, if it does not. */
export function workFailure({ work, tampered }: Attempt): Failure | undefined {
  if (tampered.length === 0) return work?.failure;
  const message = `The work changed protected files, which were put back: ${listSome(tampered)}.`;
  return work?.failure
    ? { ...work.failure, message: `${work.failure.message} ${message}` }
    : { kind: 'protect', message };
}
