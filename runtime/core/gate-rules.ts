// Which evidence comes first, and which verdicts outlast a second look at the gate.
import { DECIDERS, deciderOf, isByMachine } from '../../compiler/kinds';
import type { Criterion } from '../../compiler/plan';
import { type Recording, record } from './actions';
import type { Finding } from './event-fields';
import { same } from './plan-diff';
import { gateOf } from './requirements';
import type { Attempt, StageState } from './stage-state';

/** Cheapest first. A tier runs whole, and only if the earlier ones passed. */
export function inTiers(gate: Criterion[]): Criterion[][] {
  return DECIDERS.map((decider) => gate.filter(({ evidence }) => deciderOf(evidence.kind) === decider));
}

/** The criteria that a person decided. A machine's check is simply made again. */
export function decidedByPeople(node: StageState): string[] {
  return gateOf(node)
    .filter(({ evidence }) => deciderOf(evidence.kind) === 'person')
    .map(({ id }) => id);
}

/** The criteria that a person or a judge decided. Those verdicts are valid while the files are the same. */
export function lastingVerdicts(node: StageState): string[] {
  const judged = gateOf(node).filter(
    ({ id, evidence }) =>
      deciderOf(evidence.kind) === 'agent' && node.attempt?.verdicts.get(id)?.verdict !== 'error',
  );
  return [...decidedByPeople(node), ...judged.map(({ id }) => id)];
}

/** Whether a `fails-first` check was seen to fail. It goes by evidence, since a change of plan may reuse an id. */
export function hasFailedFirst(node: StageState, { failsFirst, evidence }: Criterion): boolean {
  return failsFirst && node.failedFirst.some((other) => same(other, evidence));
}

export function dropVerdicts(attempt: Attempt, keep: string[]): void {
  for (const id of attempt.verdicts.keys()) {
    if (keep.includes(id)) continue;
    attempt.verdicts.delete(id);
    attempt.guard.comparison = null;
  }
}

/** The limit of one command that serves several criteria. */
export function longestTimeout(criteria: Criterion[]): number | null {
  return criteria.reduce<number | null>(
    (most, { timeoutMs }) => (most === null || timeoutMs === null ? null : Math.max(most, timeoutMs)),
    0,
  );
}

/** For a verdict that needs no command. */
export function giveVerdict(
  node: StageState,
  criterion: string,
  verdict: Finding['verdict'],
  message?: string,
): Recording {
  const { tree } = node.directory;
  return record({ type: 'verdict-given', stage: node.path, criterion, verdict, message, tree, after: tree });
}

/** The criteria that a machine failed, as text that can be compared. */
export function failedChecks(node: StageState): string {
  return gateOf(node)
    .filter(
      ({ id, evidence, advisory }) =>
        isByMachine(evidence.kind) && !advisory && node.attempt?.verdicts.get(id)?.verdict === 'failed',
    )
    .map(({ id }) => id)
    .join(' ');
}
