import { createReadStream, statSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import type { Log } from '../../runtime/reading/logs';
import { bold } from '../terminal/line';
import { LineSplitter } from '../terminal/line-splitter';
import type { Output } from '../terminal/output';

interface LogCursor {
  log: Log;
  offset: number;
  decoder: StringDecoder;
  splitter: LineSplitter;
}

/** Prints logs that may still be growing, each under a heading, without holding one in memory. */
export class LogPrinter {
  private readonly positions = new Map<string, LogCursor>();
  private last: Log | null = null;

  constructor(private readonly output: Output) {}

  /** Prints what has been written to these logs since the last call. */
  async printNew(logs: Log[]): Promise<void> {
    for (const [i, log] of logs.entries()) {
      const position = this.positions.get(log.file) ?? {
        log,
        offset: 0,
        decoder: new StringDecoder(),
        splitter: new LineSplitter(),
      };
      this.positions.set(log.file, position);
      if (statSync(log.file).size > position.offset) await this.printFrom(position);
      if (i < logs.length - 1) this.print(position.log, position.splitter.flush());
    }
  }

  /** Prints the lines that never ended, and tells whether there was any output at all. */
  finish(): boolean {
    for (const { log, splitter } of this.positions.values()) this.print(log, splitter.flush());
    return this.last !== null;
  }

  private async printFrom(position: LogCursor): Promise<void> {
    for await (const bytes of createReadStream(position.log.file, { start: position.offset })) {
      if (this.output.closed) return;
      position.offset += bytes.length;
      this.print(position.log, position.splitter.push(position.decoder.write(bytes)));
      await this.output.flushed();
    }
  }

  private print(log: Log, lines: string[]): void {
    if (lines.length === 0) return;
    if (log !== this.last) {
      const part = log.criterion === null ? '' : `, criterion ${log.criterion}`;
      this.output.print([
        ...(this.last ? [[]] : []),
        [bold(log.hook ? `── ${log.hook} hook` : `── ${log.stage}, attempt ${log.attempt}${part}`)],
      ]);
      this.last = log;
    }
    this.output.print(lines.map((line) => [line]));
  }
}
