// The tests that a stage began with, and how those that its gate ran differ from them.

import type { Criterion } from '../../compiler/plan';
import type { TestList, Tree } from './event-fields';
import { editedSince } from './known-edits';
import { beforeTicks } from './proofs';
import type { StageState } from './stage-state';
import type { Progress } from './state';

/** What a command listed when it last ran on these files. Undefined if it has not. */
export function knownTests(
  { testLists, rechecks }: Progress,
  key: string,
  tree: Tree,
): TestList | null | undefined {
  const own = `${key} ${tree}`;
  return testLists.get(testLists.has(own) ? own : `${key} ${beforeTicks(rechecks, tree)}`);
}

/** The same for the criteria that get their tests from one command. */
export function testCommandOf({ evidence }: Criterion): string {
  return evidence.kind === 'tests' ? JSON.stringify([evidence.command, evidence.report]) : '';
}

/** Whether a pass that rests on changed checks is looked for. */
export function looksForChanges({ stage }: StageState): boolean {
  return stage.guard.mode !== 'warn' && stage.guard.mode !== 'off';
}

/** Whether the criterion's tests are to be listed before the stage's work. */
export function needsStartingTests(node: StageState, { evidence, advisory, failsFirst }: Criterion): boolean {
  const { stage, directory } = node;
  if (evidence.kind !== 'tests' || !stage.work) return false;
  if (evidence.baseline || failsFirst) return true;
  return looksForChanges(node) && !advisory && stage.workspace !== 'read' && directory.tree !== null;
}

export function startingTestsOf(progress: Progress, node: StageState, criterion: Criterion): TestList | null {
  return progress.startingTests.get(node.identity)?.lists.get(testCommandOf(criterion)) ?? null;
}

/** The paths that a person has edited in the stage's files since its tests were listed or accepted. */
export function editsSinceListing(progress: Progress, node: StageState): string[] {
  const starting = progress.startingTests.get(node.identity);
  return starting ? editedSince(progress.edits, node, starting.editsBefore) : [];
}

export function testsThatRan({ passed, failed }: TestList): string[] {
  return [...passed, ...failed];
}

/** The names that are left once each of `others` has taken away one that is like it. */
export function without(names: string[], others: string[], key = (name: string): string => name): string[] {
  const counts = new Map<string, number>();
  for (const other of others.map(key)) counts.set(other, (counts.get(other) ?? 0) + 1);
  return names.filter((name) => {
    const count = counts.get(key(name)) ?? 0;
    counts.set(key(name), count - 1);
    return count <= 0;
  });
}

/**
 * The tests that ran `before` and do not `now`. `underAccepted` are those that the accepted checks have on the
 * present code: tests that pass there, and for which as many others have come, were only renamed.
 */
export function lostTests(before: TestList, now: TestList, underAccepted: TestList | undefined): string[] {
  const added = without(testsThatRan(now), testsThatRan(before));
  const gone = without(testsThatRan(before), testsThatRan(now)).filter((name) => !isStandIn(name, added));
  const lost = without(gone, added, withoutNumbers);
  const renamed =
    underAccepted && added.length >= gone.length && without(lost, underAccepted.passed).length === 0;
  return renamed ? [] : lost;
}

const STAND_IN = /\.[cm]?[jt]sx?$|\bTestMain$|" hook\b|failed to run|\binitializationError$/;

/** Runners report a file or suite that does not load, and a hook that fails, as a test. It goes once they work. */
function isStandIn(name: string, added: string[]): boolean {
  return STAND_IN.test(name) || added.some((each) => each.startsWith(`${name.replace(/ › $/, '')} › `));
}

/** A name may hold a port, a time or a random id, and differ on every run. Short numbers tell cases apart. */
function withoutNumbers(name: string): string {
  return name.replace(/[\da-f:.-]{4,}/gi, (run) => (/\d/.test(run) ? '#' : run));
}

/** A stage that is redone after a pass is excused only the failures that it was excused then. */
export function sinceItsPass(now: TestList, then: TestList | null | undefined): TestList {
  if (then === undefined) return now;
  const broken = without(now.failed, then?.failed ?? []);
  return { ...now, passed: [...now.passed, ...broken], failed: without(now.failed, broken) };
}
