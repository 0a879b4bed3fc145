// The files that changed just before they were saved. Git compares times in whole seconds, so it can miss another
// edit in that second which keeps the size, as `cp -p` can. Their exact ctimes tell, and are kept for the next process.

import { readFileSync, writeFileSync } from 'node:fs';
import { lstatAt, type SizeAndTime } from '../plumbing/file-lookup';

/** After this long, any further edit gives a file a ctime in a later second. */
const SETTLED_MS = 2000;

export class RecentFiles {
  private ctimes = new Map<string, number>();

  constructor(
    private readonly root: string,
    private readonly file: string,
  ) {}

  /** Says whether the list could be read. Without it, the index cannot be trusted. */
  load(): boolean {
    try {
      this.ctimes = new Map(JSON.parse(readFileSync(this.file, 'utf8')));
      return true;
    } catch {
      return false;
    }
  }

  /** Those that have changed again, with their new ctimes. */
  edited(): Map<string, number | undefined> {
    const settled = Date.now() - SETTLED_MS;
    const edited = new Map<string, number | undefined>();
    for (const [path, ctimeMs] of this.ctimes) {
      const now = lstatAt(this.root, path)?.ctimeMs;
      if (now !== ctimeMs) edited.set(path, now);
      else if (ctimeMs < settled) this.ctimes.delete(path);
    }
    return edited;
  }

  /** Call it once `removed` have left the index and before `added` enter it, so that a kill hides no edit. */
  save(removed: string[], added: Map<string, SizeAndTime>, lookedAt: number): void {
    for (const path of removed) this.ctimes.delete(path);
    for (const [path, { ctimeMs }] of added) {
      if (ctimeMs > lookedAt - SETTLED_MS) this.ctimes.set(path, ctimeMs);
    }
    writeFileSync(this.file, JSON.stringify([...this.ctimes]));
  }
}
