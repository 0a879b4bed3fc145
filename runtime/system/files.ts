// The file operations that Windows does otherwise.
import { spawnSync } from 'node:child_process';
import {
  closeSync,
  fsyncSync,
  openSync,
  type PathLike,
  promises,
  renameSync,
  statfsSync,
  writeFileSync,
} from 'node:fs';

const PAUSES_MS = [5, 10, 20, 50, 100, 200, 500, 1000];

function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Windows refuses some changes for as long as a reader or a virus scanner has the file open. */
export function retryIfBusy(change: () => void, platform = process.platform, wait = pause): void {
  for (const ms of platform === 'win32' ? PAUSES_MS : []) {
    try {
      change();
      return;
    } catch (error) {
      if (!['EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error) ?? '')) throw error;
      wait(ms);
    }
  }
  change();
}

/** The path that a failed operation was writing, if the error has one. */
export function pathOfError(error: unknown): string | undefined {
  const { dest, path } = (error ?? {}) as { dest?: string; path?: string };
  return dest ?? path;
}

/** For a file outside the store. Node's error for a failed write lacks the path, which tells the disk that is full. */
export function writeNamedFile(path: string, data: string | Buffer, options?: { flush: boolean }): void {
  try {
    writeFileSync(path, data, options);
  } catch (error) {
    throw Object.assign(error as Error, { path });
  }
}

/** Whether the disk that holds a path has next to no room. */
export function isFull(path: string): boolean {
  try {
    const { bavail, bsize } = statfsSync(path);
    return bavail * bsize < 1 << 20;
  } catch {
    return false;
  }
}

export function rename(from: PathLike, to: PathLike): void {
  retryIfBusy(() => renameSync(from, to));
}

/** Windows syncs only a file that is open for writing. */
export function syncFile(path: string): void {
  const fd = openSync(path, process.platform === 'win32' ? 'r+' : 'r');
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

/** Whether Windows takes the name for a device, which it does whatever follows a dot. */
export function isDeviceName(name: string): boolean {
  return /^(con|prn|aux|nul|com[1-9]|lpt[1-9])(\.|$)/i.test(name);
}

/** The system's name for a failure, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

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

/** For the user's files and folders, which may have gone or be closed to us. */
export async function syncIfAllowed(path: PathLike): Promise<void> {
  try {
    const file = await promises.open(path, process.platform === 'win32' ? 'r+' : 'r');
    await file.sync().finally(() => file.close());
  } catch (error) {
    if (['ENOSPC', 'EDQUOT', 'EIO'].includes(errorCode(error) ?? '')) throw error;
  }
}

/** Puts on disk all that has been written to the file system of a folder, where the system has a way to. */
export function syncFileSystem(folder: string): void {
  if (process.platform !== 'win32')
    spawnSync('sync', process.platform === 'linux' ? ['-f', folder] : [], { stdio: 'ignore' });
}
