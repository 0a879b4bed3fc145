// Checks again what stages have proven: where the files are, or in a fresh worktree. It leaves the files as they were.

import type { ActOf, RecheckStep } from '../../core/actions';
import { overCost } from '../../core/budget';
import { underHeading } from '../../core/decide/command-checks';
import { restoreAct } from '../../core/decide/restores';
import type { Finding, Limit, Tree } from '../../core/event-fields';
import { nextTry } from '../../core/limits';
import { stageAt } from '../../core/state';
import type { Checked, Done, Runner } from '../../runner/runner';
import { changedPaths, recordLiveEdits } from '../files/edits';
import { aboutRecheck } from '../progress-events';
import { type ActContext, runnerOf } from './act-context';
import { guardFindings, type UnguardedChanges, unguardedChanges } from './recheck-guard';
import { putFiles, restore } from './restore';
import { nextSecond } from './swap';
import { recordUsage } from './usage';

type Recheck = ActOf<'recheck'> & { changedChecks: UnguardedChanges | undefined };

/** Where the steps run. */
interface StepFiles {
  runner: Runner;
  /** What each step starts from, which `putBack` sees to. */
  tree: Tree;
  putBack(after: Tree): Promise<void>;
  swapIn(tree: string): Promise<void>;
}

type StepResult = Done<Checked['findings']> & { limit?: Limit };

const FLAKY = {
  kind: 'flaky',
  message: 'The same check failed on the same files before the run was resumed.',
} as const;

export async function recheck(planned: ActOf<'recheck'>, context: ActContext): Promise<void> {
  const { recorder, world } = context;
  const { stage, tree, clean } = planned;
  const directory =
    stage === null ? recorder.state.progress.workspace : stageAt(recorder.state.progress, stage).directory;
  const runner = runnerOf(world, directory);
  recorder.record({ type: 'recheck-started', stage, tree, clean });
  recorder.flush();
  // It was started alone. Stages in other directories may now go on.
  queueMicrotask(context.wake);
  const act = { ...planned, changedChecks: await unguardedChanges(planned, runner) };
  let changed: string[] = [];
  if (clean && tree) {
    await inFreshWorktree(act, tree, context);
    // Nothing ran here, so any change is a person's, and is yet to be checked.
    changed = await restorable(runner, tree, (await runner.files?.snapshot()) ?? null);
  } else {
    await inPlace(act, runner, context);
  }
  recorder.record({ type: 'recheck-finished', stage, tree, ...(changed.length > 0 && { changed: true }) });
}

/** For the run's end, when a person may have edited the files since the last stage saved them. */
export async function saveWorkspace(_act: ActOf<'save-workspace'>, context: ActContext): Promise<void> {
  const { recorder, world } = context;
  const tree = (await world.workspace.files?.snapshot()) ?? null;
  await recordLiveEdits(context, recorder.state.progress.workspace, tree);
  recorder.record({ type: 'workspace-saved', stage: null, tree });
}

async function inPlace(act: Recheck, runner: Runner, context: ActContext): Promise<void> {
  const { recorder } = context;
  const { stage, tree } = act;
  const node = stage === null ? null : stageAt(recorder.state.progress, stage);
  const started = { type: 'recheck-started', stage, tree, clean: false } as const;
  let swapped: string | undefined;
  await eachStep(act, context, {
    runner,
    tree,
    async putBack(after) {
      if (!tree || (await restorable(runner, tree, after)).length === 0) return;
      const cause = swapped ? 'swap' : 'recheck';
      await restore(restoreAct(node, { cause, tree }), { recorder, directory: runner, expected: swapped });
      if (swapped) await runner.files?.sync(await changedPaths(runner.files, swapped, tree));
      swapped = undefined;
      // The end of that restore has cleared the one that a kill would need.
      recorder.record(started);
    },
    async swapIn(other) {
      const where = { recorder, directory: runner, expected: tree ?? undefined };
      swapped = await putFiles(restoreAct(node, { cause: 'swap', tree: other }), where, {
        ...started,
        swapped: true,
      });
    },
  });
}

async function inFreshWorktree(act: Recheck, tree: string, context: ActContext): Promise<void> {
  const { recorder, world, signal } = context;
  const failure = await world.worktrees.withClean(recorder.state.length - 1, tree, signal, async (runner) => {
    const { files } = runner;
    const origin = (await files?.snapshot()) ?? null;
    const put = async (from: Tree, to: Tree): Promise<void> => {
      if (files && from && to && from !== to)
        await files.restore((await files.prepareRestore(from, to)).rescue, to);
    };
    await eachStep(act, context, {
      runner,
      tree: origin,
      putBack: (after) => put(after, origin),
      async swapIn(other) {
        if (!files || !origin) return;
        // What set-up wrote stays.
        const paths = new Set(await changedPaths(files, tree, other));
        await put(origin, await files.withPathsFrom(origin, other, (path) => paths.has(path)));
      },
    });
  });
  if (failure === undefined) return;
  const [message, ...output] = failure.split('\n');
  for (const step of act.steps) {
    const finding = { verdict: 'error', message, output: output.join('\n') } as const;
    recordFindings(
      act,
      step,
      step.criteria.map(({ name }) => [name, finding]),
      context,
    );
  }
}

