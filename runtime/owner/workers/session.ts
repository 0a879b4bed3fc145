// The owner's side of one worktree on one worker: it claims the worker, sends it acts, and answers their calls.

import type { Json } from '../../../compiler/plan';
import type { WorkerState } from '../../core/stage-state';
import { type Ending, SILENCE_MS, type TemporalClient } from '../../runner/temporal/client';
import { inlineIfSmall } from '../../runner/temporal/parcels';
import {
  ACTIVITIES,
  type ActOutput,
  type Claimed,
  type Envelope,
  type Failed,
  type Order,
  type Parcel,
  type Posted,
  type Progress,
  type Report,
  type Telling,
  WORKER_FORMAT,
} from '../../runner/temporal/protocol';
import { TaskQueue } from '../../system/queue';
import { after, sleep } from '../../system/timers';
import type { WorkRefs } from './work-refs';

export interface Link {
  run: string;
  temporal: TemporalClient;
  refs: WorkRefs;
}

export type Assigned = NonNullable<WorkerState['assigned']>;

export interface SentAct {
  /** The same for the same act, also under a later owner. */
  name: string;
  summary: string;
  /** Not asked for where the activity is taken up. */
  order(): Promise<Order>;
  hear(progress: Progress): void;
  /** Undefined means that the act is being ended. A call has the same `id` under a later owner. */
  answer(posted: Posted, id: string): Promise<Json | undefined>;
}

/** A dead owner's claims leave the queue after this long. A live one makes its own again. */
const CLAIM_MS = 10 * 60_000;
/** How long an act that is being ended has to report its files. */
const GRACE_MS = SILENCE_MS + 5000;
const BRIEF_GRACE_MS = 2000;
const AGAIN_MS = 100;

function envelope({ run }: Pick<Link, 'run'>, session: string): Envelope {
  return { format: WORKER_FORMAT, run, session };
}

/** Runs `body` with a signal that follows `signal` after a grace, so that an ending can still be sent and heard. */
async function withGrace<T>(
  { temporal }: Link,
  signal: AbortSignal,
  body: (late: AbortSignal) => Promise<T>,
): Promise<T> {
  const late = new AbortController();
  let disarm = (): void => {};
  const forget = whenAborted(signal, () => {
    disarm = after(temporal.reachable ? GRACE_MS : BRIEF_GRACE_MS, () => late.abort(signal.reason));
  });
  try {
    return await body(late.signal);
  } finally {
    forget();
    disarm();
    late.abort();
  }
}

function whenAborted(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) listener();
  else signal.addEventListener('abort', listener);
  return () => signal.removeEventListener('abort', listener);
}

/** Follows an activity to its end, and cancels it once `signal` is aborted. */
async function followOrCancel<R>(
  { temporal }: Link,
  id: string,
  { signal, late }: { signal: AbortSignal; late: AbortSignal },
  hear?: (progress: Progress) => void,
): Promise<Ending<R>> {
  // What keeps the cancel from arriving is met by the following too.
  const forget = whenAborted(signal, () => void temporal.cancel(id, late).catch(() => {}));
  return temporal.follow<R, Progress>(id, late, hear).finally(forget);
}

/** Waits for a worker of the queue to take the session. */
export function claim(
  link: Link,
  { session, queue }: WorkerState,
  summary: string,
  signal: AbortSignal,
): Promise<Assigned | Failed> {
  return withGrace(link, signal, async (late) => {
    for (let tries = 1; ; tries++) {
      signal.throwIfAborted();
      const id = `${session}-claim-${tries}`;
      const input = envelope(link, session);
      await link.temporal.start(
        { type: ACTIVITIES.claim, id, queue, input, summary, queuedMs: CLAIM_MS },
        late,
      );
      const ending = await followOrCancel<Claimed>(link, id, { signal, late });
      if (typeof ending === 'object' && !('full' in ending.result)) return ending.result;
      await sleep(AGAIN_MS, signal);
    }
  });
}

