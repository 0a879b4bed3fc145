// Cuts a damaged journal. Until the last rename the run is as damaged as before, and cutting again is harmless.

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { removeFolder } from '../system/remove-folder';
import { localDisk as disk, writeSynced } from './disk';
import { damagedFolder, journalFile } from './layout';
import { type Cursor, encodeRecord } from './records';

/** `length` is the number of events before `sound`, and `events` follow them. Gives the folder of the copy. */
export function cutJournal(dir: string, sound: Cursor, length: number, events: object[]): string {
  const file = journalFile(dir);
  const damaged = disk.read(file, 0);
  const copy = damagedFolder(dir, damaged);
  disk.makeFolder(copy);
  writeSynced(disk, journalFile(copy), damaged);
  setAsideAttempts(dir, copy, length);
  for (const folder of [copy, dir]) disk.syncFolder(folder);

  const record = encodeRecord(events, sound);
  // Damage to the last record passes for a torn write, and this one must never be dropped in silence.
  const seal = encodeRecord([], record.cursor);
  writeSynced(
    disk,
    `${file}.new`,
    Buffer.concat([damaged.subarray(0, sound.offset), record.bytes, seal.bytes]),
  );
  disk.rename(`${file}.new`, file);
  disk.syncFolder(dir);
  return copy;
}

/** An attempt's folder is named for its event's position, which a later attempt will now be given. */
function setAsideAttempts(dir: string, copy: string, length: number): void {
  const [from, to] = [join(dir, 'attempts'), join(copy, 'attempts')];
  const lost = existsSync(from)
    ? readdirSync(from).filter((name) => Number.parseInt(name, 10) >= length)
    : [];
  if (lost.length === 0) return;
  disk.makeFolder(to);
  for (const name of lost) {
    removeFolder(join(to, name));
    disk.rename(join(from, name), join(to, name));
  }
  for (const folder of [to, from]) disk.syncFolder(folder);
}
