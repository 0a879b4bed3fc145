import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** Reads at most `limit` bytes from `offset` on. The file may be huge, or a pipe or device that never ends. */
export function readBytes(path: string, limit: number, offset = 0): Buffer {
  const fd = openSync(path, 'r');
  try {
    const stats = fstatSync(fd);
    // A pipe, a device and a file in /proc do not give their size, so the limit stands in for it.
    const useSize = (stats.isFile() && stats.size > 0) || limit === Number.POSITIVE_INFINITY;
    const bytes = Buffer.allocUnsafe(useSize ? Math.max(0, Math.min(limit, stats.size - offset)) : limit);
    let filled = 0;
    while (filled < bytes.length) {
      // A pipe cannot be read at a position, not even at 0.
      const count = readSync(fd, bytes, filled, bytes.length - filled, offset > 0 ? offset + filled : null);
      if (count === 0) break;
      filled += count;
    }
    return bytes.subarray(0, filled);
  } finally {
    closeSync(fd);
  }
}
