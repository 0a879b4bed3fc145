// The table of resume: what becomes of each stage that the last owner left unfinished.

import { startsProcess } from '../../../compiler/kinds';
import { innerStages } from '../../../compiler/stage-walk';
import { holdsLock } from '../directory-locks';
import type { EventOf, StageEvent } from '../events';
import { awaitedLimit } from '../limits';
import { guardRestore } from '../stage-queries';
import type { Attempt, StageState } from '../stage-state';
import type { Progress, State } from '../state';
import { workFailure } from './attempt';
import { endWaits } from './limits';
import { readsNotes } from './notes';
import { pendingFailsFirst } from './preconditions';
import { unlistedTests } from './starting-tests';

interface Given {
  /** A person has said that the files hold what they should. */
  keepFiles?: boolean;
  /** They have a note, so a stage that failed at its gate works again, or nobody might read it. */
  note?: boolean;
}

export function recover(state: State, given: Given = {}): StageEvent[] {
  const { progress } = state;
  // A kill refills no attempts, so a stop that nobody has seen still fails the run.
  const seen = [...progress.stopped].filter(({ stop }) => stop === 'reported');
  // A worker has gone on without the owner, which takes up what it did.
  const cutShort = [...progress.running].filter(
    (node) => !node.directory.worktree?.worker && isCutShort(state, node),
  );
  return [
    ...cutShort.map(({ path }) => ({ type: 'attempt-resumed', stage: path }) as const),
    ...endWaits(state),
    ...seen.flatMap((node) => reopen(progress, node, given)),
  ];
}

export function isCutShort({ progress, newDecisions }: State, node: StageState): boolean {
  const { attempt, path } = node;
  // No check has begun since a decision that nothing has acted on.
  const decided = newDecisions.some(({ stage }) => stage === path);
  return attempt !== null && (attempt.live || (!decided && wasChecking(progress, node, attempt)));
}

export function reopen(progress: Progress, node: StageState, given: Given = {}): StageEvent[] {
  const usual = reopening(node);
  const at = usual === 'gate' && given.note && readsNotes(progress, node) ? 'work' : usual;
  const within = at === 'inside' ? [...(node.attempt?.inside?.list.stopped ?? [])] : [];
  const settled = given.keepFiles && node.attempt?.ending?.failure.conflicts;
  return [
    { type: 'stage-reopened', stage: node.path, at, ...(settled && { settled }) },
    ...within.flatMap((each) => reopen(progress, each, given)),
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
  if (attempt.ending || attempt.request || attempt.restore || attempt.staleVerdicts) return false;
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
