// The worktrees of a run that has workers: those of stages with `runs-on` are there, and the others here.

import { listSome } from '../../../compiler/reporting/wording';
import type { ActOf } from '../../core/actions';
import type { Failure, Tree } from '../../core/event-fields';
import type { StageEvent } from '../../core/events';
import { ancestorsOf, worktreeOf } from '../../core/stage-queries';
import type { StageState } from '../../core/stage-state';
import { stageAt } from '../../core/state';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import type { Remote } from '../../git/remote/remote';
import type { Runner, Worktrees } from '../../runner/runner';
import { TemporalClient } from '../../runner/temporal/client';
import type { Workers } from '../acts/act-context';
import type { Recorder } from '../recorder';
import { removeWorkRefs } from '../sharing/remove-work-refs';
import { KEEPS_LOSING, MOST_LOSSES, RemoteRunner, rechecker } from './remote-runner';
import { type Pool, RemoteWorktree } from './remote-worktree';
import { closeSession, type Session } from './session';
import { WorkRefs } from './work-refs';

interface Equipment {
  local: Worktrees;
  remote: Remote;
  store: Checkpoints;
  inRepository: boolean;
}

/** Every push is told of each ref, so those of sessions that are over go once there are this many. */
const TIDY_AFTER = 16;
const LOOK_MS = 250;
const CLOSING_MS = 5000;

export class WorkerWorktrees implements Worktrees, Workers {
  private readonly runners = new Map<number, RemoteRunner>();
  private readonly local: Worktrees;
  private readonly pool: Pool;
  private readonly pausing = new AbortController();
  private readonly ending = new AbortController();
  private readonly looking: NodeJS.Timeout;
  private readonly background = new Set<Promise<unknown>>();
  private over = new Set<string>();

  private constructor(
    private readonly recorder: Recorder,
    temporal: TemporalClient,
    { local, remote, store, inRepository }: Equipment,
  ) {
    const { id: run } = recorder.state;
    const refs = new WorkRefs(remote, run, (message) => recorder.notice('warning', message));
    const close = (session: Session): void => this.endSession(session);
    this.local = local;
    this.pool = { run, temporal, refs, recorder, store, inRepository, pausing: this.pausing.signal, close };
    this.looking = setInterval(() => recorder.state.pausing && this.pausing.abort(), LOOK_MS).unref();
  }

  static async open(recorder: Recorder, equipment: Equipment): Promise<WorkerWorktrees> {
    const nested = recorder.state.coverage?.nested ?? [];
    if (nested.length > 0)
      recorder.notice(
        'warning',
        `Workers do not get ${listSome(nested)}, which checkpoints leave out. Have "isolation.setup" fetch what stages need of it.`,
      );
    const temporal = await TemporalClient.open((level, message) => recorder.notice(level, message));
    return new WorkerWorktrees(recorder, temporal, equipment);
  }

  async reopen(id: number): Promise<boolean> {
    const node = [...this.recorder.state.progress.running].find((each) => worktreeOf(each)?.id === id);
    const { from, worker } = (node && worktreeOf(node)) ?? {};
    // One that was begun on this machine goes on here.
    if (!worker && (await this.local.reopen(id))) return true;
    if (!node?.stage.runsOn || !from || !node.directory.tree) return false;
    this.add(node, id, from, node.directory.tree);
    return true;
  }

  async build(act: ActOf<'isolate'>, signal: AbortSignal): Promise<'built' | Failure | undefined> {
    const { state } = this.recorder;
    const node = stageAt(state.progress, act.stage);
    if (!node.stage.runsOn) return this.local.build(act, signal);
    const { worktree } = this.add(node, act.worktree, act.from, act.from);
    for (let losses = 0; losses < MOST_LOSSES; losses++) {
      // Only set-up can make its first files differ from those that it is given.
      const outcome = await (state.plan.isolation.setup
        ? worktree.perform(null, { name: 'set-up', signal })
        : worktree.claimAhead(signal));
      if (outcome !== 'stopped' && !('lost' in outcome))
        return 'failed' in outcome ? { kind: 'error', message: outcome.failed } : 'built';
      if (signal.aborted || state.pausing) return undefined;
      worktree.release();
    }
    return { kind: 'error', message: KEEPS_LOSING };
  }

  runner(id: number): Runner {
    return this.runners.get(id) ?? this.local.runner(id);
  }

  withClean(...given: Parameters<Worktrees['withClean']>): Promise<string | undefined> {
    return this.local.withClean(...given);
  }

