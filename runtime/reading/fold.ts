import { basename } from 'node:path';
import { PLAN_FORMAT } from '../../compiler/plan';
import { apply, initialState } from '../core/apply/run-events';
import type { Recorded } from '../core/events';
import type { State } from '../core/state';
import { problem } from '../errors';
import { type Disk, localDisk } from '../store/disk';
import { JournalReader } from '../store/journal-reader';

/** A run's state, kept up to date from its journal. */
export class Fold {
  readonly reader: JournalReader<Recorded>;
  private folded: State | undefined;

  /** `listener` hears each event once it has been applied. */
  constructor(
    dir: string,
    disk: Disk = localDisk,
    private readonly listener?: (event: Recorded, state: State) => void,
  ) {
    this.reader = new JournalReader(disk, dir);
    this.catchUp();
  }

  get state(): State {
    if (!this.folded) throw new Error('The journal has no first event');
    return this.folded;
  }

  /** Reads only the new bytes, and says whether they held anything. */
  catchUp(): boolean {
    return this.reader.read((event) => {
      if ('plan' in event && event.plan.format > PLAN_FORMAT) {
        const run = basename(this.reader.dir);
        throw problem('newer-plan', { run, format: event.plan.format, known: PLAN_FORMAT });
      }
      if (event.type === 'run-started' && !this.folded) this.folded = initialState(this.reader.dir, event);
      else apply(this.state, event);
      this.listener?.(event, this.state);
    });
  }
}
