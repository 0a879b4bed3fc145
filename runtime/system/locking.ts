// Kernel locks. Each belongs to an open file, and ends when the last process with that file open ends.
import { spawnSync } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';
import { errorCode } from './files';

/** This machine or file system gives no way to lock. */
export class LockError extends Error {
  override readonly name = 'LockError';
}

export type LockMode = 'exclusive' | 'shared';

const ACCESS = { exclusive: constants.O_RDWR | constants.O_CREAT, shared: constants.O_RDONLY };

/** Where `open` itself can lock: the flags that Node has no names for, and the error that means busy. */
const LOCKING_OPEN: Partial<Record<NodeJS.Platform, Record<LockMode, number> & { busy: string }>> = {
  // O_EXLOCK and O_SHLOCK.
  darwin: { exclusive: 0x20 | constants.O_NONBLOCK, shared: 0x10 | constants.O_NONBLOCK, busy: 'EAGAIN' },
  // UV_FS_O_EXLOCK shares the file with nobody, so any plain open is a shared lock.
  win32: { exclusive: 0x10000000, shared: 0, busy: 'EBUSY' },
};

/** Opens a file and locks it without waiting, or gives undefined if it is busy. Only `exclusive` creates it. */
export function openLocked(file: string, mode: LockMode): number | undefined {
  const flags = LOCKING_OPEN[process.platform];
  if (!flags) return openAndFlock(file, mode);
  try {
    return openSync(file, ACCESS[mode] | flags[mode]);
  } catch (error) {
    if (errorCode(error) === flags.busy) return undefined;
    throw errorCode(error) === 'ENOTSUP' ? unsupported(file, 'its file system has no locks') : error;
  }
}

function openAndFlock(file: string, mode: LockMode): number | undefined {
  const fd = openSync(file, ACCESS[mode]);
  let locked = false;
  try {
    locked = flock(file, fd, mode);
    return locked ? fd : undefined;
  } finally {
    if (!locked) closeSync(fd);
  }
}

function flock(file: string, fd: number, mode: LockMode): boolean {
  const { error, status, signal, stderr } = spawnSync('flock', ['-n', mode === 'shared' ? '-s' : '-x', '3'], {
    stdio: ['ignore', 'ignore', 'pipe', fd],
    encoding: 'utf8',
  });
  if (errorCode(error) === 'ENOENT') {
    throw new LockError(
      `Cannot lock ${file}: there is no flock program on the PATH. Install util-linux (on Alpine, flock).`,
    );
  }
  if (error) throw new LockError(`Cannot lock ${file}: the flock program did not start (${error.message}).`);
  // Ctrl-C reaches the terminal's whole process group, and says nothing about the lock.
  if (signal === 'SIGINT') return flock(file, fd, mode);
  if (status === 0) return true;
  // BusyBox exits with 1 for errors too, but is silent only when the file is busy.
  if (status === 1 && stderr === '') return false;
  throw unsupported(file, stderr.trim() || `flock ended with ${status ?? signal}`);
}

function unsupported(file: string, cause: string): LockError {
  return new LockError(`Cannot lock ${file}: ${cause}. Set PAWL_STORE to a folder on a local disk.`);
}
