// The worker's side of a session. It has a slot while it works, and keeps its worktree while it waits.

import type { Json } from '../../../compiler/plan';
import { messageOf } from '../../errors';
import { isRemoteFailure } from '../../git/remote/remote';
import { packParcel, type Waiting, waitingOut } from '../../runner/temporal/parcels';
import type { ActOutput, Envelope, Order, Parcel, Progress, Sent } from '../../runner/temporal/protocol';
import { TaskQueue } from '../../system/queue';
import { after } from '../../system/timers';
import type { Home } from './home';
import { RunningAct } from './running-act';
import { Site } from './site';
import type { Slots } from './slots';

export interface ActivityContext {
  id: string;
  heartbeat(progress: Progress): void;
  /** Aborted when the owner cancels the act. */
  cancelled: AbortSignal;
}

/** How long an act that was cancelled goes on trying to report. Its owner has stopped waiting by then. */
const REPORTING_MS = 60_000;
const LONGEST_LOOK_PAUSE_MS = 10 * 60_000;

export class WorkerSession {
  /** By the activity's id. */
  private readonly acts = new Map<
    string,
    { act: RunningAct; stage?: string; replace(): void; done: Promise<unknown> }
  >();
  private readonly closing = new AbortController();
  private readonly sending = new TaskQueue();
  private readonly waking = new TaskQueue();
  private site: Site | undefined;
  private hasSlot = true;
  private busyAt = performance.now();
  private nextLookAt = 0;
  /** The ref of its first order, which its own messages move on. */
  private tip: Parcel | undefined;

  /** The caller has taken its slot. `over` must close it, and is called once its ref is no longer its own. */
  constructor(
    private readonly home: Home,
    private readonly slots: Slots,
    private readonly envelope: Envelope,
    private readonly say: (message: string) => void,
    private readonly over: () => void,
  ) {}

  /** For how long it has had no act, or only acts that wait for their owner. */
  idleMs(): number {
    if ([...this.acts.values()].some(({ act }) => !act.outbox.isBlocked)) this.busyAt = performance.now();
    return performance.now() - this.busyAt;
  }

  giveUpSlot(): void {
    if (this.hasSlot) this.slots.give();
    this.hasSlot = false;
  }

  /** For an idle one, whose owner may have ended with no way to say so. It asks less often as time goes on. */
  async lookForEnd(idleMs: number): Promise<void> {
    const { tip, closing } = this;
    if (!tip || performance.now() < this.nextLookAt) return;
    this.nextLookAt = Number.POSITIVE_INFINITY;
    try {
      if (!(await this.home.remote.list(tip.ref, { signal: closing.signal })).has(tip.ref)) this.over();
    } catch (error) {
      if (!isRemoteFailure(error) && !closing.signal.aborted) throw error;
    } finally {
      this.nextLookAt = performance.now() + Math.min(idleMs, LONGEST_LOOK_PAUSE_MS);
    }
  }

  async perform(parcel: Parcel, { id, heartbeat, cancelled }: ActivityContext): Promise<ActOutput> {
    const [replaced, tooLate] = [new AbortController(), new AbortController()];
    const stopped = AbortSignal.any([cancelled, replaced.signal]);
    let disarm = (): void => {};
    stopped.addEventListener('abort', () => {
      disarm = after(REPORTING_MS, () => tooLate.abort());
    });
    const abandoned = AbortSignal.any([this.closing.signal, tooLate.signal]);
    const act = new RunningAct({
      home: this.home,
      heartbeat,
      stopped,
      abandoned,
      send: (message, trees, waiting) => this.send(message, trees, waiting),
      wake: (signal, onWait) => this.wake(signal, onWait),
    });
    const done = this.fetchAndPerform(act, id, parcel);
    this.acts.set(id, { act, replace: () => replaced.abort(), done: done.catch(() => {}) });
    try {
      return { parcel: await done };
    } catch (error) {
      return abandoned.aborted ? { gone: true } : { failed: messageOf(error) };
    } finally {
      disarm();
      act.outbox.close();
      this.acts.delete(id);
      this.busyAt = performance.now();
    }
  }

  async answer(activity: string, number: number, answer: Sent<Json>): Promise<void> {
    const { act } = this.acts.get(activity) ?? {};
    act?.answer(
      number,
      'value' in answer ? answer.value : await this.home.open<Json>(answer.parcel, act.waiting),
    );
  }

  /** Ends its acts and all their processes, and frees its worktree. */
  async close(): Promise<void> {
    this.closing.abort();
    try {
      await Promise.all([...this.acts.values()].map(({ done }) => done));
      await this.site?.close();
    } finally {
      this.giveUpSlot();
    }
  }

  private async fetchAndPerform(act: RunningAct, id: string, parcel: Parcel): Promise<Parcel> {
    const { run, session } = this.envelope;
    const order = await this.home.open<Order>(parcel, act.waiting);
    this.tip ??= parcel;
    const stage = order.act?.stage ?? '';
    // A stage has one act at a time, so an earlier one is a dead owner's.
    const earlier = [...this.acts.values()].filter((other) => other.stage === stage);
    const own = this.acts.get(id);
    if (own) own.stage = stage;
    for (const other of earlier) other.replace();
    await Promise.all(earlier.map(({ done }) => done));
    this.closing.signal.throwIfAborted();
    this.site ??= new Site(this.home, run, session);
    this.say(order.act ? `Run ${run}, stage ${stage}: ${order.act.type}` : `Run ${run}: set-up`);
    return act.perform(order, this.site);
  }

  private wake(signal: AbortSignal, onWait: () => void): Promise<void> {
    return this.waking.run(async () => {
      if (!this.hasSlot) await this.slots.take(signal, onWait);
      this.hasSlot = true;
      this.busyAt = performance.now();
    });
  }

  /** It only moves a ref that the owner made for this session. So a late report takes no other's place, and makes no ref. */
  private send(
    message: unknown,
    trees: Record<string, string | null | undefined>,
    waiting: Waiting,
  ): Promise<Parcel> {
    const { remote } = this.home;
    const { signal } = waiting;
    return this.sending.run(async () => {
      if (!this.tip) throw new Error('A session sends nothing before its first order');
      const { ref, commit: parent } = this.tip;
      const commit = await packParcel(remote, parent, message, trees);
      if ((await waitingOut(() => remote.push(ref, commit, parent, { signal }), waiting)) === 'lost') {
        // The owner has removed the ref, or a push that was given up has arrived after all.
        this.over();
        signal.throwIfAborted();
      }
      this.tip = { ref, commit };
      return this.tip;
    });
  }
}
