import { writeSync } from 'node:fs';
import { errorCode } from '../../runtime/system/files';
import { wrap } from './layout';
import { type Line, render } from './line';
import { safeJson } from './safe-text';

/** Write errors that only mean that a pipe was closed or a terminal hung up. */
const READER_GONE = ['EPIPE', 'EIO', 'ECONNRESET'];

/** Standard output or error. A failed write never throws, since it must not end a run. */
export class Output {
  /** Whether it is a screen on which the cursor can be moved. */
  readonly terminal: boolean;
  readonly colour: boolean;
  closed = false;
  /** A write error worth reporting, such as a full disk. */
  failure: Error | null = null;
  /** Undefined for a terminal, where writes are synchronous. */
  private readonly queue: WriteQueue | undefined;

  constructor(readonly stream: NodeJS.WriteStream & { fd: number }) {
    const { TERM, NO_COLOR, FORCE_COLOR } = process.env;
    this.terminal = stream.isTTY === true && TERM !== 'dumb';
    this.colour = !NO_COLOR && (FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : this.terminal);
    const fail = (error: NodeJS.ErrnoException): void => {
      this.closed = true;
      if (!READER_GONE.includes(error.code ?? '')) this.failure ??= error;
    };
    stream.on('error', fail);
    this.queue = stream.isTTY ? undefined : new WriteQueue(stream.fd, fail);
  }

  /** How many bytes the reader is behind. */
  get behind(): number {
    return this.queue?.bytes ?? 0;
  }

  /** 80 for a terminal with no size set, which reports 0. */
  get columns(): number {
    return this.stream.columns || 80;
  }

  get rows(): number {
    return this.stream.rows || 24;
  }

  format(lines: Line[]): string {
    return lines
      .flatMap((line) => (this.terminal ? wrap(line, this.columns, this.colour) : render(line, this.colour)))
      .map((row) => `${row}\n`)
      .join('');
  }

  print(lines: Line[]): void {
    this.write(this.format(lines));
  }

  json(value: unknown): void {
    this.write(`${safeJson(value)}\n`);
  }

  /** For text that is already rendered. */
  write(text: string): void {
    if (this.closed || text === '') return;
    if (this.queue) this.queue.add(text);
    else this.stream.write(text);
  }

  /** Settles when all that was written has been taken, or has failed. */
  async flushed(): Promise<void> {
    await this.queue?.emptied();
    return new Promise((resolve) => this.stream.write('', () => setImmediate(resolve)));
  }
}

// Queues writes to a pipe or a file. Node's own queue drains only once in each turn of the event loop, in which a
// stage can print far more, so even a fast reader would fall behind.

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
