// Queues writes to a pipe or a file. Node's own queue drains only once in each turn of the event loop, in which a
// stage can print far more, so even a fast reader would fall behind.

import { writeSync } from 'node:fs';
import { errorCode } from '../../runtime/system/files';

const RETRY_MS = 2;
const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));
/** Beyond this many bytes a write waits for the reader. */
const HIGH_WATER_BYTES = 1024 * 1024;
/** A slow reader may block Pawl for this long at a time, and for this share of the time in all. */
const MAX_BLOCK_MS = 250;
const MAX_BLOCK_SHARE = 0.5;

export class WriteQueue {
  bytes = 0;
  private readonly pieces: Buffer[] = [];
  private readonly waiting: (() => void)[] = [];
  private retry: NodeJS.Timeout | undefined;
  private allowanceMs = MAX_BLOCK_MS;
  private refilledAt = 0;

  constructor(
    private readonly fd: number,
    private readonly fail: (error: Error) => void,
  ) {}

  add(text: string): void {
    const piece = Buffer.from(text);
    this.pieces.push(piece);
    this.bytes += piece.length;
    this.drain();
    if (this.bytes > HIGH_WATER_BYTES) this.waitForReader();
  }

  emptied(): Promise<void> {
    return new Promise((resolve) => (this.bytes === 0 ? setImmediate(resolve) : this.waiting.push(resolve)));
  }

  private waitForReader(): void {
    const started = performance.now();
    this.allowanceMs = Math.min(
      MAX_BLOCK_MS,
      this.allowanceMs + (started - this.refilledAt) * MAX_BLOCK_SHARE,
    );
    this.refilledAt = started;
    while (this.bytes > HIGH_WATER_BYTES && performance.now() - started < this.allowanceMs) {
      Atomics.wait(NEVER_SET, 0, 0, 0.05);
      this.drain();
    }
    this.allowanceMs -= performance.now() - started;
  }

  private drain(): void {
    try {
      for (let piece = this.pieces[0]; piece; piece = this.pieces[0]) {
        const written = writeSync(this.fd, piece);
        this.bytes -= written;
        if (written < piece.length) this.pieces[0] = piece.subarray(written);
        else this.pieces.shift();
      }
    } catch (error) {
      if (errorCode(error) === 'EAGAIN') {
        this.drainLater();
        return;
      }
      this.pieces.length = 0;
      this.bytes = 0;
      this.fail(error as Error);
    }
    for (const resolve of this.waiting.splice(0)) resolve();
  }

  private drainLater(): void {
    this.retry ??= setTimeout(() => {
      this.retry = undefined;
      this.drain();
    }, RETRY_MS);
  }
}
