import { closeSync, fsyncSync, openSync } from 'node:fs';

/** Puts a folder's list of names on disk, after a create or a rename. Windows has no way to ask for that. */
export function syncFolder(path: string | Buffer): void {
  if (process.platform === 'win32') return;
  const fd = openSync(path, 'r');
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}
