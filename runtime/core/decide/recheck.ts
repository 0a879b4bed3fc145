// What was proven is checked again before an effect, and at the end of the run.

import { deciderOf } from '../../../compiler/kinds';
import { type ActOf, type Next, type Recording, record, WAIT } from '../actions';
import { overCost } from '../budget';
import { holdsLock } from '../directory-locks';
import type { Failure } from '../event-fields';
import { courseUnder } from '../limits';
import { beforeTicks, isWorkIn, resultOn, unprovenOn } from '../proofs';
import { FILES_KEEP_CHANGING, recheckFailure } from '../render/recheck-failure';
import { ancestorsOf, attemptOf, isFirstAttempt, phaseOf } from '../stage-queries';
import type { CheckResult, Directory, Proof, SharedCheck, StageState } from '../stage-state';
import type { State } from '../state';
import { recheckSteps, unguardedWork } from './recheck-steps';
import { failAttempt } from './retry';

/** How often a recheck starts over for files that changed under it. */
const MOST_DISTURBED = 3;

/** Why a recheck stops the run. */
type Stop = Pick<Failure, 'message' | 'limit'>;

/** The last rule before work starts, so it sees the very files that the effect will, and no result that is reused. */
export function recheckBeforeEffect(state: State, node: StageState): Next | undefined {
  const { rechecks } = state.progress;
  if (node.stage.effect === 'none' || rechecks.checks.size === 0) return undefined;
  const { savedProgress, conversation } = attemptOf(node);
  const goesOn = Boolean(savedProgress || conversation?.prompted);
  // Work that goes on from a checkpoint has half made its own changes, which are its gate's business.
  if (goesOn && rechecks.begun.has(node)) return undefined;
  const next = nextRecheck(state, node);
  if (!next) return undefined;
  // A run that has failed says so now, and not after hours.
  if ('type' in next) return next.type === 'wait-out' && state.progress.stopped.size > 0 ? WAIT : next;
  const message = `Its work did not ${goesOn ? 'go on' : 'start'}. ${next.message}`;
  return failAttempt(node, {
    ...next,
    kind: 'error',
    message,
    ...(isFirstAttempt(node) && !goesOn && { early: true }),
  });
}

/** For a run whose stages are all done. Undefined if it may pass. */
export function recheckAtEnd(
  state: State,
): ActOf<'recheck' | 'save-workspace' | 'wait-out'> | Recording | undefined {
  const { rechecks, workspace } = state.progress;
  if (rechecks.checks.size === 0) return undefined;
  if (workspace.stale && workspace.tree) return { type: 'save-workspace', stage: null };
  const next = nextRecheck(state, null);
  if (!next) return undefined;
  if (!('type' in next))
    return record({
      type: 'run-rested',
      status: 'failed',
      reason: next.message,
      ...(next.limit && { limit: true }),
    });
  if (state.pausing) return record({ type: 'run-rested', status: 'paused' });
  if (next.type === 'wait-out') return state.clock.stopped ? next : record({ type: 'clock-stopped' });
  const spends = next.steps.some(({ act }) => act.type === 'judge');
  return spends && overCost(state) ? record({ type: 'halt-requested', cause: 'budget' }) : next;
}

/** Checks may write, so a recheck waits until the readers beside its stage are idle. */
export function mayRecheck(node: StageState, isBusy: (other: StageState) => boolean): boolean {
  const { tree, holders } = node.directory;
  return tree === null || ![...holders.keys()].some((other) => other !== node && isBusy(other));
}

/** Those readers then wait for it. */
export function awaitsRecheck({ progress }: State, node: StageState): boolean {
  const effect = progress.rechecks.running.get(node.directory);
  if (!effect || effect === node || node.directory.tree === null) return false;
  return holdsLock(node) && !ancestorsOf(effect).includes(node);
}

