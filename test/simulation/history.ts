// The oracle's own account of a run: each event that was recorded, with what was really so at that instant.
import type { Event } from '../../runtime/core/events';
import type { Definitions } from './definitions';
import type { Contents } from './files';
import type { GuardStanding } from './guarded';
import { isInside } from './paths';

export interface Standing {
  /** It is `ending` from a failed attempt to whatever follows. */
  status: 'running' | 'ending' | 'passed' | 'failed' | 'skipped';
  attempts: number;
  /** The instant just before it began, and the files of its list's place then and when it passed. */
  before: Instant;
  found: Contents;
  left?: Contents;
  /** How many passes stood when its latest attempt began, and how many the restore that it owes leaves. */
  passes?: number;
  undoes?: number;
  merging?: boolean;
  /** The commands that its gate had run when it passed, by stage and criterion. */
  commands?: Map<string, string>;
}

export interface Pass {
  stage: string;
  time: number;
  found: Contents;
  left: Contents;
}

export interface Instant {
  event: Event;
  /** The workspace's. */
  files: Contents;
  /** By path, the stages that have begun, less those of a group's earlier attempts. */
  stages: Record<string, Standing>;
  /** Each time that a stage passed, unless a restore has undone it. */
  passes: Pass[];
  /** Whether a person edited between this instant and the first attempt of the stage that began next. */
  edited?: boolean;
  guard?: GuardStanding;
}

export class History {
  readonly instants: Instant[] = [];
  /** How many of them someone has been told of, and so must never be lost. */
  promised = 0;

  constructor(private readonly definitions: Definitions) {}

  get last(): Instant {
    return this.instants.at(-1);
  }

  attempts(stage: string): number {
    return this.last.stages[stage]?.attempts ?? 0;
  }

  /** `target` is where the person who asked for a rewind meant it to go. `outer` gives the files around a stage. */
  add(
    event: Event,
    files: Contents,
    time: number,
    outer: (stage: string) => Contents,
    target?: Instant,
  ): void {
    const { stages = {}, passes = [] } = (event.type === 'run-rewound' ? target : this.last) ?? {};
    const instant = { event, files, stages, passes };
    if ('stage' in event && event.stage) this.move(instant, event.stage, time, outer);
    this.instants.push(instant);
  }

  /** The instant of a checkpoint, by the rule that they are numbered in the order they were made. */
  checkpoint(id: string): Instant {
    const made = this.instants.flatMap((instant, index) => {
      const { event } = instant;
      if (event.type === 'attempt-started') {
        const series = 'instance' in (this.definitions.at(event.stage).work ?? {});
        return series ? [] : { ...this.instants[index - 1], event, files: instant.files };
      }
      const passes = event.type === 'stage-finished' && event.status === 'passed';
      return passes || ['run-started', 'checkpoint-taken', 'restore-started'].includes(event.type)
        ? instant
        : [];
    });
    return made[Number(id.slice(1)) - 1];
  }

  private move(instant: Instant, stage: string, time: number, outer: (stage: string) => Contents): void {
    const { event, stages, passes } = instant;
    const was = stages[stage];
    const set = (change: Partial<Standing>) => {
      const standing = instant.stages[stage] ?? { attempts: 0, before: this.last, found: outer(stage) };
      instant.stages = { ...instant.stages, [stage]: { ...standing, ...change } as Standing };
    };
    switch (event.type) {
      case 'stage-started':
        if (!was?.attempts) set({ status: 'running', before: this.last, found: outer(stage) });
        break;
      case 'stage-reopened':
        set({
          status: event.at === 'work' ? 'ending' : 'running',
          ...(event.at === 'start' && { attempts: 0 }),
        });
        break;
      case 'attempt-started':
        if (was.attempts > 0)
          instant.stages = Object.fromEntries(
            Object.entries(stages).filter(([path]) => !isInside(path, stage)),
          );
        else if (was.before.files !== instant.files) set({ before: { ...was.before, edited: true } });
        set({ status: 'running', attempts: was.attempts + 1, passes: passes.length });
        break;
      case 'attempt-failed': {
        const since = event.next === 'retry' ? was.passes : was.before.passes.length;
        set({ status: 'ending', undoes: event.restore ? since : undefined });
        break;
      }
      case 'merge-planned':
        set({ merging: true });
        break;
      case 'restore-finished':
        if (was.undoes === undefined) break;
        instant.passes = passes.filter((pass, index) => index < was.undoes || !isInside(pass.stage, stage));
        set({ undoes: undefined });
        break;
      case 'stage-finished':
        set({ status: event.status, left: outer(stage) });
        if (event.status === 'passed')
          instant.passes = [...passes, { stage, time, found: was.found, left: outer(stage) }];
    }
  }
}
