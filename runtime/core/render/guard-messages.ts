// What the guard says to a person, to its judge and to the next attempt.

import { renderText } from '../../../compiler/expressions/evaluate';
import { commandSource } from '../../../compiler/kinds';
import type { ChangedChecks } from '../../summary';
import type { GuardProgress } from '../attempt-parts';
import type { Comparison } from '../comparison';
import type { Failure } from '../event-fields';
import { changedPaths } from '../guard-findings';
import { gateOf } from '../requirements';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { stageScope } from './scope';

export const CALLED_FOR =
  'The task calls for this change to the tests and other checks. It is not a way around making the code pass them.';

export function restsOn(comparison: Comparison): string {
  return comparison.putBack === comparison.tree
    ? 'The pass rests on tests that no longer run'
    : `The pass rests on changed checks: ${changedPaths(comparison)}`;
}

export function questionOnChecks(comparison: Comparison): string {
  return `${restsOn(comparison)}. Does the task call for that?`;
}

export function describeFailures(failures: ChangedChecks['failures']): string {
  return failures
    .map(({ criterion, message, output }) => `Criterion ${criterion}: ${message}\n${output ?? ''}`.trimEnd())
    .join('\n\n');
}

/** What the verdicts of a stage say once a person has approved its change to the checks. */
export function approvalNotes(
  checks: ChangedChecks,
  by: string,
  comment: string | undefined,
): StageState['approvedChecks'] {
  const what =
    checks.from === checks.to ? 'tests that no longer run' : `changed checks (${changedPaths(checks)})`;
  const note = `The pass rests on ${what}, which ${by} approved${comment ? `: ${comment}` : '.'}`;
  return [...new Set(checks.failures.map(({ criterion }) => criterion))].map((criterion) => ({
    criterion,
    note,
  }));
}

/** `ruling` is null where the guard refuses every such pass. */
export function refusalOfChecks(
  comparison: Comparison,
  failures: string | undefined,
  ruling: GuardProgress['ruling'],
): Failure {
  const sentences = [
    `${restsOn(comparison)}.`,
    comparison.putBack !== comparison.tree && 'They were put back.',
    ruling && `${ruling.by ? `Rejected by ${ruling.by}` : 'The judge refused that'}: ${ruling.message}`,
  ];
  return {
    kind: 'gate',
    message: sentences.filter(Boolean).join(' '),
    output: `Make the code pass the checks as they were, with every test running. Under those checks:\n\n${failures}`,
  };
}

export function backgroundForJudge(state: State, node: StageState, { failures }: ChangedChecks): string {
  const criteria = gateOf(node).map(({ text }) => `* ${text}`);
  return [
    `The task:\n${tasksOf(state, node).join('\n\n')}`,
    `What must hold afterwards:\n${criteria.join('\n')}`,
    `What goes wrong without the change to the checks:\n${describeFailures(failures)}`,
  ].join('\n\n');
}

/** The stage's own task, and those of the other stages whose work its guard is looking at. */
function tasksOf(state: State, node: StageState): string[] {
  const others = node.directory.unaccepted.flatMap(({ stage }) => state.progress.byPath.get(stage) ?? []);
  return [...new Set([...others, node])].flatMap((each) => {
    const { work, name } = each.stage;
    const text = work?.kind === 'prompt' ? renderText(work.text, stageScope(state, each)) : undefined;
    const command = work?.kind === 'run' && `It runs: ${commandSource(work.command)}`;
    return [`Stage ${each.path}`, name, text?.ok && text.value, command].filter(Boolean).join('\n');
  });
}