/** The checks to make, or why the run must stop. `effect` is null at the run's end. */
function nextRecheck(
  state: State,
  effect: StageState | null,
): ActOf<'recheck' | 'wait-out'> | Stop | undefined {
  const { rechecks, workspace } = state.progress;
  const directory = effect?.directory ?? workspace;
  // Without checkpoints nothing shows that the files are the same, so a result serves only the occasion that it was for.
  const files =
    beforeTicks(rechecks, directory.tree) ?? `${effect?.attempt?.position ?? 'end'}@${state.ownedSince}`;
  const due = unprovenOn(rechecks, files).flatMap((check) => dueProof(check, directory, files) ?? []);
  if (due.length === 0) return undefined;

  const failed = due.flatMap((proof) => {
    const result = standingFailure(proof, files);
    return result ? { proof, result } : [];
  });
  if (failed.length > 0) return { message: recheckFailure(state, effect, failed) };
  if (rechecks.disturbed >= MOST_DISTURBED) return { message: FILES_KEEP_CHANGING };

  // Cheapest first, as in a gate.
  const costOf = ({ criterion }: Proof): number =>
    deciderOf(criterion.evidence.kind) === 'agent' ? 2 : Number(criterion.recheck === 'clean');
  const cost = due.reduce((least, proof) => Math.min(least, costOf(proof)), 2);
  const cheapest = due.filter((proof) => costOf(proof) === cost);
  const stage = effect?.path ?? null;
  const held = heldByLimit(state, cheapest, stage);
  if (held) return held;
  const steps = recheckSteps(state, cheapest, directory.tree, files);
  if (!steps.ok) return { message: steps.message };
  return {
    type: 'recheck',
    stage,
    tree: directory.tree,
    files,
    clean: cost === 1,
    steps: steps.value,
    unguarded: unguardedWork(state, directory, due, steps.value),
  };
}

/** What to do if a judge and all its fallbacks are at a limit. */
function heldByLimit(
  { progress }: State,
  proofs: Proof[],
  stage: string | null,
): ActOf<'wait-out'> | Stop | undefined {
  for (const { node, criterion } of proofs) {
    const { evidence, id } = criterion;
    if (evidence.kind !== 'judge') continue;
    const course = courseUnder(progress.rechecks.limits, evidence.agent);
    if ('waitFor' in course)
      return {
        type: 'wait-out',
        stage,
        agent: course.waitFor.name,
        until: course.limit.retryAt,
        recheck: true,
      };
    if ('stop' in course)
      return {
        message: `Criterion ${id} passed in stage ${node.path}, but could not be checked again: ${course.stop.message}`,
        limit: {},
      };
  }
  return undefined;
}

/** Whether the stage's effect waits for a judge's limit to pass. */
export function awaitsLimitedRecheck(state: State, node: StageState): boolean {
  if (state.progress.rechecks.limits.size === 0 || phaseOf(node) !== 'ready') return false;
  const next = recheckBeforeEffect(state, node);
  return typeof next === 'object' && 'type' in next && next.type === 'wait-out';
}

/** One of the criteria for which the check has yet to pass on these files. */
function dueProof(check: SharedCheck, directory: Directory, files: string): Proof | undefined {
  for (const clean of [true, false]) {
    if (resultOn(check, files, clean)?.verdict === 'passed') return undefined;
    for (const proof of (clean ? check.clean : check.inPlace).proofs)
      if (isWorkIn(proof.node, directory)) return proof;
  }
  return undefined;
}

function standingFailure({ check, criterion }: Proof, files: string): CheckResult | undefined {
  const clean = criterion.recheck === 'clean';
  const result = resultOn(check, files, clean);
  // A judge that failed these very files is not asked again, or enough resumes would pass anything.
  const lasts = deciderOf(criterion.evidence.kind) === 'agent' && result?.verdict === 'failed';
  return lasts || (check.failure?.files === files && check.failure.result === result) ? result : undefined;
}
