import { basename } from 'node:path';
import { DONE_BY, EVIDENCE_KINDS } from '../../compiler/kinds';
import { PLAN_FORMAT } from '../../compiler/plan';
import { fillDefaults } from '../../compiler/plan-defaults';
import { walkStages, workAndEvidence } from '../../compiler/stage-walk';
import { apply, initialState } from '../core/apply/run-events';
import type { Recorded } from '../core/events';
import { EVENT_FORMATS } from '../core/formats';
import type { State } from '../core/state';
import { problem } from '../errors';
import { type Disk, localDisk } from '../store/disk';
import { JournalReader } from '../store/journal-reader';
import { type LeftOut, readLeftOut, withTreesReplaced } from '../store/left-out';
import { readView, type View } from '../store/shared/note';

/** A run's state, kept up to date from its journal. */
export class Fold {
  readonly reader: JournalReader<Recorded>;
  readonly leftOut: LeftOut | undefined;
  readonly view: View | undefined;
  private folded: State | undefined;

  /** `listener` hears each event once it has been applied. */
  constructor(
    dir: string,
    disk: Disk = localDisk,
    private readonly listener?: (event: Recorded, state: State) => void,
  ) {
    this.reader = new JournalReader(disk, dir);
    this.leftOut = readLeftOut(dir);
    this.view = readView(dir);
    this.catchUp();
  }

  get state(): State {
    if (!this.folded) throw new Error('The journal has no first event');
    return this.folded;
  }

  /** Reads only the new bytes, and says whether they held anything. */
  catchUp(): boolean {
    const any = this.reader.read((stored) => {
      const event = this.leftOut ? withTreesReplaced(stored, this.leftOut) : stored;
      prepare(basename(this.reader.dir), event);
      if (event.type === 'run-started' && !this.folded) this.folded = initialState(this.reader.dir, event);
      else apply(this.state, event);
      this.listener?.(event, this.state);
    });
    // The journal's paths are another machine's.
    if (this.view) this.state.location = this.view.location;
    return any;
  }
}

/** Refuses an event of a newer Pawl's, and brings an older Pawl's up to date. */
function prepare(run: string, event: Recorded): void {
  if (typeof event.type === 'string' && !Object.hasOwn(EVENT_FORMATS, event.type))
    throw problem('newer-format', { run, what: `the event ${JSON.stringify(event.type)}` });
  if (!('plan' in event)) return;
  const { plan } = event;
  if (plan.format > PLAN_FORMAT) throw problem('newer-plan', { run, what: `plan format ${plan.format}` });
  fillDefaults(plan);
  for (const { stage } of walkStages(plan.stages)) {
    const unknown = workAndEvidence(stage).find(({ kind }) => !(kind in DONE_BY || kind in EVIDENCE_KINDS));
    if (unknown) throw problem('newer-plan', { run, what: `${JSON.stringify(unknown.kind)} in a stage` });
  }
}
