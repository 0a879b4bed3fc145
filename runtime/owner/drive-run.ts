// One process's time as a run's owner: its hooks, its mailbox and its loop, until the run comes to rest.

import type { Json } from '../../compiler/plan';
import { walkStages } from '../../compiler/stage-walk';
import { timeLeftMs } from '../core/budget';
import { restoreAct } from '../core/decide/restores';
import type { EventOf } from '../core/events';
import { fixKeys } from '../core/render/idempotency-key';
import { openRequests } from '../core/state';
import { PawlError, problem } from '../errors';
import { notingSetUp } from '../git/worktrees/uncovered-work';
import { isPrepared, markPrepared } from '../git/worktrees/worktrees';
import type { Observer, RunEvent } from '../progress';
import { summarize } from '../reading/summarize';
import { IsolatedWorktrees } from '../runner/isolated-worktrees';
import { type LocalRunner, withLocalRunner } from '../runner/local-runner';
import { syncUncovered } from '../runner/sync-worktree';
import { maskLateOutputs } from '../runner/work/outputs';
import { viewOf } from '../runner/worktree-notes';
import type { RunStatus, RunSummary } from '../summary';
import { after, sleep } from '../system/timers';
import { noteLargeFiles } from './acts/file-notes';
import { restore } from './acts/restore';
import { Family } from './family';
import { warnOfDiscardedEdits } from './files/discarded-edits';
import { warnOfStandingTicks } from './files/false-ticks';
import { noteHookWrites } from './files/hook-writes';
import { watchHead } from './files/shown-files';
import { syncWorkspace } from './files/sync-files';
import { Hooks, hasPendingStopHook } from './hooks';
import { answerMessage, type Message } from './mailbox/messages';
import { serve } from './mailbox/serve';
import { Owner } from './owner';
import { announceResumed } from './progress-events';
import type { Recorder } from './recorder';
import { GitWatch, warnOfGitUse } from './repository/git-watch';
import { openBranch } from './repository/run-branch';
import { neededHere, openWorkers } from './workers/open-workers';
import type { LockedWorkspace } from './workspace-lock';
import { withRunWorkspace } from './workspace-lock';

export interface Sharing {
  /** A git remote's name or URL. A run that has been shared keeps to its remote without this. */
  remote?: string;
  /** Goes on with a run that was last seen running on another machine. */
  takeOver?: boolean;
}

export interface RunOptions extends Sharing {
  observer?: Observer;
  /** Aborting it cancels the run. */
  signal?: AbortSignal;
  /** Pauses the run once this stage has finished. */
  until?: string;
  /** How many stages may work at once. */
  jobs?: number;
  /** The caller will decide, or pause the run, when it hears of a request for permission. So the agent waits alive. */
  attended?: boolean;
  /** Called once nothing can refuse the run any more, and every reader sees it running. */
  onStarted?: (run: RunSummary) => void;
}

interface DriveOptions extends RunOptions {
  resumed: boolean;
  notices?: string[];
  warnings?: string[];
}

const CLOCK_CHECK_MS = 500;
const PUSHED_AFTER: RunEvent['type'][] = [
  'stage-finished',
  'attempt-failed',
  'checkpoint',
  'request-opened',
  'limit-awaited',
  'worker-changed',
];
const NEVER = new AbortController().signal;

/** Runs the `stop` hook that a killed owner never ran, for a run that is not being resumed. */
export async function runPendingStopHook(recorder: Recorder, status: RunStatus): Promise<void> {
  const { state, observer } = recorder;
  if (!hasPendingStopHook(state.dir)) return;
  await withRunWorkspace(recorder, (locked) =>
    withLocalRunner(state, locked, observer, ({ commands }) =>
      new Hooks({ ...state, sealer: commands.secrets }, commands).stop(status, NEVER),
    ),
  );
}

