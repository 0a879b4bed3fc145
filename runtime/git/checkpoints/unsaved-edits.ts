// Noticing a file that was saved after a restore's rescue was taken, and that the restore must therefore not replace.

import { createHash } from 'node:crypto';
import { closeSync, constants, openSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { listSome } from '../../../compiler/reporting/wording';
import { errorCode } from '../../system/files';
import { absolutePath, lstatAt } from '../plumbing/file-lookup';
import { quoted } from '../plumbing/paths';
import { GitError } from '../plumbing/run-git';

/** A restore has done all but these paths, where something is on disk that its rescue lacks. */
export class UnsavedEdits extends GitError {
  constructor(
    root: string,
    readonly paths: string[],
  ) {
    super(
      `Cannot restore the files in ${root}: ${listSome(paths.map(quoted))} ${paths.length > 1 ? 'are in the way, and have' : 'is in the way, and has'} not been saved. Stop what is writing there, or move it elsewhere, and try again`,
    );
  }
}

const chunk = Buffer.allocUnsafe(1 << 16);

/** The id that git would give a file's or a link's content. */
function objectOf(file: Buffer, stats: Stats): string {
  const hash = createHash('sha1');
  if (stats.isSymbolicLink()) {
    const target = readlinkSync(file, 'buffer');
    return hash.update(`blob ${target.length}\0`).update(target).digest('hex');
  }
  hash.update(`blob ${stats.size}\0`);
  // A pipe that has just taken the file's place would block.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    for (let size = readSync(descriptor, chunk); size > 0; size = readSync(descriptor, chunk))
      hash.update(chunk.subarray(0, size));
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('hex');
}

/** Whether replacing a path loses nothing, given the object that the rescue has for it. Call it at the last instant. */
export function isSaved(root: string, path: string, object: string | undefined): boolean {
  // Only a scratch folder is written without a rescue.
  if (object === undefined) return true;
  const before = lstatAt(root, path);
  if (!before) return true;
  if (!before.isFile() && !before.isSymbolicLink()) return !before.isDirectory();
  try {
    if (objectOf(absolutePath(root, path), before) !== object) return false;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return false;
    throw error;
  }
  // Reading a large file takes long enough for another edit.
  const after = lstatAt(root, path);
  return after?.ino === before.ino && after.ctimeMs === before.ctimeMs && after.size === before.size;
}
