// A worktree on a worker, as its owner sees it: a tree, and a session that is claimed when an act needs one.

import { randomUUID } from 'node:crypto';
import type { Json } from '../../../compiler/plan';
import type { StageEvent } from '../../core/events';
import type { WorkerState } from '../../core/stage-state';
import { PawlError } from '../../errors';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import type { Judgement } from '../../runner/runner';
import {
  type Failed,
  jobOf,
  type OwnerCall,
  type Report,
  type WorkerAct,
} from '../../runner/temporal/protocol';
import { TaskQueue } from '../../system/queue';
import { after } from '../../system/timers';
import type { Recorder } from '../recorder';
import { AttemptFiles } from './attempt-files';
import { foldersNamedBy, makeOrder, withOwnPaths, withoutOwnPaths } from './order';
import { SentTrees } from './sent-trees';
import { claim, type Link, Session } from './session';
import { WorktreeTree } from './tree-files';

export interface Pool extends Link {
  recorder: Recorder;
  /** The workspace's checkpoints, for all that needs only trees. */
  store: Checkpoints;
  inRepository: boolean;
  /** Aborted once the run is pausing. */
  pausing: AbortSignal;
  close(session: Session): void;
}

export interface Placement {
  stage: string;
  queue: string;
  /** The files that set-up is given. */
  from: string;
  /** Left out for a worktree that the journal does not know. */
  record?(event: StageEvent): void;
}

export interface Sending {
  name: string;
  signal: AbortSignal;
  /** Whether the worker's files stay as they are. */
  keep?: boolean;
  answer?(call: OwnerCall, id: string): Promise<Json | undefined>;
}

/** An act is `stopped` if it ended early, and its worker is still there. */
export type Outcome = NonNullable<Report['outcome']> | 'stopped' | { lost: string; worker: string };

const SAY_WAITING_MS = 5000;
const FAILS_THE_ACT = /^(remote-|parcel-missing$|cannot-send$)/;

export class RemoteWorktree {
  readonly tree: WorktreeTree;
  /** Why the files of its latest work cannot be merged. */
  unmerged: string | undefined;
  private session: Session | undefined;
  private awaited: WorkerState | undefined;
  private readonly trees: SentTrees;
  private readonly claims = new TaskQueue();

  /** `known` is what the journal says of its worker. */
  constructor(
    readonly pool: Pool,
    readonly placement: Placement,
    tree: string,
    known?: WorkerState | null,
  ) {
    this.tree = new WorktreeTree(tree, pool.store);
    this.trees = new SentTrees(pool, placement.from, known?.withheld);
    if (known?.assigned) this.session = new Session(pool, known.session, known.assigned, true);
    else this.awaited = known ?? undefined;
  }

  /** A null act only has the worktree made ready. */
  perform(act: WorkerAct | null, sending: Sending): Promise<Outcome> {
    const startsWork = !act || act.type === 'work' || act.type === 'prompt';
    return this.withSession(sending.signal, startsWork, (session) => this.send(session, act, sending));
  }

  /** Waits for a worker, and sends it nothing yet. */
  claimAhead(signal: AbortSignal): Promise<Outcome> {
    return this.withSession(signal, true, async () => ({ result: null }));
  }

  /** With `pausable`, a pause ends the wait for a worker. */
  private async withSession(
    signal: AbortSignal,
    pausable: boolean,
    use: (session: Session) => Promise<Outcome>,
  ): Promise<Outcome> {
    const waiting = pausable ? AbortSignal.any([signal, this.pool.pausing]) : signal;
    try {
      const session = await this.claims.run(() => this.session ?? this.claim(waiting));
      return session instanceof Session ? await use(session) : session;
    } catch (error) {
      if ([signal, waiting].some(({ aborted, reason }) => aborted && error === reason)) return 'stopped';
      if (error instanceof PawlError && FAILS_THE_ACT.test(error.code)) return { failed: error.message };
      throw error;
    }
  }

  release(): void {
    if (this.session) this.pool.close(this.session);
    this.session = undefined;
  }

  private async claim(signal: AbortSignal): Promise<Session | Failed> {
    const { pool } = this;
    const { stage, queue, record } = this.placement;
    const { start, from } = await this.trees.first(signal);
    if (!this.awaited) {
      const wanted = { session: randomUUID(), queue, withheld: await this.trees.withheld() };
      this.awaited = { ...wanted, assigned: null };
      record?.({ type: 'worker-awaited', stage, ...wanted });
    }
    const { awaited } = this;
    // First, so that no worker is kept waiting for the files.
    await pool.refs.share([start, from], signal);
    const disarm = after(SAY_WAITING_MS, () =>
      pool.recorder.noticeOnce(
        'info',
        `Stages wait for a free worker of the queue ${queue}. "pawl worker --queue ${queue}" starts one.`,
      ),
    );
    const claimed = await claim(pool, awaited, `${pool.run} ${stage}`, signal).finally(disarm);
    this.awaited = undefined;
    if ('failed' in claimed) return claimed;
    const worker = { name: claimed.name, address: claimed.address };
    record?.({ type: 'worker-assigned', stage, ...worker });
    this.session = new Session(pool, awaited.session, worker);
    return this.session;
  }

  private async send(session: Session, act: WorkerAct | null, sending: Sending): Promise<Outcome> {
    const { recorder, refs, run } = this.pool;
    const { state } = recorder;
    const { name, signal, answer } = sending;
    const files = new AttemptFiles(recorder, jobOf(act));
    const take = async (tree: string | null | undefined): Promise<void> => {
      if (tree) session.has.add(tree);
      this.tree.set((await this.trees.received(tree, this.tree.current)) ?? this.tree.current);
    };
    const report = await session.perform(
      {
        name,
        summary: `${run} ${act?.stage ?? this.placement.stage}: ${act?.type ?? 'set-up'}`,
        order: async () => {
          const { record } = this.placement;
          const start = {
            trees: this.trees,
            tree: act && record ? this.tree.current : null,
            keep: sending.keep ?? false,
          };
          return {
            ...(await makeOrder(this.pool, session.has, act, start, signal)),
            logSizes: files.logSizes(),
          };
        },
        hear(progress) {
          files.show(progress);
          if (progress.waiting)
            recorder.noticeOnce(
              'warning',
              `The worker ${session.worker.name} waits for the remote. ${progress.waiting}`,
            );
        },
        answer: async ({ call, tree }, id) => {
          await take(tree);
          if (call.type !== 'notice')
            return withoutOwnPaths(state, await answer?.(withOwnPaths(state, call), id));
          recorder.noticeOnce(call.level, call.message);
          return null;
        },
      },
      signal,
    );
    if (report === 'cancelled') return 'stopped';
    if (report === 'lost') {
      if (this.session === session) this.release();
      return { lost: session.id, worker: session.worker.name };
    }
    const onWorker = ({ failed }: Failed): Failed => ({
      failed: `On the worker ${session.worker.name}: ${failed}`,
    });
    if ('failed' in report) return onWorker(report);
    await files.receive(refs.remote.objects, report);
    await take(report.tree);
    if (report.tree) for (const folder of foldersNamedBy(state, act)) session.has.add(folder);
    this.unmerged = report.unmerged;
    const { outcome } = report;
    if (!outcome || 'failed' in outcome) return outcome ? onWorker(outcome) : 'stopped';
    const { result } = withOwnPaths(state, outcome);
    return {
      result: act?.type === 'judge' ? { ...(result as Judgement), report: `${session.id}-${name}` } : result,
    };
  }
}
