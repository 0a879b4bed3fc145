// A kernel lock on a file that is never deleted. Nothing goes stale: a dead holder's lock is gone with it.
import { closeSync } from 'node:fs';
import { errorCode } from '../system/files';
import { type LockMode, openLocked } from '../system/locking';
import { sleep } from '../system/timers';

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
