// What a running act has for its owner: calls, and the end of its output. All of it goes in each heartbeat.

import type { Json } from '../../../compiler/plan';
import type { RunEvent } from '../../progress';
import type { OwnerCall, Posted, Progress, Sent } from '../../runner/temporal/protocol';
import { TaskQueue } from '../../system/queue';

interface Delivery {
  /** Gives the call as it travels, with the files where they are needed. */
  pack(call: OwnerCall): Promise<Sent<Posted>>;
  /** Resolves once the work may go on. */
  resume(): Promise<void>;
  fail(error: unknown): void;
  heartbeat(progress: Progress): void;
  /** Aborted when the work is being ended. */
  signal: AbortSignal;
}

/** A cancel arrives only in answer to a heartbeat. */
const HEARTBEAT_MS = 500;
const OUTPUT_CHARACTERS = 16_000;
const CALLS_AT_ONCE = 32;

export class Outbox {
  readonly progress: Progress = { calls: [], output: {} };
  private readonly answers = new Map<number, (answer: Json | undefined) => void>();
  private readonly queue = new TaskQueue();
  private readonly timer = setInterval(() => this.beat(), HEARTBEAT_MS);
  private numbers = 0;
  private blocked = 0;

  constructor(private readonly delivery: Delivery) {
    delivery.signal.addEventListener('abort', () => this.leaveUnanswered());
  }

  /** Whether the work waits for its owner. */
  get isBlocked(): boolean {
    return this.blocked > 0;
  }

  readonly observe = (event: RunEvent): void => {
    if (event.type === 'notice') this.post({ type: 'notice', level: event.level, message: event.message });
    if (event.type !== 'output' && event.type !== 'hook-output') return;
    const source = event.type === 'output' ? 'act' : 'setUp';
    const { text = '', length = 0 } = this.progress.output[source] ?? {};
    this.progress.output[source] = {
      criterion: event.type === 'output' ? event.criterion : null,
      text: (text + event.text).slice(-OUTPUT_CHARACTERS),
      length: length + event.text.length,
    };
  };

  post(call: OwnerCall): void {
    void this.add(call);
  }

  /** Undefined means that the work is being ended. */
  async ask(call: OwnerCall): Promise<Json | undefined> {
    const { signal } = this.delivery;
    const number = await this.add(call);
    if (signal.aborted) return undefined;
    this.blocked++;
    try {
      const answer = await new Promise<Json | undefined>((resolve) => this.answers.set(number, resolve));
      if (answer !== undefined) await this.delivery.resume().catch(() => {});
      return signal.aborted ? undefined : answer;
    } finally {
      this.blocked--;
    }
  }

  answer(number: number, answer: Json): void {
    this.progress.calls = this.progress.calls.filter((call) => call.number !== number);
    this.answers.get(number)?.(answer);
    this.answers.delete(number);
  }

  /** For work that is over. What it had asked for is no longer put to the owner. */
  async finish(): Promise<void> {
    await this.queue.idle();
    this.leaveUnanswered();
  }

  close(): void {
    clearInterval(this.timer);
  }

  private leaveUnanswered(): void {
    this.progress.calls = this.progress.calls.filter(({ number }) => !this.answers.has(number));
    for (const resolve of this.answers.values()) resolve(undefined);
    this.answers.clear();
  }

  private async add(call: OwnerCall): Promise<number> {
    const number = ++this.numbers;
    await this.queue
      .run(async () => {
        const sent = await this.delivery.pack(call);
        this.progress.calls.push({ number, ...sent });
        this.beat();
      })
      .catch(this.delivery.fail);
    return number;
  }

  private beat(): void {
    this.delivery.heartbeat({ ...this.progress, calls: this.progress.calls.slice(0, CALLS_AT_ONCE) });
  }
}
