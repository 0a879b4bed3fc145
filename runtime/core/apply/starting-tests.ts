// Keeps up the tests that a stage must keep running. What others add or remove counts, and what it loses does not.

import { isOrIsInside } from '../directory-locks';
import type { TestList } from '../event-fields';
import { attemptOf, isFirstAttempt } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { Progress, StartingTests } from '../state';
import { editsSinceListing, sinceItsPass, testsThatRan, without } from '../test-lists';

function startingTests(progress: Progress, { identity }: StageState): StartingTests {
  const known = progress.startingTests.get(identity) ?? {
    lists: new Map(),
    accepted: new Map(),
    left: new Map(),
    outdated: new Set(),
    editsBefore: progress.edits.arrivals,
  };
  progress.startingTests.set(identity, known);
  return known;
}

/** For a listing before work. `edited` says that a person has edited a check since the one before. */
export function noteStartingTests(
  progress: Progress,
  node: StageState,
  command: string,
  tests: TestList | null,
  edited: boolean,
): void {
  const starting = startingTests(progress, node);
  const { lists, accepted, left, outdated } = starting;
  if (!lists.has(command))
    lists.set(command, tests && sinceItsPass(tests, node.redone?.passedWith?.get(command)));
  if (!outdated.delete(command)) return;
  if (outdated.size === 0) starting.editsBefore = progress.edits.arrivals;
  const kept = keptTests(starting, command);
  const last = left.get(command);
  if (!kept || !tests || !(last || edited)) return;
  const now = testsThatRan(tests);
  const removed = without(testsThatRan(edited || !last ? kept : last), now);
  const stay = without(testsThatRan(kept), removed);
  const added = last ? without(without(now, testsThatRan(last)), stay) : [];
  accepted.set(command, listOf([...stay, ...added]));
  left.set(command, tests);
}

/** For an attempt that has just begun. A first one that has been listed before is in a later attempt of its group. */
export function outdateStartingTests(progress: Progress, node: StageState): void {
  const starting = progress.startingTests.get(node.identity);
  if (starting && (isFirstAttempt(node) || editsSinceListing(progress, node).length > 0))
    starting.outdated = new Set(starting.lists.keys());
}

/** The stage gets a new worktree, with whatever others have done to the tests since it got the last. */
export function outdateTestsInside(progress: Progress, node: StageState): void {
  for (const [identity, starting] of progress.startingTests)
    if (isOrIsInside(identity, node.identity)) starting.outdated = new Set(starting.lists.keys());
}

/** A restore or a conflict has undone the work of the stage and of those inside it, and with that whatever they had lost. */
export function forgetLostTests(progress: Progress, node: StageState): void {
  for (const [identity, starting] of progress.startingTests)
    for (const command of isOrIsInside(identity, node.identity) ? starting.lists.keys() : []) {
      const kept = keptTests(starting, command);
      if (kept) starting.left.set(command, kept);
    }
}

/** Excuses the tests that the gate did not run. The work's new ones are not added, since a retry may undo them. */
export function acceptTests(progress: Progress, node: StageState): void {
  const starting = startingTests(progress, node);
  for (const [command, tests] of attemptOf(node).tests) {
    const kept = testsThatRan(keptTests(starting, command) ?? listOf([]));
    starting.accepted.set(command, listOf(without(kept, without(kept, testsThatRan(tests)))));
  }
  starting.editsBefore = progress.edits.arrivals;
}

function keptTests({ accepted, lists }: StartingTests, command: string): TestList | null | undefined {
  return accepted.get(command) ?? lists.get(command);
}

function listOf(names: string[]): TestList {
  return { passed: names, failed: [], skipped: [] };
}
