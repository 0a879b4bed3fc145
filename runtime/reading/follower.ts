import { statSync } from 'node:fs';
import type { Recorded } from '../core/events';
import type { State } from '../core/state';
import { storeError } from '../errors';
import { localDisk } from '../store/disk';
import { journalFile, lockFile } from '../store/layout';
import { isLocked } from '../store/lock';
import type { RunSummary } from '../summary';
import { Fold } from './fold';
import { summarize } from './summarize';

/** Reads a run again and again, at the cost of what is new. */
export class RunFollower {
  private fold: Fold | undefined;
  private inode: number | undefined;

  /** `listen` is asked for a new listener each time that the journal must be read from its start. */
  constructor(
    readonly dir: string,
    private readonly listen?: () => (event: Recorded, state: State) => void,
  ) {}

  read(): RunSummary {
    return this.readWhole().run;
  }

  /** The state is changed in place by the next reading. */
  readWhole(): { state: State; run: RunSummary } {
    try {
      // A repair or a load puts another file in the journal's place.
      const inode = statSync(journalFile(this.dir), { throwIfNoEntry: false })?.ino;
      if (inode !== this.inode) this.fold = undefined;
      this.inode = inode;
      this.fold?.catchUp();
      this.fold ??= new Fold(this.dir, localDisk, this.listen?.());
      for (;;) {
        const { state } = this.fold;
        if (state.rest || isLocked(lockFile(this.dir))) return { state, run: summarize(state, 'running') };
        // The owner may have come to rest and left between the reading and the probe.
        if (!this.fold.catchUp()) return { state, run: summarize(state, 'interrupted') };
      }
    } catch (error) {
      this.fold = undefined;
      throw storeError(error, this.dir);
    }
  }
}
