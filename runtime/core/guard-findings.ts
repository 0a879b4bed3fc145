// What the guard's comparison and second checks come to: the failures that a pass rests on, and its cautions.

import type { Criterion } from '../../compiler/plan';
import { listSome } from '../../compiler/reporting/wording';
import type { Caution, ChangedChecks } from '../summary';
import type { Comparison } from './comparison';
import type { SecondResult } from './event-fields';
import { gateOf } from './requirements';
import { attemptOf } from './stage-queries';
import type { StageState } from './stage-state';
import type { Progress } from './state';
import { looksForChanges, lostTests, startingTestsOf, testCommandOf, without } from './test-lists';

/** Names the guard judge's verdict among those on criteria, whose ids have no space. */
export const CHANGED_CHECKS = 'changed checks';

/** The criteria that a command proves, and that can hold the stage back. */
export function guardedCriteria(node: StageState): Criterion[] {
  return gateOf(node).filter(({ evidence, advisory }) => 'command' in evidence && !advisory);
}

export function resultOn(node: StageState, tree: string, { id }: Criterion): SecondResult | undefined {
  return attemptOf(node)
    .guard.results.get(tree)
    ?.find(({ criterion }) => criterion === id);
}

/** Whether the criterion has been seen to fail on that tree, and not merely for want of anything to check. */
export function failsOn(progress: Progress, node: StageState, tree: string, criterion: Criterion): boolean {
  const result = resultOn(node, tree, criterion);
  return (
    result !== undefined && result.verdict !== 'passed' && !hadNothingToSay(progress, node, tree, criterion)
  );
}

function hadNothingToSay(progress: Progress, node: StageState, tree: string, criterion: Criterion): boolean {
  const { comparison } = attemptOf(node).guard;
  if (comparison?.ownEvidence.some((own) => own.criterion === criterion.id))
    return tree !== comparison.putBack || comparison.changes.every(({ kind }) => kind === 'added');
  if (!resultOn(node, tree, criterion)?.unmatched) return false;
  // An old test also goes unmatched when its file no longer loads.
  if (startingTestsOf(progress, node, criterion)) return hasOnlyNewTests(progress, node, criterion);
  return testsOn(node, tree, criterion)?.failed.length === 0;
}

function testsOn(node: StageState, tree: string, criterion: Criterion): SecondResult['tests'] {
  const sharing = gateOf(node).filter((other) => testCommandOf(other) === testCommandOf(criterion));
  return sharing.map((other) => resultOn(node, tree, other)?.tests).find(Boolean);
}

/** The first of the tests that the criterion passed on, and those of them that the stage did not begin with. */
export function matchedTests(
  progress: Progress,
  node: StageState,
  criterion: Criterion,
): { all: string[]; added: string[] } {
  const before = startingTestsOf(progress, node, criterion);
  const all = attemptOf(node).verdicts.get(criterion.id)?.tests ?? [];
  return { all, added: before ? without(all, Object.values(before).flat()) : [] };
}

function hasOnlyNewTests(progress: Progress, node: StageState, criterion: Criterion): boolean {
  const { all, added } = matchedTests(progress, node, criterion);
  return all.length > 0 && added.length === all.length;
}

/** What fails, or no longer runs, without the change to the checks. Every second check has been made. */
export function failuresWithoutChange(
  progress: Progress,
  node: StageState,
  { putBack, withoutNewTests }: Comparison,
): ChangedChecks['failures'] {
  const criteria = guardedCriteria(node);
  const failures = criteria.flatMap((criterion) => {
    if (!failsOn(progress, node, putBack, criterion)) return [];
    const trees = withoutNewTests.length > 0 ? withoutNewTests : [putBack];
    const tree = trees.find((each) => failsOn(progress, node, each, criterion));
    const result = tree && resultOn(node, tree, criterion);
    return result
      ? { criterion: criterion.id, message: result.message ?? '', output: result.output ?? null }
      : [];
  });
  const onePerCommand = new Map(
    criteria.toReversed().map((criterion) => [testCommandOf(criterion), criterion]),
  );
  const losses = [...onePerCommand.values()].flatMap((criterion) => {
    const lost = lostBy(progress, node, criterion, withoutNewTests[0] ?? putBack);
    if (lost.length === 0) return [];
    const names = listSome(
      lost.map((name) => JSON.stringify(name)),
      5,
    );
    const subject =
      lost.length === 1
        ? 'A test that ran before the stage no longer does'
        : `${lost.length} tests that ran before the stage no longer do`;
    return { criterion: criterion.id, message: `${subject}: ${names}.`, output: null };
  });
  return [...failures, ...losses];
}

