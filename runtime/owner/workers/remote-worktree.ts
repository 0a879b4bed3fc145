// A worktree on a worker, as its owner sees it: a tree, and a session that is claimed when an act needs one.

import { randomUUID } from 'node:crypto';
import { join, sep } from 'node:path';
import type { Json } from '../../../compiler/plan';
import type { Job } from '../../core/actions';
import type { StageEvent } from '../../core/events';
import type { WorkerState } from '../../core/stage-state';
import { startOf } from '../../core/state';
import { PawlError, problem } from '../../errors';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { EMPTY_TREE } from '../../git/plumbing/trees';
import { secretsOf } from '../../runner/secrets/env-files';
import { secretNames } from '../../runner/secrets/secrets';
import { attemptPath, filesAt, findSecret, readablePaths, saveFiles } from '../../runner/temporal/folders';
import { attemptsToken, withReplaced } from '../../runner/temporal/parcels';
import {
  type Failed,
  jobOf,
  type Order,
  type OwnerCall,
  type Report,
  type WorkerAct,
} from '../../runner/temporal/protocol';
import { TaskQueue } from '../../system/queue';
import { after } from '../../system/timers';
import { prepareHook } from '../hooks';
import type { Recorder } from '../recorder';
import { AttemptFiles } from './attempt-files';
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
  answer?(call: OwnerCall): Promise<Json | undefined>;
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
  private readonly claims = new TaskQueue();

  /** `known` is what the journal says of its worker. */
  constructor(
    readonly pool: Pool,
    readonly placement: Placement,
    tree: string,
    known?: WorkerState | null,
  ) {
    this.tree = new WorktreeTree(tree, pool.store);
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
    const { stage, queue, from, record } = this.placement;
    if (!this.awaited) {
      this.awaited = { session: randomUUID(), queue, assigned: null };
      record?.({ type: 'worker-awaited', stage, session: this.awaited.session, queue });
    }
    const { awaited } = this;
    // First, so that no worker is kept waiting for the files.
    await pool.refs.share([startOf(pool.recorder.state).tree ?? from, from], signal);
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
    const { dir, mark } = recorder.state;
    const { name, signal, answer } = sending;
    const job = jobOf(act);
    const files = new AttemptFiles(recorder, job);
    const here = <T>(value: T): T => withReplaced(value, [attemptsToken(mark)], join(dir, 'attempts'));
    const take = (tree: string | null | undefined): void => {
      if (!tree) return;
      session.has.add(tree);
      this.tree.set(tree);
    };
    const report = await session.perform(
      {
        name,
        summary: `${run} ${act?.stage ?? this.placement.stage}: ${act?.type ?? 'set-up'}`,
        order: async () => ({ ...(await this.order(session, act, sending)), logSizes: files.logSizes() }),
        hear(progress) {
          files.show(progress);
          if (progress.waiting)
            recorder.noticeOnce(
              'warning',
              `The worker ${session.worker.name} waits for the remote. ${progress.waiting}`,
            );
        },
        answer: async ({ call, tree }) => {
          take(tree);
          if (call.type !== 'notice') return here(await answer?.(here(call)));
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
    take(report.tree);
    if (job) session.has.add(attemptPath(job));
    this.unmerged = report.unmerged;
    const { outcome } = report;
    return outcome ? ('failed' in outcome ? onWorker(outcome) : here(outcome)) : 'stopped';
  }

  private async order(
    session: Session,
    given: WorkerAct | null,
    { signal, keep = false }: Sending,
  ): Promise<Omit<Order, 'logSizes'>> {
    const { recorder, refs, inRepository } = this.pool;
    const { state } = recorder;
    const { plan, mark, coverage, dir, formerDirs } = state;
    const { from } = this.placement;
    const start = startOf(state).tree;
    if (!coverage || !start) throw new Error('A worktree needs file checkpoints');
    const setUp = prepareHook(state, 'setup');
    if (setUp && !setUp.ok) throw problem('cannot-send', { cause: setUp.message });
    const attempts = [dir, ...formerDirs].map((each) => join(each, 'attempts'));
    const act = withReplaced(given, attempts, attemptsToken(mark));
    const tree = this.tree.current;
    const read = act?.type === 'judge' ? [act.from, act.to] : act?.type === 'check' ? [act.since] : [];
    const needed = [start, from, ...read, tree].flatMap((each) =>
      each && !session.has.has(each) ? each : [],
    );
    await refs.share(needed, signal);
    return {
      worktree: {
        mark,
        secrets: secretNames(plan),
        coverage,
        start,
        inRepository,
        from,
        setUp: setUp?.value ?? null,
        setUpSecrets: plan.secrets,
      },
      act,
      tree: act && this.placement.record ? tree : null,
      keep,
      folders: await this.foldersFor(session, act, jobOf(act)),
    };
  }

  /** The attempt's own folder, and those that the act names, as `stages.ID.artifacts` does. */
  private async foldersFor(
    session: Session,
    act: WorkerAct | null,
    job: Job | undefined,
  ): Promise<string | null> {
    const { recorder, refs } = this.pool;
    const { state } = recorder;
    const named = JSON.stringify(act)
      .split(JSON.stringify(attemptsToken(state.mark) + sep).slice(1, -1))
      .slice(1)
      .flatMap((rest) => /^\d+-[\w-]*/.exec(rest)?.map((name) => `attempts/${name}`) ?? []);
    const lacking = [...new Set([...(job ? [attemptPath(job)] : []), ...named])].filter(
      (each) => !session.has.has(each),
    );
    const { files, leftOut } = filesAt(state.dir, lacking.flatMap(readablePaths));
    for (const path of leftOut)
      recorder.noticeOnce('warning', `${join(state.dir, path)} cannot travel to a worker.`);
    const { objects } = refs.remote;
    const tree = await saveFiles(objects, state.dir, files);
    const cause = await findSecret(objects, secretsOf(state), EMPTY_TREE, tree);
    if (cause) throw problem('cannot-send', { cause });
    return tree;
  }
}
