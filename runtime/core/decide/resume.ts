// The table of resume: what becomes of each stage that the last owner left unfinished.

import { startsProcess } from '../../../compiler/kinds';
import { innerStages } from '../../../compiler/stage-walk';
import { holdsLock } from '../directory-locks';
import type { EventOf, StageEvent } from '../events';
import { awaitedLimit } from '../limits';
import { type Attempt, guardRestore, type StageState } from '../stage-state';
import type { Progress, State } from '../state';
import { workFailure } from './attempt';
import { endWaits } from './limits';
import { pendingFailsFirst } from './preconditions';
import { unlistedTests } from './starting-tests';

/** With `keepFiles`, a person has said that the files hold what they should. */
export function recover(state: State, keepFiles = false): StageEvent[] {
  const { progress, newDecisions } = state;
  // A kill refills no attempts, so a stop that nobody has seen still fails the run.
  const seen = [...progress.stopped].filter(({ stop }) => stop === 'reported');
  // No check has begun since a decision that nothing has acted on.
  const decided = new Set(newDecisions.map(({ stage }) => stage));
  const cutShort = [...progress.running].filter(
    (node) =>
      node.attempt &&
      (node.attempt.live || (!decided.has(node.path) && wasChecking(progress, node, node.attempt))),
  );
  return [
    ...cutShort.map(({ path }) => ({ type: 'attempt-resumed', stage: path }) as const),
    ...endWaits(state),
    ...seen.flatMap((node) => reopen(node, keepFiles)),
  ];
}

function reopen(node: StageState, keepFiles: boolean): StageEvent[] {
  const at = reopening(node);
  const within = at === 'inside' ? [...(node.attempt?.inside?.list.stopped ?? [])] : [];
  const settled = keepFiles && node.attempt?.ending?.failure.conflicts;
  return [
    { type: 'stage-reopened', stage: node.path, at, ...(settled && { settled }) },
    ...within.flatMap((each) => reopen(each, keepFiles)),
  ];
}

function reopening({ attempt, stage }: StageState): EventOf<'stage-reopened'>['at'] {
  if (!attempt || attempt.ending?.failure.early) return 'start';
  if (attempt.ending?.next === 'retry' || attempt.ending?.failure.kind === 'conflict') return 'work';
  // With no work, a new attempt is itself a second look at the gate.
  if (stage.work && attempt.work && !workFailure(attempt)) return 'gate';
  return innerStages(stage).length > 0 ? 'inside' : 'work';
}

/** Whether the gate was under way. A check may have left files half written, or judged ones that have since changed. */
function wasChecking(progress: Progress, node: StageState, attempt: Attempt): boolean {
  if (guardRestore(attempt)) return true;
  if (pendingFailsFirst(node).length + unlistedTests(progress, node).length > 0)
    return holdsLock(node) && !attempt.restore;
  if (!attempt.work || workFailure(attempt) || !holdsLock(node) || isMerging(node)) return false;
  if (attempt.ending || attempt.request || attempt.restore || attempt.recheck) return false;
  if (awaitedLimit(node)) return false;
  // A rejection ends the attempt, whatever the checks would now say.
  if (attempt.guard.ruling?.verdict === 'failed') return false;
  if ([...attempt.verdicts.values()].some(({ by, verdict }) => by !== undefined && verdict === 'failed'))
    return false;
  return node.stage.gate.some(({ evidence }) => startsProcess(evidence.kind));
}

/** An isolated stage locks its outer directory only once its gate has passed. */
function isMerging(node: StageState): boolean {
  return node.directory !== node.outerDirectory && node.outerDirectory.holders.has(node);
}
