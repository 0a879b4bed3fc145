// `pawl worker`: takes stages from a queue, and does their acts until it is told to stop.

import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { messageOf, problem, storeError } from '../../errors';
import { type Polling, TemporalWorker } from '../../runner/temporal/polling';
import {
  ACTIVITIES,
  type ActInput,
  type ActOutput,
  type Claimed,
  type Envelope,
  type Failed,
  type TellInput,
  WORKER_FORMAT,
} from '../../runner/temporal/protocol';
import { sleep } from '../../system/timers';
import { Home } from './home';
import { Slots } from './slots';
import { WorkerSession } from './worker-session';

export interface WorkerOptions {
  queue: string;
  jobs: number;
  remote: string | undefined;
  /** Aborting `drain` has it finish the stages in hand and take no more. Aborting `stop` ends those too. */
  drain: AbortSignal;
  stop: AbortSignal;
  say(level: 'info' | 'warning', message: string): void;
}

/** A stage that has had nothing to do for this long waits for a person, a limit or its owner, and frees its slot. */
const IDLE_MS = 5000;
/** A draining worker exits once its slots are free, which loses the attempt of an owner that was only slow. */
const DRAINING_IDLE_MS = 20_000;
const KEPT_MS = 24 * 3_600_000;
const LOOK_MS = 200;

export async function runWorker(options: WorkerOptions): Promise<void> {
  const { queue, jobs, drain, stop, say } = options;
  const temporal = await TemporalWorker.open(say);
  if (options.remote === undefined) throw problem('workers-need-remote', {});
  const home = await Home.open(options.remote).catch((error) =>
    Promise.reject(storeError(error, 'its folder')),
  );
  if (!(await temporal.connect(drain))) return;
  const slots = new Slots(jobs);
  const name = `${process.pid}@${hostname()}`;
  const address = `pawl-worker-${randomUUID()}`;
  const sessions = new Sessions(home, slots, temporal, { name, address }, options);
  const own = await temporal.poll(address, name, {
    [ACTIVITIES.act]: sessions.act,
    [ACTIVITIES.tell]: sessions.tell,
  });
  const shared = await temporal.poll(queue, name, { [ACTIVITIES.claim]: sessions.claim }, slots.supplier());
  say(
    'info',
    `Worker ${name} takes ${jobs} at a time from the queue ${queue}. Its files are in ${home.dir}.`,
  );
  const failed = (...all: Polling[]): boolean => all.some(({ failure }) => failure);
  const waitWhile = async (condition: () => boolean): Promise<void> => {
    for (; condition(); await sleep(LOOK_MS)) sessions.review();
  };
  await waitWhile(() => !drain.aborted && !failed(own, shared));
  shared.stop();
  await waitWhile(() => !slots.isIdle && !stop.aborted && !failed(own));
  await sessions.closeAll();
  own.stop();
  await temporal.close([shared, own]);
}

class Sessions {
  private readonly open = new Map<string, WorkerSession>();
  private readonly closing = new Set<Promise<void>>();
  private accepting = true;

  constructor(
    private readonly home: Home,
    private readonly slots: Slots,
    private readonly temporal: TemporalWorker,
    private readonly self: { name: string; address: string },
    private readonly options: WorkerOptions,
  ) {}

  readonly claim = async (input: Envelope): Promise<Claimed> => {
    const { drain, say } = this.options;
    const refusal = this.refusal(input);
    if (refusal) return { failed: `The worker ${this.self.name} refuses it. ${refusal.failed}` };
    if (this.open.has(input.session)) return this.self;
    if (drain.aborted || !this.accepting || !this.slots.tryTake()) return { full: true };
    const tell = (message: string): void => say('info', message);
    const over = (): void => void this.close(input.session);
    this.open.set(input.session, new WorkerSession(this.home, this.slots, input, tell, over));
    return this.self;
  };

  readonly act = async (input: ActInput): Promise<ActOutput> => {
    const refusal = this.refusal(input);
    const session = refusal ? undefined : this.open.get(input.session);
    if (!session) return refusal ?? { gone: true };
    const context = this.temporal.context(() => {
      this.options.say(
        'warning',
        `Temporal has given up an act of run ${input.run}, so its processes are ended.`,
      );
      void this.close(input.session);
    });
    return session.perform(input.parcel, context);
  };

  readonly tell = async (input: TellInput): Promise<Failed | object> => {
    const refusal = this.refusal(input);
    if (refusal) return refusal;
    const { telling } = input;
    if (telling.type === 'close') await this.close(input.session);
    else await this.open.get(input.session)?.answer(telling.activity, telling.number, telling.answer);
    return {};
  };

  review(): void {
    for (const [id, session] of this.open) {
      const idleMs = session.idleMs();
      if (idleMs > KEPT_MS) void this.close(id);
      else if (idleMs > (this.options.drain.aborted ? DRAINING_IDLE_MS : IDLE_MS)) session.giveUpSlot();
      if (idleMs > IDLE_MS)
        session.lookForEnd(idleMs).catch((error) => this.options.say('warning', messageOf(error)));
    }
  }

  async closeAll(): Promise<void> {
    this.accepting = false;
    for (const id of this.open.keys()) void this.close(id);
    await Promise.all(this.closing);
  }

  private close(id: string): Promise<void> | undefined {
    const closed = this.open
      .get(id)
      ?.close()
      .catch((error) => this.options.say('warning', `A worktree could not be cleared: ${messageOf(error)}`))
      .finally(() => closed && this.closing.delete(closed));
    this.open.delete(id);
    if (closed) this.closing.add(closed);
    return closed;
  }

  private refusal(input: Partial<Envelope> | undefined): Failed | undefined {
    const { format, run, session } = input ?? {};
    const isName = (text: unknown): boolean =>
      typeof text === 'string' && /^[a-z0-9]+([._-][a-z0-9]+)*$/i.test(text);
    if (format === WORKER_FORMAT && isName(run) && isName(session)) return undefined;
    const failed =
      format === WORKER_FORMAT
        ? 'The activity names no run and session.'
        : `It knows acts of format ${WORKER_FORMAT}, and this one has format ${Number(format)}. Give the run and its workers the same version of Pawl.`;
    this.options.say('warning', `An act was refused. ${failed}`);
    return { failed };
  }
}
