// Writes a journal. Only the holder of the run's lock may.

import { dirname, join } from 'node:path';
import type { Event } from '../core/events';
import { formatOf } from '../core/formats';
import { storeError } from '../errors';
import { detach } from './attachments';
import { type Disk, type DiskFile, writeAll, writeSynced } from './disk';
import type { JournalReader } from './journal-reader';
import { draftFolder, journalFile } from './layout';
import { type Cursor, encodeRecord, START } from './records';

export class Journal<E extends Event> {
  private file: DiskFile | undefined;
  private failure: Error | undefined;

  private constructor(
    private readonly disk: Disk,
    private readonly dir: string,
    private cursor: Cursor,
    /** What must be done to the file before anything is added to it. */
    private readonly prepare?: (file: DiskFile) => void,
  ) {}

  /** Makes the run's folder, which appears whole or not at all. */
  static create<E extends Event>(disk: Disk, dir: string, events: E[]): Journal<E> {
    try {
      const draft = draftFolder(dir);
      disk.makeFolder(draft);
      const stored = events.map((event, index) => detach(disk, draft, event, index === 0));
      const { bytes, cursor } = encodeRecord(stored, START, formatOf(events));
      writeSynced(disk, journalFile(draft), bytes);
      disk.syncFolder(draft);
      disk.rename(draft, dir);
      disk.syncFolder(dirname(dir));
      return new Journal(disk, dir, cursor);
    } catch (error) {
      throw storeError(error, dir);
    }
  }

  /** Goes on from where a reader ended. Nothing is changed until the first append. */
  static continue<E extends Event>(reader: JournalReader<E>, onTorn: (copy?: string) => void): Journal<E> {
    const { disk, dir, cursor, previous, torn } = reader;
    return new Journal(disk, dir, cursor, (file) => {
      const end = disk.read(journalFile(dir), previous.offset);
      const lastLength = cursor.offset - previous.offset;
      const copy = torn
        ? keepCopy(disk, join(dir, `torn-${cursor.offset}`), end.subarray(lastLength))
        : undefined;
      if (torn) file.truncate(cursor.offset);
      // After a failed sync, a record can be readable and yet never reach the disk unless it is rewritten.
      writeAll(file, end.subarray(0, lastLength), previous.offset);
      file.sync();
      if (previous.lines === 0) disk.syncFolder(dirname(dir));
      if (torn) onTorn(copy);
    });
  }

  /** Adds the events as one record, which is on disk when this returns. */
  append(events: E[]): void {
    // After a failed write or sync nothing is known about the file, so it is never tried again.
    if (this.failure) throw this.failure;
    try {
      if (!this.file) {
        this.file = this.disk.open(journalFile(this.dir), 'update');
        this.prepare?.(this.file);
      }
      const stored = events.map((event) => detach(this.disk, this.dir, event, false));
      const { bytes, cursor } = encodeRecord(stored, this.cursor, formatOf(events));
      writeAll(this.file, bytes, this.cursor.offset);
      this.file.sync();
      this.cursor = cursor;
    } catch (error) {
      this.failure = storeError(error, this.dir);
      throw this.failure;
    }
  }

  close(): void {
    this.file?.close();
    this.file = undefined;
  }
}

function keepCopy(disk: Disk, path: string, bytes: Buffer): string | undefined {
  try {
    writeSynced(disk, path, bytes);
    return path;
  } catch {
    // A full disk is the usual cause of a torn record, and must not also prevent its repair.
    return undefined;
  }
}
