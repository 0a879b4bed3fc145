// What the guard's events do.

import { holdsLock, releaseTemporaryLock, setLock } from '../directory-locks';
import type { Finding } from '../event-fields';
import { CHANGED_CHECKS, changedPaths, guardCautions } from '../guard-findings';
import { gateOf } from '../requirements';
import { attemptOf } from '../stage-queries';
import type { Attempt, StageState } from '../stage-state';
import type { Progress } from '../state';
import { testCommandOf } from '../test-lists';
import { acceptChecks, keepInstructionsOpen } from '../unaccepted';
import { update } from '../update';
import type { Handlers } from './handlers';
import { acceptTests, noteStartingTests } from './starting-tests';

export const guardHandlers = {
  'tests-listed'(node, { criterion, key, tree, after, tests, first, edited = false }, { progress }) {
    const attempt = attemptOf(node);
    const listed = gateOf(node).find(({ id }) => id === criterion);
    const command = listed ? testCommandOf(listed) : '';
    for (const each of tree && after ? [tree, after] : []) progress.testLists.set(`${key} ${each}`, tests);
    if (!first) {
      if (tests) attempt.tests.set(command, tests);
      if (tests) progress.startingTests.get(node.identity)?.left.set(command, tests);
      return;
    }
    noteStartingTests(progress, node, command, tests, edited);
    if (holdsLock(node)) node.directory.tree = after;
    // What the command wrote is not the work's doing.
    update(attempt, { base: after, resumeTree: after, treeAfterChecks: after });
    releaseTemporaryLock(node);
  },

  'checks-compared'(node, { comparison, edited }, { progress }) {
    update(attemptOf(node).guard, { comparison, results: new Map() });
    if (edited) acceptTests(progress, node);
  },

  'place-left'(node) {
    setLock(node, null);
    // Others may change the files, or accept their checks, before it has a lock again.
    update(attemptOf(node).guard, { comparison: null, needsLock: true });
  },

  'files-swapped'(node) {
    const { tree } = node.directory;
    attemptOf(node).restore = tree ? { cause: 'swap', tree } : null;
  },

  'second-check-finished'(node, { tree, results }) {
    const known = attemptOf(node).guard.results;
    known.set(tree, [...(known.get(tree) ?? []), ...results]);
  },

  'checks-judged'(node, { ruling }, { progress }) {
    const { guard, judged } = attemptOf(node);
    const { comparison } = guard;
    if (ruling.verdict === 'failed') judged.set(CHANGED_CHECKS, { ...ruling, tree: node.directory.tree });
    if (ruling.verdict === 'passed' && comparison) {
      const what =
        comparison.changes.length > 0
          ? `changed checks (${changedPaths(comparison)})`
          : 'tests that no longer run';
      const message = `The pass rests on ${what}, which the judge ${node.stage.guard.judge?.name} accepted: ${ruling.message}`;
      node.guardCautions = [
        ...node.guardCautions,
        { kind: 'checks-changed', stage: node.path, criterion: null, message },
      ];
    }
    ruleOnChecks(progress, node, ruling);
  },

  'checks-refused'(node, { failure, restore }) {
    const attempt = attemptOf(node);
    attempt.guard.refusal = failure;
    if (restore !== node.directory.tree) attempt.restore = { cause: 'guard', tree: restore };
  },
} satisfies Partial<Handlers>;

/** Changes that are accepted stay so, whatever becomes of the attempt, and nobody is asked about them twice. */
export function ruleOnChecks(progress: Progress, node: StageState, ruling: Omit<Finding, 'tree'>): void {
  const { guard } = attemptOf(node);
  guard.ruling = ruling;
  if (ruling.verdict !== 'passed') return;
  node.guardCautions = guardCautions(progress, node);
  guard.accepted = true;
  acceptChecks(node.directory);
  keepInstructionsOpen(node, node.directory);
  acceptTests(progress, node);
}

/**
 * After a person's edit, a refusal that has yet to put checks back would undo the edit too. So the checks are compared
 * again. A judge's refusal was of other files, and the whole gate is checked again.
 */
export function reconsiderRefusal(attempt: Attempt): void {
  const { guard } = attempt;
  if (guard.ruling?.verdict !== 'failed' || guard.refusal) return;
  guard.comparison = null;
  if (guard.ruling.by) return;
  guard.ruling = null;
  attempt.staleVerdicts = 'reopened';
}