/** Has the worker end the session's processes and free its worktree. Gives the activity's id, and does not wait for it. */
export async function closeSession(
  link: Omit<Link, 'refs'>,
  session: string,
  { address }: Assigned,
  signal: AbortSignal,
): Promise<string> {
  const id = `${session}-close`;
  const input = { ...envelope(link, session), telling: { type: 'close' } satisfies Telling };
  await link.temporal.start({ type: ACTIVITIES.tell, id, queue: address, input, queuedMs: CLAIM_MS }, signal);
  return id;
}

export class Session {
  /** The trees and the attempts' folders that the worker is known to have. */
  readonly has = new Set<string>();
  private received: string[] = [];

  /** With `inherited`, an earlier owner may have started its activities. */
  constructor(
    private readonly link: Link,
    readonly id: string,
    readonly worker: Assigned,
    private readonly inherited = false,
  ) {}

  /** Rejects with the signal's reason if the act was ended, and no report came. */
  async perform(act: SentAct, signal: AbortSignal): Promise<Report | Failed | 'cancelled' | 'lost'> {
    const { link } = this;
    const { temporal, refs } = link;
    const id = `${this.id}-${act.name}`;
    const order = this.inherited && (await temporal.exists(id, signal)) ? undefined : await act.order();
    const parcel = order && (await refs.send(this.id, order, order.folders, signal));
    signal.throwIfAborted();
    return withGrace(link, signal, async (late) => {
      const input = { ...envelope(link, this.id), parcel };
      const activity = { type: ACTIVITIES.act, id, queue: this.worker.address, input, summary: act.summary };
      if (parcel) await temporal.start({ ...activity, queuedMs: SILENCE_MS, long: true }, late);
      const broken = new AbortController();
      const calls = this.callsOf(id, act, late, (error) => broken.abort(error));
      const hear = (progress: Progress): void => {
        act.hear(progress);
        calls.take(progress, true);
      };
      const signals = { signal: AbortSignal.any([signal, broken.signal]), late };
      const ending = await followOrCancel<ActOutput>(link, id, signals, hear).finally(calls.taken);
      broken.signal.throwIfAborted();
      if (typeof ending === 'string') return ending;
      const { result } = ending;
      if (!('parcel' in result)) return 'gone' in result ? 'lost' : result;
      const report = await this.open<Report>(result.parcel, late);
      act.hear(report);
      calls.take(report, false);
      await calls.taken();
      broken.signal.throwIfAborted();
      return report;
    });
  }

  private async open<T>(parcel: Parcel, signal: AbortSignal): Promise<T> {
    const value = await this.link.refs.open<T>(parcel, this.received, signal);
    this.received = [parcel.commit];
    return value;
  }

  /** Hands on each call once and in order. One that waits for its answer holds up no other. */
  private callsOf(activity: string, act: SentAct, signal: AbortSignal, fail: (error: unknown) => void) {
    const queue = new TaskQueue();
    let latest = 0;
    const take = ({ calls }: Progress, awaited: boolean): void => {
      for (const sent of calls.filter(({ number }) => number > latest)) {
        latest = sent.number;
        const handOn = async (): Promise<void> => {
          const posted = 'value' in sent ? sent.value : await this.open<Posted>(sent.parcel, signal);
          act
            .answer(posted, `${activity}-${sent.number}`)
            .then((answer) =>
              answer !== undefined && awaited ? this.tell(activity, sent.number, answer, signal) : undefined,
            )
            .catch(fail);
        };
        queue.run(handOn).catch(fail);
      }
    };
    return { take, taken: () => queue.idle() };
  }

  private async tell(activity: string, number: number, value: Json, signal: AbortSignal): Promise<void> {
    const { temporal, refs } = this.link;
    const answer = await inlineIfSmall(value, () => refs.send(this.id, value, null, signal));
    const input = {
      ...envelope(this.link, this.id),
      telling: { type: 'answer', activity, number, answer } satisfies Telling,
    };
    for (let tries = 1; ; tries++) {
      const id = `${activity}-answer-${number}-${tries}`;
      await temporal.start(
        { type: ACTIVITIES.tell, id, queue: this.worker.address, input, queuedMs: SILENCE_MS },
        signal,
      );
      if (typeof (await temporal.follow(id, signal)) === 'object') return;
      await sleep(AGAIN_MS, signal);
    }
  }
}
