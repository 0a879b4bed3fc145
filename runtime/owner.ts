// The loop that drives a run: decide, record, act.
import { perform } from './acts/perform';
import type { World } from './acts/world';
import type { Act } from './core/actions';
import { decide } from './core/decide';
import type { Event } from './core/events';
import type { Recorder } from './recorder';

export class Owner {
  private readonly busy = new Map<string, AbortController>();
  private failure: { error: unknown } | undefined;
  private wake: () => void = () => {};

  constructor(
    readonly recorder: Recorder,
    private readonly world: World,
  ) {}

  /** Returns when the run has come to rest. If it throws, none of the run's processes is left. */
  async drive(): Promise<void> {
    for (;;) {
      if (!this.failure) this.guard(() => this.advance());
      if (this.busy.size === 0) break;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    if (this.failure) throw this.failure.error;
  }

  /** Records something that came from outside the loop. It is on disk when this returns. */
  accept(event: Event): void {
    this.guard(() => {
      this.recorder.record(event);
      this.recorder.flush();
    });
    this.wake();
    if (this.failure) throw this.failure.error;
  }

  cancel(): void {
    const { rest, cancelling } = this.recorder.state;
    if (rest || cancelling) return;
    this.recorder.record({ type: 'cancel-requested' });
    this.abortActs();
    this.wake();
  }

  private advance(): void {
    for (;;) {
      const next = decide(this.recorder.state, this.busy);
      if (Array.isArray(next)) {
        this.recorder.flush();
        for (const act of next) this.start(act);
        return;
      }
      this.recorder.record(next.event);
    }
  }

  private start(act: Act): void {
    const controller = new AbortController();
    this.busy.set(act.stage, controller);
    // An observer that heard the last flush may have cancelled the run.
    if (this.recorder.state.cancelling) controller.abort();
    perform(act, { recorder: this.recorder, world: this.world, signal: controller.signal })
      .catch((error) => this.fail(error))
      .finally(() => {
        this.busy.delete(act.stage);
        this.wake();
      });
  }

  private guard(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.fail(error);
    }
  }

  private fail(error: unknown): void {
    this.failure ??= { error };
    this.abortActs();
  }

  private abortActs(): void {
    for (const controller of this.busy.values()) controller.abort();
  }
}
