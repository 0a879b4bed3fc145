// The life of a running stage: attempts that proceed, retry or stop.
import { type Action, record } from './actions';
import { failAttempt, finishStage } from './ending';
import type { Failure } from './events';
import { nextInGate } from './gate';
import { restoreAct } from './restores';
import type { Attempt, StageState, State } from './state';
import { nextInWork, settleEffect } from './work';

/** Null while the stage waits for a person, or stands at a checkpoint of a run that is pausing. */
export function nextInStage(state: State, node: StageState): Action | null {
  const { path: stage, attempt, place } = node;
  const working = attempt && !attempt.work && !attempt.ending;
  if (working && node.stage.effect === 'once' && !attempt.live) {
    const action = attempt.request || state.pausing ? null : settleEffect(state, node);
    if (action !== undefined) return action;
  }
  if (attempt?.restore) return restoreAct(node, attempt.restore);
  if (attempt?.request) return null;

  const ending = attempt?.ending;
  if (ending && ending.next !== 'retry') {
    return finishStage(state, node, {
      status: 'failed',
      failure: ending.failure,
      stops: ending.next === 'stop',
    });
  }
  if (state.pausing && (!attempt || ending || (working && !attempt.live))) return null;
  if (ending?.delayMs) return { type: 'delay', stage, since: ending.time, ms: ending.delayMs };
  if (place.stale && place.tree) return { type: 'snapshot', stage };
  if (!attempt || ending) return record({ type: 'attempt-started', stage });

  if (working) return nextInWork(state, node);
  const failure = workFailure(attempt);
  return failure ? failAttempt(node, failure) : nextInGate(state, node);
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
