// How attempts and stages end.
import { type Action, record } from './actions';
import type { Ending, Failure, StageResult } from './events';
import { attemptOf, type StageState, type State } from './state';

export function finishStage(
  state: State,
  { path: stage, stage: { pause } }: StageState,
  result: StageResult,
): Action {
  const stops = result.status === 'failed' && result.stops;
  const byPolicy = result.status !== 'skipped' && pause.includes('after-stage');
  const pauses = !stops && (byPolicy || stage === state.until);
  return record({ type: 'stage-finished', stage, ...result, ...(pauses && { pause: true }) });
}

/** Ends the stage's attempt, and says whether the stage retries, is passed over, or stops the run. */
export function failAttempt(node: StageState, failure: Failure): Action {
  return record({ type: 'attempt-failed', stage: node.path, failure, ...sequel(node, failure) });
}

function sequel(node: StageState, failure: Failure): Omit<Ending, 'failure'> {
  const { retry, onFail } = node.stage;
  const attempt = attemptOf(node);
  const used = attempt.number - node.spent;
  if (failure.kind === 'error') return { next: 'stop', delayMs: 0, restore: null };
  // A resume checked an old attempt's gate again. The new round builds on the files a person left.
  if (used === 0) return { next: 'retry', delayMs: 0, restore: null };
  if (used < retry.attempts && failure.kind !== 'gave-up') {
    const delayMs = retry.delayMs && Math.round(retry.delayMs * retry.backoff ** (used - 1));
    return {
      next: 'retry',
      delayMs: Math.min(delayMs, Number.MAX_SAFE_INTEGER),
      restore: retry.files === 'restore' ? attempt.base : null,
    };
  }
  return { next: onFail, delayMs: 0, restore: onFail === 'continue' ? node.base : null };
}
