// Whether a failed attempt is retried, after how long, and from which files.

import { doneBy } from '../../../compiler/kinds';
import { type Recording, record } from '../actions';
import type { Ending, Failure } from '../event-fields';
import { failedChecks } from '../gate-rules';
import { hasLimitedJudge } from '../limits';
import { attemptOf } from '../stage-queries';
import type { StageState } from '../stage-state';

/** Ends the stage's attempt, and says whether the stage retries, is passed over, or stops. */
export function failAttempt(node: StageState, given: Failure): Recording {
  const stuck =
    given.kind === 'gate' &&
    !given.final &&
    madeNoProgress(node) &&
    attemptOf(node).number > node.earlierAttempts &&
    hasAttemptsLeft(node);
  const message = `${given.message} The agent changed no file and failed the same checks as before, so it is not asked again.`;
  // A judge's limit comes as a verdict that could not be given.
  const atLimit =
    given.kind === 'error' && attemptOf(node).work?.failure === undefined && hasLimitedJudge(node);
  const failure: Failure = stuck ? { kind: 'gave-up', message } : { ...given, ...(atLimit && { limit: {} }) };
  return record({ type: 'attempt-failed', stage: node.path, failure, ...retryOrStop(node, failure) });
}

export function hasAttemptsLeft(node: StageState): boolean {
  return attemptOf(node).number - node.earlierAttempts < node.stage.retry.attempts;
}

function retryOrStop(node: StageState, failure: Failure): Omit<Ending, 'failure'> {
  const { retry, onFail } = node.stage;
  const attempt = attemptOf(node);
  const used = attempt.number - node.earlierAttempts;
  if (failure.kind === 'error') return { next: 'stop', delayMs: 0, restore: null };
  // The attempt is from before a resume, which only checked its gate again. A retry keeps a person's fixes.
  if (used === 0) return { next: 'retry', delayMs: 0, restore: null };
  if (failure.final) return { next: 'stop', delayMs: 0, restore: null };
  // Only a stage that had its directory locked may restore it. A worktree is simply dropped.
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

/** Whether an agent changed nothing and failed the same checks again, so that a retry would only cost more. */
function madeNoProgress(node: StageState): boolean {
  const { attempt, stage } = node;
  if (doneBy(stage) !== 'agent' || !attempt?.base || attempt.treeAfterWork !== attempt.base) return false;
  return attempt.failedBefore !== '' && attempt.failedBefore === failedChecks(node);
}
