// How a stage ends, and what its failure stops.

import { type Recording, record } from '../actions';
import type { Commit, Failure, Span, StageResult } from '../event-fields';
import { ancestorsOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { commitFor } from './commits';
import { recheckKeys } from './recheck-steps';
import { failAttempt, hasAttemptsLeft } from './retry';

export function passStage(state: State, node: StageState, ticks?: Span): Recording {
  const commit = commitFor(state, node, ticks?.to);
  if (!commit.ok)
    return failAttempt(node, { kind: 'error', message: `checkpoint.message: ${commit.message}` });
  return finishStage(state, node, { status: 'passed' }, { commit: commit.value, ticks });
}

/** A failure fails the run at once, unless a group that the stage is in can still retry or be passed over. */
export function stopStage(state: State, node: StageState, failure: Failure): Recording {
  const caught =
    failure.kind !== 'error' &&
    !failure.final &&
    ancestorsOf(node).some((group) => hasAttemptsLeft(group) || group.stage.onFail === 'continue');
  return finishStage(state, node, { status: 'failed', failure, stops: caught ? 'list' : 'run' });
}

export function finishStage(
  state: State,
  node: StageState,
  result: StageResult,
  { commit, ticks }: { commit?: Commit; ticks?: Span } = {},
): Recording {
  const stops = result.status === 'failed' && result.stops;
  const byPolicy = result.status !== 'skipped' && node.stage.pause.includes('after-stage');
  const pauses = !stops && (byPolicy || node.path === state.until);
  return record({
    type: 'stage-finished',
    stage: node.path,
    ...result,
    commit,
    ...(ticks && { ticks }),
    ...(result.status === 'passed' && recheckKeys(state, node)),
    ...(pauses && { pause: true }),
  });
}
