import { closeSync, openSync, writeFileSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import type { Masker } from './masker';

/** Output on its way to a log and to whoever is watching, with its secrets masked. */
export class MaskedLog {
  private readonly log: LogWriter;
  private readonly decoder = new StringDecoder();

  constructor(
    file: string,
    private readonly masker: Masker,
    private readonly onText: (text: string) => void,
  ) {
    this.log = new LogWriter(file);
  }

  write(chunk: Buffer, last = false): void {
    const bytes = this.masker.push(chunk, last);
    if (bytes.length === 0) return;
    this.log.write(bytes);
    this.onText(this.decoder.write(bytes));
  }

  /** Gives the end of the output. */
  close(): string {
    try {
      this.write(Buffer.alloc(0), true);
      return this.log.tail();
    } finally {
      this.log.close();
    }
  }
}

const TAIL_BYTES = 4096;

/** Streams a command's output to its log, and keeps only the end in memory. */
class LogWriter {
  private fd: number | undefined;
  private end = Buffer.alloc(0);
  private length = 0;

  constructor(private readonly file: string) {}

  write(chunk: Buffer): void {
    // Appending keeps what the same command printed before an interruption.
    this.fd ??= openSync(this.file, 'a');
    writeFileSync(this.fd, chunk);
    this.length += chunk.length;
    this.end = Buffer.concat([this.end, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
  }

  /** The end of the output as plain text, from the start of a line where there is one. */
  tail(): string {
    const text = stripVTControlCharacters(this.end.toString()).replaceAll('\0', '');
    return this.length > TAIL_BYTES ? `…\n${text.slice(text.trimEnd().indexOf('\n') + 1)}` : text;
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
  }
}
