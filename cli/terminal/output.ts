import { wrap } from './layout';
import { type Line, render } from './line';
import { safeJson } from './safe-text';
import { WriteQueue } from './write-queue';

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
