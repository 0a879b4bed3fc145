// The life of a running stage: what comes next in each phase of its attempt.

import { listSome } from '../../../compiler/reporting/wording';
import { type Action, type AttemptRule, type Next, record, WAIT } from '../actions';
import { gateReadsFiles, otherHolders } from '../directory-locks';
import type { Failure } from '../event-fields';
import { attemptOf, type Phase, phaseOf } from '../stage-queries';
import type { Attempt, StageList, StageState } from '../stage-state';
import type { State } from '../state';
import { chooseSettings } from './choose';
import { lockForChecks, saveEdits } from './directory';
import { finishStage, passStage, stopStage } from './finish-stage';
import { nextInGate } from './gate';
import { waitOutLimit } from './limits';
import { mergeBack } from './merge';
import { resolveOnceEffect } from './once-effects';
import { readRequirements, runFailsFirst } from './preconditions';
import { recheckBeforeEffect } from './recheck';
import { restoreAct } from './restores';
import { failAttempt } from './retry';
import { listStartingTests } from './starting-tests';
import { passWithTicks } from './ticks';
import { nextInWork } from './work';
import { openWorktree } from './worktree';

/** The first rule that gives a move decides. If none does, the stage waits. */
const RULES: Record<Phase, AttemptRule[]> = {
  unstarted: [awaitOtherReaders, openWorktree, obeyPause, saveEdits, startAttempt],
  ready: [
    awaitOtherReaders,
    openWorktree,
    chooseSettings,
    resolveOnceEffect,
    restoreFiles,
    awaitDecision,
    readRequirements,
    continueInnerStages,
    obeyPause,
    waitOutLimit,
    saveEdits,
    runFailsFirst,
    listStartingTests,
    recheckBeforeEffect,
    nextInWork,
  ],
  working: [openWorktree, restoreFiles, awaitDecision, saveEdits, nextInWork],
  checking: [
    awaitOtherReaders,
    openWorktree,
    restoreFiles,
    awaitDecision,
    readRequirements,
    waitOutLimit,
    saveEdits,
    failIfWorkFailed,
    failIfChecksRefused,
    lockForGate,
    nextInGate,
    mergeBack,
    passWithTicks,
    passStage,
  ],
  retrying: [
    awaitOtherReaders,
    openWorktree,
    restoreFiles,
    awaitDecision,
    obeyPause,
    delay,
    saveEdits,
    startAttempt,
  ],
  failed: [finishOnceRestored, awaitOtherReaders, openWorktree, restoreFiles],
};

export function nextInStage(state: State, node: StageState): Next {
  for (const rule of RULES[phaseOf(node)]) {
    const next = rule(state, node);
    if (next) return next;
  }
  return WAIT;
}

/** Readers share their files, so they restore one at a time, and none goes on until all have. */
function awaitOtherReaders(state: State, node: StageState): Next | undefined {
  if (node.hold !== 'read' || node.outerDirectory.tree === null) return undefined;
  const restoring = otherHolders(node).filter(({ attempt }) => attempt?.restore);
  if (node.attempt?.restore) return restoring.some(({ path }) => path < node.path) ? WAIT : undefined;
  if (restoring.length === 0) return undefined;
  // A group must let its inner stages go on, since one of them may be the reader that has to restore.
  const inner = phaseOf(node) === 'ready' ? continueInnerStages(state, node) : undefined;
  return !inner || ('type' in inner && inner.type === 'snapshot') ? WAIT : inner;
}

function restoreFiles(_state: State, node: StageState): Next | undefined {
  return node.attempt?.restore ? restoreAct(node, node.attempt.restore) : undefined;
}

function awaitDecision(_state: State, node: StageState): Next | undefined {
  return node.attempt?.request ? WAIT : undefined;
}

function continueInnerStages(state: State, node: StageState): Action | StageList | undefined {
  return node.attempt?.inside ? nextInWork(state, node) : undefined;
}

function obeyPause(state: State): Next | undefined {
  return state.pausing ? WAIT : undefined;
}

function delay(_state: State, { path: stage, attempt }: StageState): Next | undefined {
  const ending = attempt?.ending;
  return ending?.delayMs ? { type: 'delay', stage, since: ending.time, ms: ending.delayMs } : undefined;
}

function startAttempt(_state: State, node: StageState): Next {
  return record({ type: 'attempt-started', stage: node.path });
}

function failIfWorkFailed(_state: State, node: StageState): Next | undefined {
  const failure = workFailure(attemptOf(node));
  return failure && failAttempt(node, failure);
}

function failIfChecksRefused(_state: State, node: StageState): Next | undefined {
  const { refusal } = attemptOf(node).guard;
  return refusal ? failAttempt(node, refusal) : undefined;
}

function lockForGate(_state: State, node: StageState): Next | undefined {
  return gateReadsFiles(node.stage) ? lockForChecks(node) : undefined;
}

function finishOnceRestored(state: State, node: StageState): Next | undefined {
  const { ending, restore } = attemptOf(node);
  if (!ending || restore) return undefined;
  const { failure, next } = ending;
  return next === 'stop'
    ? stopStage(state, node, failure)
    : finishStage(state, node, { status: 'failed', failure, stops: null });
}

/** Why the attempt's work does not count, if it does not. */
export function workFailure({ work, tampered }: Attempt): Failure | undefined {
  if (tampered.length === 0) return work?.failure;
  const message = `The work changed protected files, which were put back: ${listSome(tampered)}.`;
  return work?.failure
    ? { ...work.failure, message: `${work.failure.message} ${message}` }
    : { kind: 'protect', message };
}
