// The few file operations that durability rests on, so that a test can put a faulty disk under them.

import fs from 'node:fs';
import { rename, syncFolder } from '../system/files';
import { readBytes } from '../system/read-bytes';

export interface Disk {
  /** The file's bytes from `offset` to its end, or at most `limit` of them. */
  read(path: string, offset: number, limit?: number): Buffer;
  open(path: string, mode: 'create' | 'update'): DiskFile;
  /** False if it was there already. */
  makeFolder(path: string): boolean;
  rename(from: string, to: string): void;
  syncFolder(path: string): void;
}

export interface DiskFile {
  /** Returns how many bytes were written, which may be fewer than all. */
  write(bytes: Buffer, position: number): number;
  truncate(length: number): void;
  sync(): void;
  close(): void;
}

export const localDisk: Disk = {
  read: (path, offset, limit = Number.POSITIVE_INFINITY) => readBytes(path, limit, offset),
  open(path, mode) {
    // Not append mode, which cannot truncate on Windows.
    const fd = fs.openSync(path, mode === 'create' ? 'w' : 'r+');
    return {
      write: (bytes, position) => fs.writeSync(fd, bytes, 0, bytes.length, position),
      truncate: (length) => fs.ftruncateSync(fd, length),
      sync: () => fs.fdatasyncSync(fd),
      close: () => fs.closeSync(fd),
    };
  },
  makeFolder: (path) => fs.mkdirSync(path, { recursive: true }) !== undefined,
  rename,
  syncFolder,
};

export function writeAll(file: DiskFile, bytes: Buffer, position: number): void {
  for (let done = 0; done < bytes.length; ) done += file.write(bytes.subarray(done), position + done);
}

/** Writes a whole file. Its name is durable only once the caller has synced its folder. */
export function writeSynced(disk: Disk, path: string, bytes: Buffer): void {
  const file = disk.open(path, 'create');
  try {
    writeAll(file, bytes, 0);
    file.sync();
  } finally {
    file.close();
  }
}
