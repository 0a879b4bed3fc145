// The indexes that are kept between snapshots, each under a workspace's path or another name. All are caches.

import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../../system/files';
import { indexFolder } from '../plumbing/object-store';

function folderOf(store: string, name: string): string {
  return indexFolder({ gitDir: join(store, 'files.git') }, name);
}

export function dropIndex(store: string, name: string): void {
  rmSync(folderOf(store, name), { recursive: true, force: true });
}

/** Does nothing if there is none to move, or the other name has one. */
export function moveIndex(store: string, from: string, to: string): void {
  try {
    renameSync(folderOf(store, from), folderOf(store, to));
  } catch (error) {
    // Windows says EPERM of a folder that is in the way.
    if (!['ENOENT', 'ENOTEMPTY', 'EEXIST', 'EPERM'].includes(errorCode(error) ?? '')) throw error;
  }
}

/**
 * Whoever takes a snapshot without the workspace's lock needs an index of its own, under `name`. This lends it the one
 * that the last such reader left, so that only changed files are read. Of two readers at once, one starts from nothing.
 */
export async function withReadersIndex<T>(
  store: string,
  root: string,
  name: string,
  read: () => Promise<T>,
): Promise<T> {
  const spare = `${root}\0reader`;
  moveIndex(store, spare, name);
  try {
    return await read();
  } finally {
    moveIndex(store, name, spare);
    dropIndex(store, name);
  }
}