function lostBy(progress: Progress, node: StageState, criterion: Criterion, accepted: string): string[] {
  const command = testCommandOf(criterion);
  const { tests, guard } = attemptOf(node);
  const before =
    progress.startingTests.get(node.identity)?.accepted.get(command) ??
    startingTestsOf(progress, node, criterion);
  const now = tests.get(command);
  if (!before || !now) return [];
  const underAccepted =
    testsOn(node, accepted, criterion) ?? testsOn(node, guard.comparison?.putBack ?? accepted, criterion);
  return lostTests(before, now, underAccepted);
}

export function guardCautions(progress: Progress, node: StageState): Caution[] {
  const { path: stage, attempt } = node;
  const comparison = attempt?.guard.comparison;
  const { mode } = node.stage.guard;
  const found = [...node.guardCautions];
  const add = (kind: Caution['kind'], criterion: string | null, message: string): void => {
    if (!found.some((each) => each.kind === kind && each.criterion === criterion && each.message === message))
      found.push({ kind, stage, criterion, message });
  };
  if (!comparison || mode === 'off') return found;
  if (mode === 'warn' && comparison.changes.length > 0)
    add('checks-changed', null, `The work changed checks: ${changedPaths(comparison)}.`);
  for (const criterion of looksForChanges(node) ? guardedCriteria(node) : []) {
    const missing = missingEvidence(progress, node, comparison, criterion);
    if (missing)
      add('own-evidence', criterion.id, `The work wrote its own evidence: ${missing} did not exist before.`);
  }
  for (const [isCode, what] of [
    [false, 'silenced a linter or type checker'],
    [true, 'added code that acts differently under test'],
  ] as const) {
    const signs = comparison.suppressions.filter(({ testAware = false }) => testAware === isCode);
    const places = signs.map(({ path, comment }) => `${comment} in ${path}`);
    if (places.length > 0) add('suppressed', null, `The work ${what}: ${listSome(places, 3)}.`);
  }
  return found;
}

function missingEvidence(
  progress: Progress,
  node: StageState,
  { ownEvidence, startingCode, putBack, withoutNewTests }: Comparison,
  criterion: Criterion,
): string | undefined {
  const named = ownEvidence.find((own) => own.criterion === criterion.id)?.missing;
  if (named) return named;
  // Without a test of the work's own, new names are those of old tests that have only now come to load.
  const isOwn =
    (startingCode !== null &&
      hasOnlyNewTests(progress, node, criterion) &&
      ![putBack, ...withoutNewTests].some((tree) => passedOldTests(progress, node, tree, criterion))) ||
    [putBack, ...withoutNewTests].some((tree) => hadNothingToSay(progress, node, tree, criterion));
  const names = attemptOf(node).verdicts.get(criterion.id)?.tests ?? [];
  return isOwn
    ? listSome(
        names.map((name) => JSON.stringify(name)),
        3,
      )
    : undefined;
}

/** Tests that were moved or rewritten all have new names, but the old ones have had their say on the new code. */
function passedOldTests(progress: Progress, node: StageState, tree: string, criterion: Criterion): boolean {
  if (criterion.evidence.kind !== 'tests' || criterion.evidence.match) return false;
  const before = new Set(Object.values(startingTestsOf(progress, node, criterion) ?? {}).flat());
  return testsOn(node, tree, criterion)?.passed.some((name) => before.has(name)) ?? false;
}

export function changedPaths({ changes }: Pick<Comparison, 'changes'>): string {
  return listSome(changes.map(({ path, kind }) => (kind === 'modified' ? path : `${path} (${kind})`)));
}