export function drive(
  recorder: Recorder,
  locked: LockedWorkspace,
  options: DriveOptions,
): Promise<RunSummary> {
  const { state, observer } = recorder;
  return withLocalRunner(state, locked, observer, async (runner) => {
    state.sealer = runner.commands.secrets;
    const missing = neededHere(state, runner.commands.secrets.missing);
    if (missing.length + state.missingSecrets.length > 0)
      recorder.record({ type: 'secrets-checked', missing });
    if ([...walkStages(state.plan.stages)].some(({ stage }) => stage.effect !== 'none'))
      for (const event of fixKeys(state)) recorder.record(event);
    if (options.jobs !== undefined) recorder.record({ type: 'jobs-set', jobs: options.jobs });
    if (options.until !== undefined) recorder.record({ type: 'until-set', until: options.until });
    observer({ type: 'run-started', run: summarize(state, 'running'), resumed: options.resumed });
    for (const message of options.notices ?? []) observer({ type: 'notice', level: 'info', message });
    for (const message of options.warnings ?? []) observer({ type: 'notice', level: 'warning', message });

    await recorder.share?.start(options.signal);
    const hooks = new Hooks(state, runner.commands);
    const rest = await runLoop(recorder, locked, runner, hooks, options).catch(async (error: unknown) => {
      // The run goes on elsewhere or is refused, so no resume here would run the hook.
      if (error instanceof PawlError && ['swap-lost', 'conflicting-decisions'].includes(error.code))
        await hooks.stop('interrupted', NEVER);
      throw error;
    });
    noteLargeFiles(recorder, runner.files);
    // A cancel is what led here, so only a later one may cut the hook short.
    const signal = options.signal && !options.signal.aborted ? options.signal : NEVER;
    const goesOn = state.plan.hooks.stop && state.progress.running.size > 0;
    const before = goesOn ? await runner.files?.snapshot() : undefined;
    const { status, reason } =
      typeof rest === 'string' ? ({ status: 'failed', reason: rest } as const) : rest;
    await hooks.stop(status, signal, status === 'failed' ? reason : '');
    if (before) await noteHookWrites(recorder, runner, before);
    await maskLateOutputs(state, runner.commands.secrets);
    if (typeof rest === 'string') throw problem('start-hook-failed', { cause: rest });
    await syncWorkspace(state, locked.files);
    recorder.record(rest);
    recorder.flush();
    return summarize(state, 'running');
  });
}

