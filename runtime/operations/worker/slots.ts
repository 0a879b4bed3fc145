// A worker's `--jobs`. It asks its queue for a stage only while one is free, so it never holds what another could do.

import type { CustomSlotSupplier, SlotInfo } from '@temporalio/worker';

export class Slots {
  private taken = 0;
  private waiting = 0;
  private asking = false;
  private readonly listeners = new Set<() => void>();

  constructor(private readonly jobs: number) {}

  get isIdle(): boolean {
    return this.taken + this.waiting === 0;
  }

  /** For a new session, which gives way to those that wait. */
  tryTake(): boolean {
    if (!this.hasRoom) return false;
    this.taken++;
    return true;
  }

  /** For a session that gave its slot up, and has work again. */
  async take(signal: AbortSignal, onWait: () => void): Promise<void> {
    if (this.taken >= this.jobs) onWait();
    this.waiting++;
    try {
      await this.when(
        () => this.taken < this.jobs,
        () => this.taken++,
        signal,
      );
    } finally {
      this.waiting--;
      this.changed();
    }
  }

  give(): void {
    this.taken--;
    this.changed();
  }

  /** Lets Temporal make one poll at a time. */
  supplier<Info extends SlotInfo>(): CustomSlotSupplier<Info> {
    return {
      type: 'custom',
      reserveSlot: async (_context, signal) => {
        await this.when(
          () => this.hasRoom && !this.asking,
          () => {
            this.asking = true;
          },
          signal,
        );
        return {};
      },
      tryReserveSlot: () => null,
      markSlotUsed: () => {},
      releaseSlot: () => {
        this.asking = false;
        this.changed();
      },
    };
  }

  private get hasRoom(): boolean {
    return this.taken + this.waiting < this.jobs;
  }

  private changed(): void {
    for (const listener of [...this.listeners]) listener();
  }

  /** Nothing comes between the condition and `then`. */
  private when(condition: () => boolean, then: () => void, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const look = (): void => {
        if (!signal.aborted && !condition()) return;
        this.listeners.delete(look);
        signal.removeEventListener('abort', look);
        if (signal.aborted) reject(signal.reason);
        else resolve(then());
      };
      this.listeners.add(look);
      signal.addEventListener('abort', look);
      look();
    });
  }
}
