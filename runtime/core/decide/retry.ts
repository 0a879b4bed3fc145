// How attempts and stages end.
import { type Recording, record } from '../actions';
import { madeNoProgress } from '../conversation';
import type { Commit, Ending, Failure, StageResult } from '../events';
import { ancestorsOf, attemptOf, type StageState, type State } from '../state';
import { commitFor } from './commits';

export function passStage(state: State, node: StageState): Recording {
  const commit = commitFor(state, node);
  if (!commit.ok)
    return failAttempt(node, { kind: 'error', message: `checkpoint.message: ${commit.message}` });
  return finishStage(state, node, { status: 'passed' }, commit.value);
}

/** A failure fails the run at once, unless a group that the stage is in can still retry or be passed over. */
export function stopStage(state: State, node: StageState, failure: Failure): Recording {
  const caught =
    failure.kind !== 'error' &&
    !failure.final &&
    ancestorsOf(node).some((group) => hasAttemptsLeft(group) || group.stage.onFail === 'continue');
  return finishStage(state, node, { status: 'failed', failure, stops: caught ? 'list' : 'run' });
}

export function finishStage(state: State, node: StageState, result: StageResult, commit?: Commit): Recording {
  const stops = result.status === 'failed' && result.stops;
  const byPolicy = result.status !== 'skipped' && node.stage.pause.includes('after-stage');
  const pauses = !stops && (byPolicy || node.path === state.until);
  return record({
    type: 'stage-finished',
    stage: node.path,
    ...result,
    commit,
    ...(pauses && { pause: true }),
  });
}

/** Ends the stage's attempt, and says whether the stage retries, is passed over, or stops. */
export function failAttempt(node: StageState, given: Failure): Recording {
  const stuck =
    given.kind === 'gate' &&
    !given.final &&
    madeNoProgress(node) &&
    attemptOf(node).number > node.earlierAttempts &&
    hasAttemptsLeft(node);
  const message = `${given.message} The agent changed no file and failed the same checks as before, so it is not asked again.`;
  const failure: Failure = stuck ? { kind: 'gave-up', message } : given;
  return record({ type: 'attempt-failed', stage: node.path, failure, ...retryOrStop(node, failure) });
}

function hasAttemptsLeft(node: StageState): boolean {
  return attemptOf(node).number - node.earlierAttempts < node.stage.retry.attempts;
}

function retryOrStop(node: StageState, failure: Failure): Omit<Ending, 'failure'> {
  const { retry, onFail } = node.stage;
  const attempt = attemptOf(node);
  const used = attempt.number - node.earlierAttempts;
  if (failure.kind === 'error') return { next: 'stop', delayMs: 0, restore: null };
  // A resume checked an old attempt's gate again. The new round builds on the files a person left.
  if (used === 0) return { next: 'retry', delayMs: 0, restore: null };
  if (failure.final) return { next: 'stop', delayMs: 0, restore: null };
  // Only a stage that has had its place to itself may put it back. A worktree is simply dropped.
  if (!hasAttemptsLeft(node) || failure.kind === 'gave-up') {
    return { next: onFail, delayMs: 0, restore: onFail === 'continue' && node.hold ? node.base : null };
  }
  const clean =
    retry.files === 'restore' &&
    (node.hold || node.directory !== node.outerDirectory) &&
    failure.kind !== 'conflict';
  const delayMs = retry.delayMs && Math.round(retry.delayMs * retry.backoff ** (used - 1));
  return {
    next: 'retry',
    delayMs: Math.min(delayMs, Number.MAX_SAFE_INTEGER),
    restore: clean ? attempt.base : null,
  };
}
