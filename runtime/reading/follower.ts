import { storeError } from '../errors';
import { lockFile } from '../store/layout';
import { isLocked } from '../store/lock';
import type { RunSummary } from '../summary';
import { Fold } from './fold';
import { summarize } from './summarize';

/** Reads a run again and again, at the cost of what is new. */
export class RunFollower {
  private fold: Fold | undefined;

  constructor(readonly dir: string) {}

  read(): RunSummary {
    try {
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
