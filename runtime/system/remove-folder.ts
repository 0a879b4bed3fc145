// Removes a folder of Pawl's own, whatever work has left in it.
import { chmodSync, lstatSync, readdirSync, rmSync } from 'node:fs';
import { sep } from 'node:path';

/** It follows no link, and is content if nothing is there. A file or a link at the path is removed too. */
export function removeFolder(path: string | Buffer): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    // Only root can empty a read-only folder, such as those of Go's module cache.
    makeFoldersWritable(Buffer.from(path));
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Files keep their modes, since one may be a hard link to a file of the user's. */
function makeFoldersWritable(path: Buffer): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return;
  if ((stats.mode & 0o700) !== 0o700) chmodSync(path, stats.mode | 0o700);
  for (const name of readdirSync(path, 'buffer'))
    makeFoldersWritable(Buffer.concat([path, Buffer.from(sep), name]));
}
