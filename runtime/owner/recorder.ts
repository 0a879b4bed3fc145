import { apply } from '../core/apply/run-events';
import type { Event, Recorded } from '../core/events';
import { type State, stageAt } from '../core/state';
import type { Observer, RunEvent } from '../progress';
import type { Journal } from '../store/journal';
import { announce } from './progress-events';

/** Keeps a run's state and its journal in step. Events count at once, and share the next sync. */
export class Recorder {
  private unwritten: Recorded[] = [];
  private readonly said = new Set<string>();
  private effectStarts = false;
  private untold: RunEvent[] = [];

  constructor(
    readonly state: State,
    private readonly journal: Pick<Journal<Recorded>, 'append' | 'close'>,
    readonly now: () => number,
    public observer: Observer = () => {},
  ) {}

  record(event: Event): void {
    // After a spread, V8 would give each event a hidden class of its own, and slow all that reads it.
    const recorded = Object.assign({}, event, { time: this.now() });
    apply(this.state, recorded);
    this.unwritten.push(recorded);
    this.effectStarts ||= startsEffect(this.state, event);
    this.untold.push(...announce(this.state, event));
  }

  /** Nobody hears of an event, and nothing acts on it, before this has put it on disk. */
  flush(): void {
    const { unwritten } = this;
    if (unwritten.length > 0) this.journal.append(unwritten);
    // Damage to the last record passes for a torn write, so an effect's start is never the last.
    if (this.effectStarts) this.journal.append([]);
    this.effectStarts = false;
    this.unwritten = [];
    for (const event of this.untold.splice(0)) this.observer(event);
  }

  /** Tells the observer something that the journal does not hold, in its turn. */
  tell(event: RunEvent): void {
    if (this.untold.length > 0) this.untold.push(event);
    else this.observer(event);
  }

  notice(level: 'info' | 'warning', message: string): void {
    this.tell({ type: 'notice', level, message });
  }

  noticeOnce(level: 'info' | 'warning', message: string): void {
    if (this.said.size < this.said.add(message).size) this.notice(level, message);
  }

  close(): void {
    this.journal.close();
  }
}

function startsEffect(state: State, event: Event): boolean {
  return (
    event.type === 'step-started' ||
    (event.type === 'work-started' && stageAt(state.progress, event.stage).stage.effect === 'once')
  );
}
