// Everything that can happen to a run. The journal stores these as they are, so each is a format.
import type { Plan, Values } from '../../compiler/plan';
import type { RestoreCause } from '../progress';
import type { Request, RunStatus, Verdict } from '../summary';
import type { Coverage } from '../workspace/coverage';

/** A git tree id. Null where the run has no file checkpoints. */
export type Tree = string | null;

export type Event = RunLevelEvent | StageEvent;

/** An event as the journal holds it, with milliseconds since 1970. */
export type Recorded<E extends Event = Event> = E & { time: number };

export type EventOf<T extends Event['type']> = Extract<Event, { type: T }>;

export type RunLevelEvent =
  | {
      type: 'run-started';
      id: string;
      plan: Plan;
      inputs: Values;
      location: Location;
      /** The ignore rules that hold for the whole run. Null without file checkpoints. */
      coverage: Coverage | null;
      head: string | null;
      tree: Tree;
    }
  | { type: 'run-resumed'; head: string | null }
  | { type: 'plan-changed'; plan: Plan; inputs: Values; sources: string[] }
  | { type: 'cancel-requested' }
  | ({ type: 'run-rested' } & Rest);

/** An event that moves a stage, named by its path. */
export type StageEvent = { stage: string } & (
  | { type: 'stage-started' }
  | { type: 'stage-finished'; status: 'passed' | 'skipped' }
  | { type: 'stage-finished'; status: 'failed'; failure: Failure; stops: boolean }
  | { type: 'stage-reopened'; at: 'start' | 'work' | 'gate' }
  | { type: 'attempt-started' }
  | { type: 'attempt-resumed' }
  | ({ type: 'attempt-failed' } & Ending)
  | { type: 'delay-elapsed' }
  | ({ type: 'work-finished'; tree: Tree } & WorkResult)
  /** Drops every verdict but those of the criteria in `keep`. */
  | { type: 'gate-restarted'; keep: string[] }
  | ({ type: 'verdict-given'; criterion: string; after: Tree } & Finding)
  | { type: 'request-opened'; request: Omit<Request, 'id' | 'stage'> }
  | { type: 'request-decided'; request: string; by: string; ruling: Ruling }
  | { type: 'files-saved'; tree: Tree }
  | { type: 'restore-started'; cause: RestoreCause; rescue: string; tree: string; paths: string[] }
  | { type: 'restore-finished'; tree: Tree }
  | { type: 'restore-waived' }
);

export interface Location {
  /** Relative to the store where the two move together, and otherwise absolute. */
  workspace: string;
  /** The pipeline's file, and every file that it was compiled from, relative to the workspace. */
  pipeline: string;
  sources: string[];
}

export interface Rest {
  status: Exclude<RunStatus, 'running' | 'interrupted'>;
  reason?: string;
  outputs?: Values;
}

export interface Failure {
  /** An `error` is never retried and always stops the run. */
  kind: 'work' | 'protect' | 'gate' | 'error';
  message: string;
  /** The end of the work's output. */
  output?: string;
}

export type WorkResult = { outputs: Values; failure?: undefined } | { failure: Failure };

/** How an attempt failed, and what follows. */
export interface Ending {
  failure: Failure;
  next: 'retry' | 'continue' | 'stop';
  delayMs: number;
  /** The files to go back to first. */
  restore: Tree;
}

/** What one piece of evidence showed. */
export interface Finding {
  verdict: Exclude<Verdict, 'pending'>;
  tree: Tree;
  message?: string;
  output?: string;
  by?: string;
}

export type Ruling =
  | { kind: 'approve'; comment?: string }
  | { kind: 'reject'; comment: string }
  | { kind: 'answer'; values: Values };
