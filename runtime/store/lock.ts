// A kernel lock on a file that is never deleted. Nothing goes stale: a dead holder's lock is gone with it.

import { closeSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { problem } from '../errors';
import { errorCode } from '../system/files';
import { type LockMode, openLocked } from '../system/locking';
import { sleep } from '../system/timers';
import { storeOfRun } from './layout';

export { LockError } from '../system/locking';

export interface Lock {
  /** A child that is handed this descriptor holds the lock too. */
  fd: number;
  release(): void;
}

const RETRY_MS = 20;

/** Takes the lock, or gives undefined if it stayed busy for that long. A reader's probe holds it for a moment. */
export async function takeLock(
  file: string,
  waitMs: number,
  mode: LockMode = 'exclusive',
): Promise<Lock | undefined> {
  const deadline = performance.now() + waitMs;
  for (;;) {
    const fd = openLocked(file, mode);
    if (fd !== undefined) return held(fd);
    if (performance.now() >= deadline) return undefined;
    // Uneven pauses, so as not to fall into step with a reader that polls.
    await sleep(RETRY_MS * (0.5 + Math.random()));
  }
}

function held(fd: number): Lock {
  let released = false;
  return {
    fd,
    release(): void {
      // A second close could hit another file that was given the same number.
      if (!released) closeSync(fd);
      released = true;
    },
  };
}

/** Whether a live process holds the lock. It writes nothing, and probes do not see each other. */
export function isLocked(file: string): boolean {
  try {
    const fd = openLocked(file, 'shared');
    if (fd !== undefined) closeSync(fd);
    return fd === undefined;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return false;
    throw error;
  }
}

const COLLECTION_MS = 10 * 60_000;

/**
 * A snapshot uses objects before any journal names them, so none may be removed while one is taken.
 * Whoever writes checkpoints shares this lock, and whoever removes them holds it alone.
 */
function filesLock(store: string): string {
  return sharableLock(store, '.files');
}

function sharableLock(store: string, name: string): string {
  mkdirSync(join(store, 'locks'), { recursive: true });
  const file = join(store, 'locks', name);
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

/**
 * A fork reads a run that it does not own, and shares this lock meanwhile. Whoever removes the run holds it alone.
 * Undefined if a fork is being made.
 */
export function lockRemoval(runDir: string, mode: LockMode): Promise<Lock | undefined> {
  const file = sharableLock(storeOfRun(runDir), `.removal-${basename(runDir)}`);
  return takeLock(file, mode === 'shared' ? COLLECTION_MS : 0, mode);
}

/** Whoever writes a run's view holds this. */
export async function lockView(dir: string): Promise<Lock> {
  const lock = await takeLock(sharableLock(storeOfRun(dir), `.view-${basename(dir)}`), COLLECTION_MS);
  if (!lock) throw problem('run-busy', { run: basename(dir) });
  return lock;
}

/** Runs `body`, and then releases the lock. */
export async function holding<T>(lock: Lock, body: () => Promise<T>): Promise<T> {
  try {
    return await body();
  } finally {
    lock.release();
  }
}
