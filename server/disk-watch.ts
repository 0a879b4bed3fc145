import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { MAX_FILE_BYTES } from '../compiler/files/limits';
import { readBytes } from '../runtime/system/read-bytes';
import { FolderWatch } from './folder-watch';

/** How long to wait after a change, since a save may be several writes. */
const SETTLE_MS = 20;

interface Watched {
  watch: FolderWatch;
  /** Each file's inode, size and change time when it was last read. */
  stamps: Map<string, string>;
  settling?: NodeJS.Timeout;
}

/** Reads files, and calls `changed` once when one that was read changes, appears or is deleted. */
export class DiskWatch {
  private readonly folders = new Map<string, Watched>();

  constructor(private readonly changed: (file: string) => void) {}

  /** Throws as `fs.readFileSync` does. */
  read(file: string): Buffer {
    this.watch(dirname(file)).stamps.set(file, stampOf(file));
    const stats = statSync(file);
    // A pipe or a device might never end.
    if (!stats.isFile() && !stats.isDirectory()) throw new Error('it is not a regular file.');
    return readBytes(file, MAX_FILE_BYTES + 1);
  }

  private watch(folder: string): Watched {
    let watched = this.folders.get(folder);
    if (!watched) {
      watched = { watch: new FolderWatch(() => this.lookSoon(folder)), stamps: new Map() };
      this.folders.set(folder, watched);
      watched.watch.restart(folder);
    }
    return watched;
  }

  private lookSoon(folder: string): void {
    const watched = this.folders.get(folder);
    if (watched) watched.settling ??= setTimeout(() => this.look(folder, watched), SETTLE_MS);
  }

  private look(folder: string, watched: Watched): void {
    watched.settling = undefined;
    watched.watch.restart(folder);
    const stale = [...watched.stamps]
      .filter(([file, stamp]) => stampOf(file) !== stamp)
      .map(([file]) => file);
    for (const file of stale) watched.stamps.delete(file);
    if (watched.stamps.size === 0) {
      watched.watch.close();
      this.folders.delete(folder);
    }
    for (const file of stale) this.changed(file);
  }
}

function stampOf(file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(file);
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    return '';
  }
}
