// The oracle's own account of a run: each event that was recorded, with what was really so at that instant.
import type { Event } from '../../runtime/core/events';
import type { Contents } from './files';

export interface Instant {
  event: Event;
  files: Contents;
  /** The stages that have passed. */
  passed: string[];
  /** How many attempts each stage has started. */
  attempts: Record<string, number>;
  /** For each stage that has begun, the instant just before its first attempt. */
  starts: Record<string, Instant>;
}

export class History {
  readonly instants: Instant[] = [];
  /** How many of them someone has been told of, and so must never be lost. */
  promised = 0;

  get last(): Omit<Instant, 'event' | 'files'> {
    return this.instants.at(-1) ?? { passed: [], attempts: {}, starts: {} };
  }

  /** `target` is where the person who asked for a rewind meant it to go. */
  add(event: Event, files: Contents, target?: Instant): void {
    let { passed, attempts, starts } = event.type === 'run-rewound' ? target : this.last;
    if (event.type === 'stage-finished' && event.status === 'passed') passed = [...passed, event.stage];
    if (event.type === 'attempt-started') {
      starts = { [event.stage]: { event, files, passed, attempts, starts }, ...starts };
      attempts = { ...attempts, [event.stage]: (attempts[event.stage] ?? 0) + 1 };
    }
    this.instants.push({ event, files, passed, attempts, starts });
  }

  /** The instant of a checkpoint, by the rule that they are numbered in the order they were made. */
  checkpoint(id: string): Instant {
    const made = this.instants.flatMap((instant, index) => {
      const { event } = instant;
      if (event.type === 'attempt-started')
        return { ...this.instants[index - 1], event, files: instant.files };
      const passes = event.type === 'stage-finished' && event.status === 'passed';
      return passes || ['run-started', 'checkpoint-taken', 'restore-started'].includes(event.type)
        ? instant
        : [];
    });
    return made[Number(id.slice(1)) - 1];
  }
}