  markReady(act: ActOf<'isolate'>): Promise<void> {
    return this.local.markReady(act);
  }

  afterWork(id: number | null): void {
    this.local.afterWork(id);
  }

  async whyNotMerged(node: StageState, tree?: Tree): Promise<string | undefined> {
    const runner = this.runnerOf(node);
    if (!runner) return this.local.whyNotMerged(node, tree);
    // Its gate has passed, so the worker is free while the merge is made.
    if (tree === undefined) runner.worktree.release();
    return runner.worktree.unmerged;
  }

  prepareCarry(node: StageState): Promise<() => void> {
    return this.local.prepareCarry(node);
  }

  has(stage: string): boolean {
    return this.runnerOf(stageAt(this.recorder.state.progress, stage)) !== undefined;
  }

  afterAct(stage: string | null): void {
    const { recorder } = this;
    const node = recorder.state.progress.byPath.get(stage ?? '');
    const interruptions = node && this.runnerOf(node)?.interruptions;
    const interruption = stage !== null && interruptions?.get(stage);
    if (!interruption) return;
    interruptions?.delete(stage);
    if (interruption === 'stopped') {
      recorder.record({ type: 'attempt-resumed', stage });
      return;
    }
    recorder.record({ type: 'worker-lost', stage, session: interruption.lost, restart: true });
    recorder.notice(
      'warning',
      `Stage ${stage} has lost its worker ${interruption.worker}. Its attempt starts again.`,
    );
  }

  forRecheck(stage: string): Pick<Runner, 'check' | 'judge'> | undefined {
    const node = stageAt(this.recorder.state.progress, stage);
    const queue = [node, ...ancestorsOf(node)].find((each) => each.stage.runsOn)?.stage.runsOn;
    return queue ? rechecker(this.pool, queue) : undefined;
  }

  /** Frees the workers of the worktrees that no running stage has. */
  sweep(): void {
    const used = new Set([...this.recorder.state.progress.running].map((node) => worktreeOf(node)?.id));
    for (const [id, { worktree }] of this.runners) {
      if (used.has(id)) continue;
      worktree.release();
      this.runners.delete(id);
    }
  }

  /** For a run that comes to rest. The remote is left with only what unfinished stages need. */
  async tidy(): Promise<void> {
    this.sweep();
    await this.settle();
    const kept = [...this.recorder.state.progress.running].flatMap(
      (node) => worktreeOf(node)?.worker?.session ?? [],
    );
    // What cannot be removed now goes at the next rest, or after a passed run's last push.
    await this.removeRefs((name) => kept.length === 0 || ![...kept, 'files'].includes(name)).catch(() => {});
  }

  async close(): Promise<void> {
    clearInterval(this.looking);
    await this.settle();
    await this.pool.temporal.close();
  }

  private async settle(): Promise<void> {
    const giveUp = setTimeout(() => this.ending.abort(), this.pool.temporal.reachable ? CLOSING_MS : 0);
    await Promise.all(this.background);
    clearTimeout(giveUp);
  }

  private add(node: StageState, id: number, from: string, tree: string): RemoteRunner {
    const { recorder } = this;
    // A stage whose merge has failed gets another worktree, and may need the very worker that has its last.
    this.sweep();
    const record = (event: StageEvent): void => {
      recorder.record(event);
      recorder.flush();
    };
    const placement = { stage: node.path, queue: node.stage.runsOn ?? '', from, record };
    const runner = new RemoteRunner(new RemoteWorktree(this.pool, placement, tree, worktreeOf(node)?.worker));
    this.runners.set(id, runner);
    return runner;
  }

  private runnerOf({ directory }: StageState): RemoteRunner | undefined {
    return this.runners.get(directory.worktree?.id ?? -1);
  }

  private endSession(session: Session): void {
    this.inBackground(closeSession(this.pool, session.id, session.worker, this.ending.signal));
    const over = this.over.add(session.id);
    if (over.size < TIDY_AFTER) return;
    this.over = new Set();
    this.inBackground(this.removeRefs((name) => over.has(name)));
  }

  private removeRefs(isOver: (session: string) => boolean): Promise<void> {
    return removeWorkRefs(this.pool.refs.remote, this.pool.run, isOver);
  }

  /** For tidying, whose failure the next act meets too. */
  private inBackground(task: Promise<unknown>): void {
    const settled = task.catch(() => {}).finally(() => this.background.delete(settled));
    this.background.add(settled);
  }
}
