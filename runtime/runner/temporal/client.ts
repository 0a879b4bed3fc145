// Starts, follows and cancels standalone activities. Every call waits out a server that cannot be reached.

import type { Client, Connection } from '@temporalio/client';
import { messageOf, problem } from '../../errors';
import { sleep } from '../../system/timers';
import { loadClientPackage, readTemporalSettings, type TemporalSettings } from './settings';

export interface Activity {
  type: string;
  id: string;
  queue: string;
  input: object;
  /** How long it may wait for a worker to take it. */
  queuedMs: number;
  /** For one that sends heartbeats. Any other must end within `SILENCE_MS`. */
  long?: boolean;
  /** What Temporal's own tools show of it. */
  summary?: string;
}

/** One that is `lost` timed out, was terminated or is unknown to the server. */
export type Ending<R> = { result: R } | 'cancelled' | 'lost';

/** A worker that has been silent for this long is lost. */
export const SILENCE_MS = 15_000;
const LONGEST_ACT_MS = 365 * 24 * 3_600_000;
/** Over the time for which the server holds a long poll. */
const CALL_MS = 70_000;
const RETRY_MS = 500;
const LOOK_MS = 10_000;
const ACTIVITY_QUEUE = 2;

const NOT_FOUND = 5;
const ALREADY_EXISTS = 6;
const FAILED_PRECONDITION = 9;
/** gRPC's cancelled, unknown, deadline exceeded, resource exhausted, aborted, internal and unavailable. */
const TRANSIENT = [1, 2, 4, 8, 10, 13, 14];

/** A call that is aborted rejects with its signal's reason. One that the server refuses fails with `temporal-refused`. */
export class TemporalClient {
  private readonly sdk = loadClientPackage();
  private readonly connection: Connection;
  private readonly client: Client;
  reachable = true;

  private constructor(
    private readonly settings: TemporalSettings,
    private readonly say: (level: 'info' | 'warning', message: string) => void,
  ) {
    this.connection = this.sdk.Connection.lazy({
      ...settings.connection,
      // Its own retries would hide an outage, and its pauses between connections grow to minutes.
      interceptors: [],
      channelArgs: { 'grpc.max_reconnect_backoff_ms': 1000 },
    });
    this.client = new this.sdk.Client({ connection: this.connection, namespace: settings.namespace });
  }

  /** Nothing is sent yet. */
  static async open(say: TemporalClient['say']): Promise<TemporalClient> {
    return new TemporalClient(await readTemporalSettings(), say);
  }

  get address(): string {
    return this.settings.connection.address;
  }

  /** An id that has been started before is left as it is. */
  async start(
    { type, id, queue, input, queuedMs, long, summary }: Activity,
    signal: AbortSignal,
  ): Promise<void> {
    const options = {
      id,
      taskQueue: queue,
      args: [input],
      summary,
      retry: { maximumAttempts: 1 },
      idReusePolicy: 'REJECT_DUPLICATE',
      scheduleToStartTimeout: queuedMs,
      ...(long
        ? { startToCloseTimeout: LONGEST_ACT_MS, heartbeatTimeout: SILENCE_MS }
        : { startToCloseTimeout: SILENCE_MS }),
    } as const;
    await this.call(() => this.client.activity.start(type, options), signal, [ALREADY_EXISTS]);
  }

  async exists(activityId: string, signal: AbortSignal): Promise<boolean> {
    return (await this.describe({ activityId }, signal)) !== undefined;
  }

  /** `hear` is given the details of the latest heartbeat, perhaps more than once. */
  async follow<R, P = never>(
    activityId: string,
    signal: AbortSignal,
    hear?: (details: P) => void,
  ): Promise<Ending<R>> {
    const { defaultPayloadConverter: converter } = this.sdk;
    let since = {};
    for (;;) {
      const answer = await this.describe(
        { activityId, includeOutcome: true, includeHeartbeatDetails: true, ...since },
        signal,
      );
      if (!answer) return 'lost';
      const { info, outcome, runId, longPollToken } = answer;
      const [result] = outcome?.result?.payloads ?? [];
      if (result) return { result: converter.fromPayload(result) };
      if (outcome) return outcome.failure?.canceledFailureInfo ? 'cancelled' : 'lost';
      const [details] = info?.heartbeatDetails?.payloads ?? [];
      if (details) hear?.(converter.fromPayload(details));
      // A long poll that saw no change gives an empty answer.
      since = info ? { runId, longPollToken } : {};
    }
  }

  /** One that has ended is left as it is. */
  async cancel(activityId: string, signal: AbortSignal): Promise<void> {
    const handle = this.client.activity.getHandle(activityId);
    await this.call(() => handle.cancel('The run no longer waits for it.'), signal, [
      NOT_FOUND,
      FAILED_PRECONDITION,
    ]);
  }

  /** The workers that have asked a queue for work in the last minutes. It tries only once. */
  async workersOf(queue: string): Promise<string[]> {
    const request = {
      namespace: this.settings.namespace,
      taskQueue: { name: queue },
      taskQueueType: ACTIVITY_QUEUE,
    };
    const { pollers } = await this.connection
      .withDeadline(Date.now() + LOOK_MS, () => this.connection.workflowService.describeTaskQueue(request))
      .catch((error) => Promise.reject(new Error(this.causeOf(error).said)));
    return pollers.map(({ identity }) => identity ?? '').sort();
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  private describe(request: { activityId: string } & Record<string, unknown>, signal: AbortSignal) {
    const { namespace } = this.settings;
    const { workflowService } = this.connection;
    return this.call(() => workflowService.describeActivityExecution({ namespace, ...request }), signal, [
      NOT_FOUND,
    ]);
  }

  /** Gives undefined for the `expected` codes of gRPC. */
  private async call<T>(
    request: () => Promise<T>,
    signal: AbortSignal,
    expected: number[],
  ): Promise<T | undefined> {
    const { connection, address } = this;
    for (;;) {
      signal.throwIfAborted();
      try {
        // Each call gets a signal of its own, or the listeners of many would pile up on one.
        const answer = await connection.withDeadline(Date.now() + CALL_MS, () =>
          connection.withAbortSignal(AbortSignal.any([signal]), request),
        );
        if (!this.reachable) this.say('info', `Temporal at ${address} answers again.`);
        this.reachable = true;
        return answer;
      } catch (error) {
        signal.throwIfAborted();
        const { code, said } = this.causeOf(error);
        if (code !== undefined && expected.includes(code) && !/^namespace /i.test(said)) return undefined;
        if (code === undefined || !TRANSIENT.includes(code))
          throw problem('temporal-refused', { address, said });
        if (this.reachable)
          this.say(
            'warning',
            `Temporal at ${address} cannot be reached, so stages on workers wait for it: ${said}`,
          );
        this.reachable = false;
        await sleep(RETRY_MS, signal);
      }
    }
  }

  private causeOf(error: unknown): { code?: number; said: string } {
    const { sdk } = this;
    const said = (text: string): string =>
      text.replace(/\s*(Resolution note:\s*)?\.?\s*$/, '').replace(/\.?$/, '.');
    if (error instanceof sdk.ActivityExecutionAlreadyStartedError) return { code: ALREADY_EXISTS, said: '' };
    if (error instanceof sdk.ActivityNotFoundError) return { code: NOT_FOUND, said: said(error.message) };
    const cause = (error as Error).cause ?? error;
    return sdk.isGrpcServiceError(cause)
      ? { code: cause.code, said: said(cause.details) }
      : { said: said(messageOf(error)) };
  }
}
