// Before a stage's work, its tests are listed: for `baseline`, and so that the guard can tell which stop running.

import type { Criterion } from '../../../compiler/plan';
import { type Next, record } from '../actions';
import { gateOf } from '../requirements';
import { isFirstAttempt } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { Progress, State } from '../state';
import { editsSinceListing, knownTests, needsStartingTests, testCommandOf } from '../test-lists';
import { checkAct, underHeading } from './command-checks';
import { lockForChecks, saveEdits } from './directory';
import { hasBegun } from './preconditions';

export function unlistedTests(progress: Progress, node: StageState): Criterion[] {
  if (hasBegun(node)) return [];
  const known = progress.startingTests.get(node.identity);
  const isDue = (command: string): boolean =>
    known?.lists.has(command) ? known.outdated.has(command) : isFirstAttempt(node);
  return gateOf(node).filter((each) => needsStartingTests(node, each) && isDue(testCommandOf(each)));
}

export function listStartingTests(state: State, node: StageState): Next | undefined {
  const unlisted = unlistedTests(state.progress, node);
  const [criterion] = unlisted;
  if (!criterion) return undefined;
  const { path: stage, directory } = node;
  const { tree } = directory;
  const check = checkAct(state, node, criterion, unlisted, true);
  const listed = {
    type: 'tests-listed',
    stage,
    criterion: criterion.id,
    tree,
    after: tree,
    first: true,
  } as const;
  // A command that reads what the work gives cannot run before it.
  if (check.type !== 'check') return record({ ...listed, key: '', tests: null });
  const key = check.listAs ?? '';
  const tests = knownTests(state.progress, key, tree);
  const edited = editsSinceListing(state.progress, node);
  return (
    lockForChecks(node) ??
    saveEdits(state, node) ??
    (tests === undefined || edited.length > 0
      ? { type: 'list-tests', stage, check: underHeading(check, 'Before the work'), edited }
      : record({ ...listed, key, tests }))
  );
}
