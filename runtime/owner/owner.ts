// The loop that drives a run: decide, record, act.

import type { Act } from '../core/actions';
import { decide } from '../core/decide/decide';
import type { Halt } from '../core/event-fields';
import type { Event, EventOf } from '../core/events';
import { stageAt } from '../core/state';
import type { World } from './acts/act-context';
import { perform } from './acts/perform';
import type { Recorder } from './recorder';

interface OwnerOptions {
  /** Whether a person is there to decide, so that an agent that asks for permission is worth keeping alive. */
  attended?: boolean;
  /** In place of the run's own rules. */
  decide?: typeof decide;
}

export class Owner {
  private readonly busy = new Map<string | null, { act: Act; controller: AbortController }>();
  private readonly halting = new AbortController();
  private failure: { error: unknown } | undefined;
  private readonly listeners = new Set<() => void>();
  private answering = 0;
  private wake: () => void = () => {};

  constructor(
    readonly recorder: Recorder,
    private readonly world: World,
    private readonly options: OwnerOptions = {},
  ) {}

  /** Aborted when the run must stop at once. */
  get halted(): AbortSignal {
    return this.halting.signal;
  }

  /**
   * Gives the event that brings the run to rest, for the caller to record once it has tidied up.
   * Whether it returns or throws, none of the run's work is left running.
   */
  async drive(): Promise<EventOf<'run-rested'>> {
    for (;;) {
      const rest = this.failure ? undefined : this.guard(() => this.advance());
      if (rest && this.answering === 0) return rest;
      if (this.failure && this.busy.size + this.answering === 0) throw this.failure.error;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
  }

  /** Records something that came from outside the loop. It is on disk when this returns. */
  accept(event: Event): void {
    this.guard(() => {
      this.recorder.record(event);
      this.recorder.flush();
    });
    for (const listener of this.listeners) listener();
    this.wake();
    if (this.failure) throw this.failure.error;
  }

  /** Keeps the run from coming to rest while a message is being looked into. */
  async whileAnswering(answer: () => Promise<void>): Promise<void> {
    this.answering++;
    try {
      await answer();
    } finally {
      this.answering--;
      this.wake();
    }
  }

  noteJump(): void {
    this.guard(() => this.recorder.noteJump() && this.recorder.flush());
  }

  halt(cause: Halt): void {
    if (this.recorder.state.halt) return;
    this.recorder.record({ type: 'halt-requested', cause });
    this.abortActs();
    this.wake();
  }

  private advance(): EventOf<'run-rested'> | undefined {
    const { recorder } = this;
    for (;;) {
      const next = (this.options.decide ?? decide)(recorder.state, this.busy);
      if (!Array.isArray(next) && next.event.type !== 'run-rested') {
        if (this.pushesFirst(next.event)) continue;
        for (const event of this.claimed(next.event)) recorder.record(event);
        continue;
      }
      const { length } = recorder.state;
      recorder.flush();
      // An observer that heard of the flush has cancelled the run.
      if (recorder.state.length > length) continue;
      if (!Array.isArray(next)) return next.event as EventOf<'run-rested'>;
      for (const act of next) this.start(act);
      this.endWaiting();
      return undefined;
    }
  }

  /** Whether the event starts an effect, and is put off until a `push` act has brought the remote up to date. */
  private pushesFirst(event: Event): boolean {
    const { recorder } = this;
    if (!recorder.share || event.type !== 'work-started') return false;
    if (stageAt(recorder.state.progress, event.stage).stage.effect === 'none') return false;
    if (recorder.share.readyStages.delete(event.stage)) return false;
    recorder.flush();
    this.start({ type: 'push', stage: event.stage });
    return true;
  }

  /** The event itself, unless it starts a `once` effect that another run of the family came to first. */
  private claimed(event: Event): Event[] {
    if (event.type !== 'work-started') return [event];
    const node = stageAt(this.recorder.state.progress, event.stage);
    const doubts = node.stage.effect === 'once' ? this.world.family?.claim(node, node.identity) : undefined;
    return doubts?.length ? doubts : [event];
  }

  /** Ends the acts that the run no longer has a reason to wait for. */
  private endWaiting(): void {
    const { halt, pausing, progress } = this.recorder.state;
    const onlyAsking = [...this.busy.keys()].every(
      (stage) => progress.byPath.get(stage ?? '')?.attempt?.request,
    );
    if (halt) this.abortActs();
    else if (onlyAsking && (!this.options.attended || pausing || progress.stopped.size > 0))
      this.abortActs('prompt');
    else if (pausing) this.abortActs('delay');
    if (pausing || progress.stopped.size > 0) this.abortActs('wait-out');
    if (pausing) this.abortActs('push');
  }

  private nextOutsideEvent(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const listener = (): void => {
        this.listeners.delete(listener);
        signal.removeEventListener('abort', listener);
        resolve();
      };
      this.listeners.add(listener);
      signal.addEventListener('abort', listener);
    });
  }

  private start(act: Act): void {
    const controller = new AbortController();
    this.busy.set(act.stage, { act, controller });
    const { recorder, world } = this;
    perform(act, {
      recorder,
      world,
      signal: controller.signal,
      wake: () => this.wake(),
      nextOutsideEvent: (signal) => this.nextOutsideEvent(signal),
    })
      .catch((error) => this.fail(error))
      .finally(() => {
        this.busy.delete(act.stage);
        this.wake();
      });
  }

  private guard<T>(step: () => T): T | undefined {
    try {
      return step();
    } catch (error) {
      this.fail(error);
      return undefined;
    }
  }

  /** Ends the run's work, and has `drive` throw the error. */
  fail(error: unknown): void {
    this.failure ??= { error };
    this.abortActs();
    this.wake();
  }

  private abortActs(only?: Act['type']): void {
    if (!only) this.halting.abort();
    for (const { act, controller } of this.busy.values()) {
      if (act.type === (only ?? act.type)) controller.abort();
    }
  }
}
