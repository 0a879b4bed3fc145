import { StringDecoder } from 'node:string_decoder';
import { LogWriter } from '../../store/log';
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
