// Reads a journal. Readers never repair: a torn end may be a record that is still being written.

import { basename } from 'node:path';
import { JOURNAL_FORMAT } from '../core/formats';
import { messageOf, PawlError, problem } from '../errors';
import { attach } from './attachments';
import type { Disk } from './disk';
import { journalFile } from './layout';
import { type Cursor, START, scanRecords } from './records';

/** A journal that is sound only as far as `sound`. */
export class Damage extends PawlError {
  constructor(
    worded: PawlError,
    readonly sound: Cursor,
  ) {
    super(worded.code, worded);
  }
}

export class JournalReader<E extends object> {
  /** The end of the last sound record, and its start. */
  cursor: Cursor = START;
  previous: Cursor = START;
  torn = false;

  constructor(
    readonly disk: Disk,
    readonly dir: string,
  ) {}

  /** Hands over the events that are new since the last call, and says whether there were any. */
  read(consume: (event: E) => void): boolean {
    const { records, end } = scanRecords(this.newBytes(), this.cursor);
    for (const { format, events, cursor } of records) {
      if (format !== undefined && format > JOURNAL_FORMAT) {
        throw problem('newer-format', { run: basename(this.dir), what: `journal format ${format}` });
      }
      try {
        for (const event of events.map((stored) => attach(this.disk, this.dir, stored))) consume(event as E);
      } catch (error) {
        throw error instanceof PawlError ? error : this.damage(messageOf(error));
      }
      this.previous = this.cursor;
      this.cursor = cursor;
    }
    if (end === 'corrupt') throw this.damage('the record there does not match its checksum');
    this.torn = end === 'torn';
    return records.length > 0;
  }

  private newBytes(): Buffer {
    try {
      return this.disk.read(journalFile(this.dir), this.cursor.offset);
    } catch (error) {
      throw this.damage(messageOf(error));
    }
  }

  private damage(cause: string): Error {
    const { lines, offset } = this.cursor;
    const file = journalFile(this.dir);
    const place = { run: basename(this.dir), file, line: lines + 1, offset };
    return new Damage(problem('damaged-journal', { ...place, cause }), this.cursor);
  }
}

/** A run's first event without its attachments, for finding a run without reading it. */
export function readFirstEvent(disk: Disk, dir: string): object | undefined {
  for (let limit = 4096; ; limit *= 16) {
    const bytes = disk.read(journalFile(dir), 0, limit);
    const end = bytes.indexOf('\n');
    if (end >= 0) return scanRecords(bytes.subarray(0, end + 1), START).records[0]?.events[0];
    if (bytes.length < limit) return undefined;
  }
}
