// A snapshot leans on objects before any journal names them, so none may be removed while one is taken.
// Whoever writes checkpoints shares this lock, and whoever removes them holds it alone.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { problem } from '../errors';
import { type Lock, takeLock } from './lock';

const COLLECTION_MS = 10 * 60_000;

function filesLock(store: string): string {
  mkdirSync(join(store, 'locks'), { recursive: true });
  const file = join(store, 'locks', '.files');
  // On Windows, a file that is locked cannot be opened.
  if (!existsSync(file)) writeFileSync(file, '', { flag: 'a' });
  return file;
}

/** Waits for a collection that is under way. */
export async function lockFilesShared(store: string): Promise<Lock> {
  const lock = await takeLock(filesLock(store), COLLECTION_MS, 'shared');
  if (!lock) throw problem('store-busy', { store });
  return lock;
}

/** Undefined while checkpoints are in use. */
export function lockFilesExclusive(store: string): Promise<Lock | undefined> {
  return takeLock(filesLock(store), 500);
}
