// For `pawl check`: which of a run's rules a gate follows, in place of `decide`.

import { isByMachine } from '../../../compiler/kinds';
import type { Criterion } from '../../../compiler/plan';
import type { Action, ActOf } from '../actions';
import { guardedCriteria } from '../guard-findings';
import { gateOf } from '../requirements';
import { ancestorsOf, attemptOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { looksForChanges, needsStartingTests, testCommandOf } from '../test-lists';
import { checkAct, underHeading } from './command-checks';
import { gatherEvidence } from './evidence';
import { nextInGuard } from './guard';
import { readRequirements } from './preconditions';

/** Gives undefined once it has nothing more to do for the stage. */
export type GateRule = (state: State, node: StageState) => Action | undefined;

/** Those of the stage's groups come first. */
export const readAllRequirements: GateRule = (state, node) => {
  const outermostFirst = [node, ...ancestorsOf(node)].reverse();
  if (outermostFirst.some(({ attempt }) => attempt?.ending)) return undefined;
  return outermostFirst.flatMap((each) => readRequirements(state, each) ?? [])[0];
};

/** What a machine's criterion needs that only a run's work can give. Undefined if it can be checked. */
export function lackOfValues(state: State, node: StageState, criterion: Criterion): string | undefined {
  if (attemptOf(node).work) return undefined;
  const action = gatherEvidence(state, node, criterion, [criterion]);
  if (action.type !== 'record' || action.event.type !== 'verdict-given') return undefined;
  const { verdict, message } = action.event;
  return verdict === 'error' ? `It needs values from a run: ${message}` : undefined;
}

/** Every criterion that a machine decides, whatever became of the others. */
export const nextMachineCheck: GateRule = (state, node) => {
  const open = gateOf(node).filter(({ id }) => !attemptOf(node).verdicts.has(id));
  const next = open.find(({ evidence }) => isByMachine(evidence.kind));
  return next && gatherEvidence(state, node, next, open);
};

/** An act for each criterion that has a command. */
export function plannedChecks(state: State, node: StageState): ActOf<'check'>[] {
  return gateOf(node)
    .filter(({ evidence }) => 'command' in evidence)
    .map((criterion) => checkAct(state, node, criterion, [criterion], false))
    .filter((action) => action.type === 'check');
}

export const listTestsAtBase: GateRule = (state, node) => {
  const known = state.progress.startingTests.get(node.identity)?.lists;
  const unlisted = gateOf(node).filter(
    (each) => needsStartingTests(node, each) && !known?.has(testCommandOf(each)),
  );
  const check = unlisted
    .map((criterion) => checkAct(state, node, criterion, [criterion], true))
    .find((action) => action.type === 'check');
  return (
    check && { type: 'list-tests', stage: node.path, check: underHeading(check, 'At the base'), edited: [] }
  );
};

/** The guard's first step, which starts no command and touches no file. */
export const compareOnly: GateRule = (state, node) =>
  attemptOf(node).guard.comparison ? undefined : nextInGuard(state, node);

/** Whether a command may have to run on other files than the present ones. The checks have been compared. */
export function needsOtherFiles(state: State, node: StageState): boolean {
  const { comparison } = attemptOf(node).guard;
  if (listTestsAtBase(state, node)) return true;
  if (!comparison) return false;
  return (
    (looksForChanges(node) && comparison.putBack !== comparison.tree) ||
    (comparison.startingCode !== null && guardedCriteria(node).some(({ failsFirst }) => failsFirst))
  );
}

/** As in a run, the guard is about a gate whose machine checks have passed. It ends where a run would ask. */
export const nextGuardStep: GateRule = (state, node) => {
  const { verdicts, request } = attemptOf(node);
  const passed = gateOf(node).every(({ id, advisory }) => advisory || verdicts.get(id)?.verdict === 'passed');
  return passed && !request ? nextInGuard(state, node) : undefined;
};
