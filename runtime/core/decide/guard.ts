// The guard: once a gate's machine checks have passed, whether a change to the checks is why, and what follows.

import { deciderOf } from '../../../compiler/kinds';
import type { Criterion } from '../../../compiler/plan';
import { type Action, type ActOf, record } from '../actions';
import type { Comparison } from '../comparison';
import type { Failure } from '../event-fields';
import { giveVerdict } from '../gate-rules';
import { failsOn, failuresWithoutChange, guardedCriteria, matchedTests, resultOn } from '../guard-findings';
import { describeFailures, questionOnChecks, refusalOfChecks } from '../render/guard-messages';
import { gateOf } from '../requirements';
import { attemptOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { editsSinceListing, looksForChanges } from '../test-lists';
import { unacceptedWork } from '../unaccepted';
import { checkAct, underHeading } from './command-checks';
import { guardJudgeAct } from './judge';
import { failAttempt } from './retry';

const PROVES_NOTHING =
  'Its new test also passes on the code that the stage began with, so it proves nothing. Make it test what the work adds.';

export function nextInGuard(state: State, node: StageState): Action | undefined {
  const { comparison } = attemptOf(node).guard;
  if (!comparison) return compare(state, node);
  return (
    checkStartingCode(state, node, comparison) ??
    (looksForChanges(node) ? lookForChanges(state, node, comparison) : undefined) ??
    (comparison.forJudge !== comparison.tree && hasOpenJudge(node) ? leaveReadLock(node) : undefined)
  );
}

function compare(state: State, node: StageState): Action | undefined {
  const { path: stage, directory, attempt } = node;
  const { tree } = directory;
  const { mode, paths } = node.stage.guard;
  const criteria = guardedCriteria(node);
  const failsFirst = criteria.some((each) => each.failsFirst);
  const judged = gateOf(node).some(({ evidence }) => deciderOf(evidence.kind) === 'agent');
  if (!tree || !(failsFirst || judged || (mode !== 'off' && criteria.length > 0))) return undefined;

  const { earlier, own } = unacceptedWork(node);
  const base = node.base ?? attempt?.base ?? tree;
  const start = failsFirst && base !== tree ? base : null;
  const starting = state.progress.startingTests.get(node.identity);
  if (earlier.length + own.length === 0 && !start && !starting && !attempt?.guard.ruling) return undefined;
  const commands = checkActs(state, node, criteria).map(
    ({ job: { command, env, cwd }, criteria: served }) => ({
      criteria: served.map(({ id }) => id),
      invocation: { command, env, cwd },
    }),
  );
  // Tests that ran before an edit do not show what it removed.
  const edited = attempt?.treeAfterChecks === tree ? editsSinceListing(state.progress, node) : [];
  return { type: 'compare', stage, request: { tree, earlier, own, paths, commands }, start, edited };
}

/** The other half of `fails-first`: a test that the work wrote must fail without the work's code. */
function checkStartingCode(state: State, node: StageState, comparison: Comparison): Action | undefined {
  const { startingCode, runTests } = comparison;
  if (!startingCode) return undefined;
  const criteria = guardedCriteria(node).filter((criterion) => {
    if (!criterion.failsFirst) return false;
    if (criterion.evidence.kind === 'tests')
      return matchedTests(state.progress, node, criterion).added.length > 0;
    return runTests.includes(criterion.id);
  });
  const unchanged = startingCode === comparison.tree;
  const vacuous = criteria.find(
    (each) => unchanged || resultOn(node, startingCode, each)?.verdict === 'passed',
  );
  return vacuous
    ? giveVerdict(node, vacuous.id, 'failed', PROVES_NOTHING)
    : secondCheck(state, node, startingCode, criteria, 'On the code that the stage began with');
}

function lookForChanges(state: State, node: StageState, comparison: Comparison): Action | undefined {
  const { path: stage } = node;
  const { ruling } = attemptOf(node).guard;
  const { tree, putBack, withoutNewTests, changes } = comparison;
  if (ruling?.verdict === 'passed') return undefined;
  if (ruling?.verdict === 'error')
    return failAttempt(node, {
      kind: 'error',
      message: `The guard's judge gave no verdict: ${ruling.message}`,
    });
  if (ruling?.by) return refuse(node, comparison, refusalOfChecks(comparison, ruling.output, ruling));

  const criteria = putBack === tree ? [] : guardedCriteria(node);
  const failing = criteria.filter((each) => failsOn(state.progress, node, putBack, each));
  const [next] = [
    secondCheck(state, node, putBack, criteria, 'With the accepted checks'),
    ...withoutNewTests.map((each) => secondCheck(state, node, each, failing, 'With no new test')),
  ].filter((action) => action !== undefined);
  if (next) return next;

  const failures = failuresWithoutChange(state.progress, node, comparison);
  if (failures.length === 0) return undefined;
  const checks = { from: putBack, to: tree, changes, failures };
  const { mode, judge } = node.stage.guard;
  if (mode === 'ask') {
    const request = { kind: 'checks', message: questionOnChecks(comparison), checks } as const;
    return record({ type: 'request-opened', stage, request });
  }
  if (!judge || ruling)
    return refuse(node, comparison, refusalOfChecks(comparison, describeFailures(failures), ruling));
  return (comparison.forJudge !== tree && leaveReadLock(node)) || guardJudgeAct(state, node, judge, checks);
}

function refuse(node: StageState, { tree, putBack }: Comparison, failure: Failure): Action {
  return (
    (putBack !== tree && leaveReadLock(node)) ||
    record({ type: 'checks-refused', stage: node.path, failure, restore: putBack })
  );
}

/** Checks those of the criteria that have no result on that tree yet. */
function secondCheck(
  state: State,
  node: StageState,
  tree: string,
  criteria: Criterion[],
  heading: string,
): Action | undefined {
  const checks = checkActs(
    state,
    node,
    criteria.filter((each) => !resultOn(node, tree, each)),
  ).map((check) => underHeading(check, heading));
  if (checks.length === 0) return undefined;
  return leaveReadLock(node) ?? { type: 'second-check', stage: node.path, tree, checks };
}

/** One act for each command. They have all passed, so each can be filled in. */
function checkActs(state: State, node: StageState, criteria: Criterion[]): ActOf<'check'>[] {
  const acts: ActOf<'check'>[] = [];
  const served = new Set<string>();
  for (const criterion of criteria) {
    const act = served.has(criterion.id) ? undefined : checkAct(state, node, criterion, criteria, false);
    if (act?.type !== 'check') continue;
    acts.push(act);
    for (const { id } of act.criteria) served.add(id);
  }
  return acts;
}

/** Files must not be swapped under other readers. */
function leaveReadLock(node: StageState): Action | undefined {
  return node.directory.holders.get(node) === 'read'
    ? record({ type: 'place-left', stage: node.path })
    : undefined;
}

function hasOpenJudge(node: StageState): boolean {
  const { verdicts } = attemptOf(node);
  return gateOf(node).some(({ id, evidence }) => deciderOf(evidence.kind) === 'agent' && !verdicts.has(id));
}
