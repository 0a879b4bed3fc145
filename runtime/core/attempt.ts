// The life of a running stage: attempts that proceed, retry or stop.
import { type Action, type ActOf, record } from './actions';
import { failAttempt } from './ending';
import type { Failure } from './events';
import { nextInGate } from './gate';
import type { Attempt, Restore, StageState, State } from './state';
import { nextInWork } from './work';

/** Null while the stage waits for a person. */
export function nextInStage(state: State, node: StageState): Action | null {
  const { path: stage, attempt, place } = node;
  if (attempt?.restore) return restoreAct(node, attempt.restore);
  if (attempt?.request) return null;

  const ending = attempt?.ending;
  if (ending && ending.next !== 'retry') {
    const { failure, next } = ending;
    return record({ type: 'stage-finished', stage, status: 'failed', failure, stops: next === 'stop' });
  }
  if (ending?.delayMs) return { type: 'delay', stage, since: ending.time, ms: ending.delayMs };
  if (place.stale && place.tree) return { type: 'snapshot', stage };
  if (!attempt || ending) return record({ type: 'attempt-started', stage });

  if (!attempt.work) return nextInWork(state, node);
  const failure = workFailure(attempt);
  return failure ? failAttempt(node, failure) : nextInGate(state, node);
}

export function restoreAct({ path, stage }: StageState, restore: Restore): ActOf<'restore'> {
  return { type: 'restore', stage: path, protect: stage.protect, ...restore };
}

/** Why the attempt's work does not count, if it does not. */
export function workFailure({ work, tampered }: Attempt): Failure | undefined {
  if (tampered.length === 0) return work?.failure;
  const more = tampered.length > 10 ? ` and ${tampered.length - 10} more` : '';
  const message = `The work changed protected files, which were put back: ${tampered.slice(0, 10).join(', ')}${more}.`;
  return work?.failure
    ? { ...work.failure, message: `${work.failure.message} ${message}` }
    : { kind: 'protect', message };
}
