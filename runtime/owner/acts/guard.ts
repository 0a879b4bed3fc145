// The guard's acts: listing tests, comparing checks, and checking or judging with other files in place.

import { kindOf } from '../../checks/classify';
import { compareChecks } from '../../checks/compare';
import type { ActOf } from '../../core/actions';
import { restoreAct } from '../../core/decide/restores';
import type { SecondResult } from '../../core/event-fields';
import { same } from '../../core/plan-diff';
import type { State } from '../../core/state';
import { knownTests } from '../../core/test-lists';
import { protectedBy } from '../../git/plumbing/globs';
import type { Checked, Done } from '../../runner/runner';
import { type ActContext, targetOf } from './act-context';
import { askJudge } from './check';
import { restore } from './restore';
import { recordHead } from './snapshot';
import { withFilesOf } from './swap';

/** The listings that are under way, so that instances which start from the same files share one. */
const listings = new WeakMap<State, Map<string, Promise<Done<Checked> | undefined>>>();

export async function listTests(act: ActOf<'list-tests'>, context: ActContext): Promise<void> {
  const { recorder } = context;
  const { stage, check } = act;
  const { node, runner, start } = targetOf(act, context);
  const { tree } = start;
  const key = check.listAs ?? '';
  const running = listings.get(recorder.state) ?? new Map();
  listings.set(recorder.state, running);
  const id = `${key} ${tree ?? stage}`;
  const shared = running.get(id);
  const known = knownTests(recorder.state.progress, key, tree);
  const listed = {
    type: 'tests-listed',
    stage,
    criterion: check.criteria[0]?.id ?? '',
    key,
    tree,
    first: true,
  } as const;
  const edited = includesCheck(act.edited, node.stage.guard.paths) || undefined;
  if (known !== undefined) return recorder.record({ ...listed, after: tree, tests: known, edited });
  if (!shared) running.set(id, runner.check(check, start));
  const done: Done<Checked> | undefined = await running.get(id).finally(() => running.delete(id));
  if (!done) return;
  await recordHead(context, stage, node.directory);
  recorder.record({ ...listed, after: shared ? tree : done.tree, tests: done.result.tests ?? null, edited });
}

function includesCheck(paths: string[], globs: string[]): boolean {
  return paths.some((path) => kindOf(path) ?? protectedBy(globs)(path));
}

export async function compare(act: ActOf<'compare'>, context: ActContext): Promise<void> {
  const { stage, request, start } = act;
  const { files, excludedFromRestore } = targetOf(act, context).runner;
  if (!files) throw new Error('The guard needs file checkpoints');
  const leftAlone = (path: string): boolean => excludedFromRestore.has(path);
  const comparison = await compareChecks(files, request, leftAlone);
  if (start) {
    // `fails-first` is about all of the stage's work, also what has been accepted.
    const whole = { from: start, to: request.tree };
    if (!same(request.own, [whole]))
      comparison.startingCode = (
        await compareChecks(files, { ...request, earlier: [], own: [whole] }, leftAlone)
      ).startingCode;
    // An exit code names no tests, so only a new file shows that one did not exist.
    const changes = await files.changes(whole.from, whole.to);
    if (!changes.some(({ path, kind }) => kind === 'added' && kindOf(path) === 'test'))
      comparison.runTests = [];
  }
  const edited = includesCheck(act.edited, request.paths);
  context.recorder.record({ type: 'checks-compared', stage, comparison, ...(edited && { edited }) });
}

export async function secondCheck(act: ActOf<'second-check'>, context: ActContext): Promise<void> {
  const { stage, tree, checks } = act;
  const { node, runner, start } = targetOf(act, context);
  const checkAll = async (): Promise<Done<Checked>[] | undefined> => {
    const all: Done<Checked>[] = [];
    for (const check of checks) {
      const done = await runner.check(check, { ...start, tree });
      if (!done) return undefined;
      all.push(done);
    }
    return all;
  };
  const done = await withFilesOf(tree, node, context, checkAll, (all) => all?.at(-1)?.tree);
  const results = done?.flatMap(({ result }) => resultsOf(result));
  if (results) context.recorder.record({ type: 'second-check-finished', stage, tree, results });
}

function resultsOf({ findings, unmatched, tests }: Checked): SecondResult[] {
  return findings.map(([criterion, { verdict, message, output }], index) => ({
    criterion,
    verdict,
    message,
    output,
    ...(unmatched?.includes(criterion) && { unmatched: true }),
    ...(index === 0 && { tests }),
  }));
}

export async function judgeChecks(
  { stage, judge }: ActOf<'judge-checks'>,
  context: ActContext,
): Promise<void> {
  const { recorder } = context;
  const { node, runner, start } = targetOf(judge, context);
  const { findings, after } = await askJudge(judge, context);
  // No verdict on a criterion follows, which is what has a judge's changes undone.
  if (start.tree && after !== start.tree)
    await restore(restoreAct(node, { cause: 'judge', tree: start.tree }), { recorder, directory: runner });
  for (const [, ruling] of findings ?? []) recorder.record({ type: 'checks-judged', stage, ruling });
}
