// A worker's connection to Temporal, and its polling of queues for activities.

import type { ActivitySlotInfo, CustomSlotSupplier, NativeConnection } from '@temporalio/worker';
import { messageOf, problem } from '../../errors';
import { sleep } from '../../system/timers';
import { loadWorkerPackages, readTemporalSettings, type TemporalSettings } from './settings';

export interface Polling {
  /** Set once the server has refused it for good. */
  failure?: Error;
  /** Takes no more activities. Those in hand go on. */
  stop(): void;
  done: Promise<void>;
}

type Say = (level: 'info' | 'warning', message: string) => void;

const RETRY_MS = 1000;
const THROTTLE_MS = 50;
const MOST_ACTIVITIES = 1000;
const CLOSING_MS = 10_000;
const SAY_AGAIN_MS = 60_000;

export class TemporalWorker {
  private readonly sdk = loadWorkerPackages();
  private connection: NativeConnection | undefined;

  private constructor(
    private readonly settings: TemporalSettings,
    private readonly say: Say,
  ) {
    const { Runtime, DefaultLogger } = this.sdk.worker;
    const saidAt = new Map<string, number>();
    const logger = new DefaultLogger('WARN', ({ message }) => {
      if (message.startsWith('No workflows registered')) return;
      // Pawl has only activities, so this is no news.
      if (message.startsWith('No workflows registered')) return;
      // An outage gives the same line for every try.
      const line = `Temporal: ${message.replace(/\d+/g, 'N').split('\n')[0]}`;
      if (performance.now() < (saidAt.get(line) ?? 0)) return;
      saidAt.set(line, performance.now() + SAY_AGAIN_MS);
      say('warning', `Temporal: ${message.split('\n')[0]}`);
    });
    Runtime.install({
      logger,
      shutdownSignals: [],
      telemetryOptions: { logging: { filter: { core: 'WARN', other: 'ERROR' }, forward: {} } },
    });
  }

  static async open(say: Say): Promise<TemporalWorker> {
    return new TemporalWorker(await readTemporalSettings(), say);
  }

  /** Waits out a server that cannot be reached. False if the signal ended that. */
  async connect(signal: AbortSignal): Promise<boolean> {
    const { connection } = this.settings;
    for (let tries = 0; !signal.aborted; tries++) {
      try {
        this.connection = await this.sdk.worker.NativeConnection.connect(connection);
        return true;
      } catch (error) {
        if (/Unauthenticated|PermissionDenied/.test(messageOf(error))) throw this.refusal(error);
        if (tries === 0)
          this.say(
            'warning',
            `Temporal at ${connection.address} cannot be reached, so the worker waits for it: ${messageOf(error)}`,
          );
        await sleep(RETRY_MS, signal);
      }
    }
    return false;
  }

  /** With `slots`, it asks for an activity only when they allow. */
  async poll(
    taskQueue: string,
    identity: string,
    activities: object,
    slots?: CustomSlotSupplier<ActivitySlotInfo>,
  ): Promise<Polling> {
    const unused = { type: 'fixed-size', numSlots: 2 } as const;
    const worker = await this.sdk.worker.Worker.create({
      connection: this.connection,
      namespace: this.settings.namespace,
      taskQueue,
      identity,
      activities,
      maxHeartbeatThrottleInterval: THROTTLE_MS,
      maxConcurrentActivityTaskPolls: slots ? 1 : 4,
      // The worker ends its own acts.
      shutdownGraceTime: '1 day',
      tuner: {
        activityTaskSlotSupplier: slots ?? { type: 'fixed-size', numSlots: MOST_ACTIVITIES },
        workflowTaskSlotSupplier: unused,
        localActivityTaskSlotSupplier: unused,
        nexusTaskSlotSupplier: unused,
      },
    }).catch((error) => Promise.reject(this.refusal(error)));
    const polling: Polling = {
      stop: () => void (worker.getState() === 'RUNNING' && worker.shutdown()),
      done: worker.run().catch((error) => {
        polling.failure = this.refusal(error);
      }),
    };
    return polling;
  }

  /** Call it in an activity. It is `lost` once the server no longer waits for it. */
  context(lost: () => void): { id: string; heartbeat(details: unknown): void; cancelled: AbortSignal } {
    const context = this.sdk.activity.Context.current();
    const { cancellationSignal: cancelled } = context;
    cancelled.addEventListener('abort', () => context.cancellationDetails?.cancelRequested || lost());
    return { id: context.info.activityId, heartbeat: (details) => context.heartbeat(details), cancelled };
  }

  /** Waits a while for the last results to be sent. Throws if polling had failed. */
  async close(all: Polling[]): Promise<void> {
    const ended = new AbortController();
    void Promise.all(all.map(({ done }) => done)).then(() => ended.abort());
    await sleep(CLOSING_MS, ended.signal);
    const failure = all.find((each) => each.failure)?.failure;
    if (failure) throw failure;
  }

  private refusal(error: unknown): Error {
    const said = /message: "(.*?)"/.exec(messageOf(error))?.[1] ?? messageOf(error);
    return problem('temporal-refused', {
      address: this.settings.connection.address,
      said: said.replace(/\.?$/, '.'),
    });
  }
}