/** A pause or a halt leaves the rest for a resume. */
async function eachStep(act: Recheck, context: ActContext, where: StepFiles): Promise<void> {
  const { runner, tree, putBack } = where;
  const { recorder, signal } = context;
  const { state } = recorder;
  for (const step of act.steps) {
    if (signal.aborted || state.pausing || (step.act.type === 'judge' && overCost(state))) return;
    for (const event of aboutRecheck(state, act, step)) recorder.tell(event);
    recorder.flush();
    const done = await check(step, runner, tree, context);
    const changes = step.act.type === 'check' ? act.changedChecks : undefined;
    const limited = done && reachedLimit(act, step, done, context);
    if (done && !changes && !limited) recordFindings(act, step, done.result, context);
    await putBack(done ? done.tree : ((await runner.files?.snapshot()) ?? null));
    // The steps that are left were planned for the same judges.
    if (limited) return;
    if (!done || !changes) continue;
    const guarded = await guardFindings(done.result, changes, (other) =>
      checkWith(other, step, changes, where, context),
    );
    if (guarded) recordFindings(act, step, guarded, context);
  }
}

async function checkWith(
  other: string,
  { act }: RecheckStep,
  { comparison }: UnguardedChanges,
  { runner, putBack, swapIn }: StepFiles,
  context: ActContext,
): Promise<Checked['findings'] | undefined> {
  const { files } = runner;
  if (!files || act.type !== 'check') return undefined;
  const paths = await changedPaths(files, comparison.tree, other);
  await nextSecond(files, paths, context);
  await swapIn(other);
  const checker = context.world.workers?.forRecheck(act.stage) ?? runner;
  const done = await checker.check(underHeading(act, 'With the accepted checks'), {
    tree: other,
    signal: context.signal,
  });
  await nextSecond(files, paths, context);
  await putBack(done?.tree ?? (await files.snapshot()));
  return done?.result.findings;
}

/** Records a judge's limit in place of its findings, and says whether it met one. */
function reachedLimit(
  { stage }: Recheck,
  { act, waitMs = 0 }: RecheckStep,
  { result, limit }: StepResult,
  { recorder }: ActContext,
): boolean {
  const message = result[0]?.[1].message;
  if (!limit || !message || act.type !== 'judge') return false;
  const reached = nextTry(
    recorder.state.progress.rechecks.limits,
    { name: act.agent.name, waitMs },
    { message, limit },
    recorder.now(),
  );
  recorder.record({ type: 'recheck-limited', stage, log: act.stage, ...reached });
  return true;
}

async function check(
  { act }: RecheckStep,
  here: Runner,
  tree: Tree,
  { recorder, world, signal }: ActContext,
): Promise<StepResult | undefined> {
  const runner = world.workers?.forRecheck(act.stage) ?? here;
  if (act.type === 'check') {
    const done = await runner.check(act, { tree, signal });
    return done && { result: done.result.findings, tree: done.tree };
  }
  const { result, tree: after } = await runner.judge(act, { tree, signal });
  recordUsage(recorder, { stage: act.stage, usage: { cost: result.cost, tokens: result.tokens } });
  return result.findings && { result: result.findings, tree: after, limit: result.limit };
}

function recordFindings(
  { stage, tree, files, clean }: Recheck,
  step: RecheckStep,
  found: Checked['findings'],
  { recorder }: ActContext,
): void {
  const byName = new Map(found);
  const findings = step.criteria.map(({ name, key, failedBefore }): Finding & { key: string } => {
    const finding = byName.get(name);
    if (!finding) throw new Error(`The check gave no verdict on criterion ${name}`);
    const cautions = [...(finding.cautions ?? []), ...(failedBefore ? [FLAKY] : [])];
    return {
      key,
      ...finding,
      ...(finding.verdict === 'passed' && cautions.length > 0 && { cautions }),
      tree,
    };
  });
  recorder.record({ type: 'recheck-judged', stage, files, clean, log: step.act.stage, findings });
  for (const event of aboutRecheck(recorder.state, { stage, clean }, step, findings)) recorder.tell(event);
}

/** The paths that differ, less those that describe the present, such as what a hook's server writes. */
async function restorable({ files, excludedFromRestore }: Runner, from: string, to: Tree): Promise<string[]> {
  if (!files || !to || from === to) return [];
  return (await changedPaths(files, from, to)).filter((path) => !excludedFromRestore.has(path));
}
