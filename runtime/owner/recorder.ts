import { apply } from '../core/apply/run-events';
import { cautionsOf } from '../core/cautions';
import type { Event, Recorded } from '../core/events';
import { type State, stageAt } from '../core/state';
import type { Observer, RunEvent } from '../progress';
import type { Journal } from '../store/journal';
import { cautionKey, cautionText } from '../summary';
import { announce, settledCautions } from './progress-events';
import type { Share } from './sharing/share';

/** A smaller difference between the clocks is left to add up. */
const JUMP_MS = 1000;

/** Keeps a run's state and its journal in step. Events count at once, and share the next sync. */
export class Recorder {
  /** Set for a run that is shared through a remote. */
  share: Share | undefined;
  private unwritten: Recorded[] = [];
  private readonly said = new Set<string>();
  private effectStarts = false;
  private untold: RunEvent[] = [];
  /** How far the wall clock is known to be ahead of `awake`. */
  private lead: number;

  constructor(
    readonly state: State,
    private readonly journal: Pick<Journal<Recorded>, 'append' | 'close'>,
    readonly now: () => number,
    public observer: Observer = () => {},
    private readonly awake?: () => number,
  ) {
    this.lead = awake ? now() - awake() : 0;
    // An earlier owner has warned of these.
    for (const caution of cautionsOf(state)) this.said.add(cautionKey(caution));
  }

  record(event: Event): void {
    const time = this.now();
    this.noteJump(time);
    this.add(event, time);
  }

  /** Records a jump of the wall clock that has come since the last look, and says whether one had. */
  noteJump(time = this.now()): boolean {
    const ms = this.awake ? Math.round(time - this.awake() - this.lead) : 0;
    if (Math.abs(ms) < JUMP_MS) return false;
    this.lead += ms;
    if (this.state.clock.since === null) return false;
    this.add({ type: 'clock-jumped', ms }, time);
    return true;
  }

  private add(event: Event, time: number): void {
    // After a spread, V8 would give each event a hidden class of its own, and slow all that reads it.
    const recorded = Object.assign({}, event, { time });
    apply(this.state, recorded);
    this.unwritten.push(recorded);
    this.effectStarts ||= startsEffect(this.state, event);
    this.untold.push(...announce(this.state, event));
    for (const caution of settledCautions(this.state, event)) {
      if (this.said.size < this.said.add(cautionKey(caution)).size)
        this.untold.push({ type: 'notice', level: 'warning', message: cautionText(caution) });
    }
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
