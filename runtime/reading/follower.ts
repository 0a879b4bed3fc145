import { statSync } from 'node:fs';
import { storeError } from '../errors';
import { journalFile, lockFile } from '../store/layout';
import { isLocked } from '../store/lock';
import type { RunSummary } from '../summary';
import { Fold } from './fold';
import { summarize } from './summarize';

/** Reads a run again and again, at the cost of what is new. */
export class RunFollower {
  private fold: Fold | undefined;
  private inode: number | undefined;

  constructor(readonly dir: string) {}

  read(): RunSummary {
    try {
      // A repair or a load puts another file in the journal's place.
      const inode = statSync(journalFile(this.dir), { throwIfNoEntry: false })?.ino;
      if (inode !== this.inode) this.fold = undefined;
      this.inode = inode;
      this.fold?.catchUp();
      this.fold ??= new Fold(this.dir);
      for (;;) {
        const { state } = this.fold;
        if (state.rest || isLocked(lockFile(this.dir))) return summarize(state, 'running');
        // The owner may have come to rest and left between the reading and the probe.
        if (!this.fold.catchUp()) return summarize(state, 'interrupted');
      }
    } catch (error) {
      this.fold = undefined;
      throw storeError(error, this.dir);
    }
  }
}
