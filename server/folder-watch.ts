import { existsSync, type FSWatcher, watch } from 'node:fs';
import { basename, dirname } from 'node:path';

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
