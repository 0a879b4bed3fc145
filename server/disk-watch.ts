// Reads and watches files and folders that may be missing, or may go at any time.

import { type Dirent, existsSync, type FSWatcher, readdirSync, type Stats, statSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { MAX_FILE_BYTES } from '../compiler/files/limits';
import { listFolder } from '../runtime/system/list-folder';
import { readBytes } from '../runtime/system/read-bytes';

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

  /** A folder changes when it gains or loses an entry. Undefined for a path that is no folder. */
  list(folder: string): ReturnType<typeof listFolder> {
    if (!statOf(folder)?.isDirectory()) return undefined;
    this.watch(folder).stamps.set(folder, stampOf(folder));
    return listFolder(folder);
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
  const stats = statOf(file);
  if (stats?.isDirectory()) return JSON.stringify([stats.ino, listFolder(file)]);
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Watches a folder that may not exist yet, or may be deleted and made again. */
export class FolderWatch {
  private watcher: FSWatcher | undefined;

  constructor(
    /** Called with the name of the entry that changed, where that is known. */
    private readonly changed: (name?: string) => void,
  ) {}

  /**
   * Starts afresh, on the folder or else its nearest parent. Call it before reading, and again after
   * each change. False if the system refuses, as when it has run out of watches.
   */
  restart(folder: string): boolean {
    // The old watch ends only once the new one has begun, so that nothing falls between them.
    const old = this.watcher;
    this.watcher = undefined;
    let [watched, missing] = [folder, ''];
    while (!existsSync(watched) && dirname(watched) !== watched)
      [watched, missing] = [dirname(watched), watched];
    try {
      this.watcher = watch(watched, { persistent: false }, (_, name) => {
        // While a parent such as .git is watched instead, only changes on the way to the folder count.
        if (!missing) this.changed(name ?? undefined);
        else if (!name || name === basename(missing) || name === basename(watched)) this.changed();
      }).on('error', () => this.changed());
    } catch {
      return false;
    } finally {
      old?.close();
    }
    if (missing && existsSync(missing)) this.changed();
    return true;
  }

  close(): void {
    this.watcher?.close();
    this.watcher = undefined;
  }
}
