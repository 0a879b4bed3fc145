// The files that work keeps in $PAWL_ARTIFACTS.

import { cpSync, existsSync, lstatSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode, syncFile, syncFolder } from '../system/files';
import { removeFolder } from '../system/remove-folder';

export function clearArtifacts(folder: string): void {
  if (existsSync(folder)) removeFolder(folder);
}

/** Replaces `to`, which a kill may have left half copied. Sockets and pipes hold nothing to copy. */
export function copyArtifacts(from: string, to: string): void {
  const filter = (path: string): boolean => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats !== undefined && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink());
  };
  clearArtifacts(to);
  cpSync(from, to, { recursive: true, verbatimSymlinks: true, filter });
  syncArtifacts(to);
}

/** Later stages read them, so they must be on disk before a record says that the work is done. */
export function syncArtifacts(folder: string): void {
  if (!existsSync(folder) || !syncContents(folder)) return;
  const attempt = dirname(folder);
  for (const above of [attempt, dirname(attempt), dirname(dirname(attempt))]) syncFolder(above);
}

/** Says whether the folder had any entries. */
function syncContents(folder: string): boolean {
  const entries = readdirSync(folder, { withFileTypes: true });
  for (const entry of entries) {
    const path = join(folder, entry.name);
    try {
      if (entry.isDirectory()) syncContents(path);
      else if (entry.isFile()) syncFile(path);
    } catch (error) {
      // The work may still be moving its files about, and may keep some to itself.
      if (!['ENOENT', 'EACCES', 'EPERM'].includes(errorCode(error) ?? '')) throw error;
    }
  }
  if (entries.length > 0) syncFolder(folder);
  return entries.length > 0;
}