/** Gives the event that brings the run to rest, or why its `start` hook refused it. */
async function runLoop(
  recorder: Recorder,
  locked: LockedWorkspace,
  workspace: LocalRunner,
  hooks: Hooks,
  { signal, onStarted, attended }: RunOptions,
): Promise<EventOf<'run-rested'> | string> {
  const { state, observer } = recorder;
  const worktrees: IsolatedWorktrees = new IsolatedWorktrees(
    state,
    workspace.commands,
    locked,
    (commands, isolation, stop) => new Hooks(state, commands).setUp(stop, isolation),
    (event) => owner.accept(event),
  );
  const git = locked.repository && new GitWatch(state, locked.repository, (id) => worktrees.pathOf(id));
  const workers = await openWorkers(recorder, locked, worktrees);
  const world = {
    workspace,
    worktrees: workers ?? worktrees,
    workers,
    family: new Family(state),
    branch: openBranch(state, locked),
    git,
    sleep,
  };
  const owner = new Owner(recorder, world, { attended });
  const cancel = (): void => owner.halt('cancel');
  const alerts: Promise<void>[] = [];
  recorder.observer = (event) => {
    observer(event);
    if (PUSHED_AFTER.includes(event.type)) recorder.share?.pushSoon();
    if (event.type === 'request-opened') alerts.push(hooks.waiting(event.request, owner.halted));
    if (event.type === 'stage-finished') workers?.sweep();
    // The last sweep, which is awaited, meets any fault that lasts.
    if (event.type === 'stage-finished' && worktrees.anyOpen) worktrees.sweep().catch(() => {});
  };
  const { callers } = workspace.commands.shared;
  const answer = (message: Message): Promise<Json> =>
    answerMessage({ owner, world, callers, headMovedAfter: watchHead(state, locked.repository) }, message);
  const stopServing = serve<Message>(state.dir, answer);
  if (recorder.share) recorder.share.onFailure = (error) => owner.fail(error);
  const stopWatching = recorder.share?.watchDecisions((decision) => answer({ type: 'decide', decision }));
  // Without this, a kill after a jump would be charged for it.
  const watchingClock = setInterval(() => owner.noteJump(), CLOCK_CHECK_MS).unref();
  recorder.noteJump();
  const left = timeLeftMs(state, recorder.now());
  const disarm = left === null ? undefined : watchBudget(owner, left);
  signal?.addEventListener('abort', cancel);
  try {
    if (signal?.aborted) cancel();
    if (left !== null && left <= 0) owner.halt('budget');
    const refusal = await prepareRun(recorder, locked, workspace, hooks, owner.halted);
    if (refusal) return refusal;
    worktrees.afterWork(null);
    // The last owner may have died before it had told anyone.
    for (const request of openRequests(state)) alerts.push(hooks.waiting(request, owner.halted));
    if (onStarted && !state.halt) {
      recorder.flush();
      onStarted(summarize(state, 'running'));
    }
    for (const event of announceResumed(state)) recorder.tell(event);
    recorder.share?.pushSoon();
    const rest = await owner.drive();
    await warnOfGitUse(recorder, locked.repository);
    await warnOfDiscardedEdits(recorder, locked);
    await warnOfStandingTicks(recorder, locked.files);
    worktrees.afterWork(null);
    await worktrees.close();
    worktrees.sync();
    await workers?.tidy();
    return rest;
  } finally {
    disarm?.();
    clearInterval(watchingClock);
    await Promise.all([stopServing(), stopWatching?.(), Promise.allSettled(alerts), workers?.close()]);
    signal?.removeEventListener('abort', cancel);
  }
}

/** Halts the run when its time is up. That comes later by any time that it has spent waiting out limits. */
function watchBudget(owner: Owner, firstMs: number): () => void {
  const look = (): void => {
    const left = timeLeftMs(owner.recorder.state, owner.recorder.now()) ?? 0;
    if (left > 0) disarm = after(left, look);
    else owner.halt('budget');
  };
  let disarm = after(Math.max(0, firstMs), look);
  return () => disarm();
}

/** Sets up a new worktree, and runs the `start` hook. Gives why the run cannot go on, if it cannot. */
async function prepareRun(
  recorder: Recorder,
  locked: LockedWorkspace,
  workspace: LocalRunner,
  hooks: Hooks,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { dir, location, plan, progress } = recorder.state;
  const { files } = locked;
  const fresh = location.worktree && !isPrepared(location.worktree) ? location.worktree : undefined;
  if (fresh && progress.restore)
    await restore(restoreAct(null, progress.restore), { recorder, directory: locked, quiet: true });

  const commands = plan.hooks.start || (fresh && plan.isolation.setup) || hasPendingStopHook(dir);
  const before = commands ? await files?.snapshot() : undefined;
  const setUp = (): Promise<string | undefined> => hooks.setUp(signal);
  let refusal =
    fresh &&
    (await (plan.isolation.setup
      ? notingSetUp(viewOf(recorder.state, fresh.path, fresh.root), setUp)
      : setUp()));
  if (fresh && !refusal && !signal.aborted) {
    syncUncovered(recorder.state, fresh.path);
    markPrepared({ path: fresh.path, owner: dir });
  }
  await hooks.stop('interrupted', signal);
  if (!refusal && !signal.aborted) refusal = await hooks.start(signal);
  if (before) await noteHookWrites(recorder, workspace, before);
  return refusal;
}
