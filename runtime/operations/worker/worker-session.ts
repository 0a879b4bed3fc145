// The worker's side of a session. It has a slot while it works, and keeps its worktree while it waits.

import type { Json } from '../../../compiler/plan';
import { messageOf } from '../../errors';
import { packParcel, type Waiting, waitingOut } from '../../runner/temporal/parcels';
import type { ActOutput, Envelope, Order, Parcel, Progress, Sent } from '../../runner/temporal/protocol';
import { workRefs } from '../../store/shared/format';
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
  /** Where its ref is, and what the first commit there builds on. */
  private tip: string | null = null;
  private base: string | null = null;

  /** The caller has taken its slot. */
  constructor(
    private readonly home: Home,
    private readonly slots: Slots,
    private readonly envelope: Envelope,
    private readonly say: (message: string) => void,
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
    this.base ??= parcel.commit;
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

  /** Only this session writes its ref, so a late report can take no other's place. */
  private send(
    message: unknown,
    trees: Record<string, string | null | undefined>,
    waiting: Waiting,
  ): Promise<Parcel> {
    const { remote } = this.home;
    const ref = `${workRefs(this.envelope.run)}${this.envelope.session}/reports`;
    const { signal } = waiting;
    return this.sending.run(async () => {
      const commit = await packParcel(remote, this.tip ?? this.base, message, trees);
      if ((await waitingOut(() => remote.push(ref, commit, this.tip, { signal }), waiting)) === 'lost') {
        // The owner has removed the ref, or a push that was given up has arrived after all.
        this.closing.abort();
        signal.throwIfAborted();
      }
      this.tip = commit;
      return { ref, commit };
    });
  }
}
