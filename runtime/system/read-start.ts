import { closeSync, openSync, readSync } from 'node:fs';

/** At most so many bytes of a file, which may be huge or have no end. */
export function readStart(path: string, most: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(most);
    let [length, added] = [0, 1];
    while (added > 0 && length < most) {
      added = readSync(descriptor, buffer, length, most - length, null);
      length += added;
    }
    return buffer.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}
