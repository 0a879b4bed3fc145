// What an owner and a worker say to each other. Temporal carries only what is small, and the remote the rest.
//
// A session is one stage's worktree on one worker. The owner claims it with an activity on the pipeline's queue, and
// sends all else to the queue of the worker that answered.

import type { Json } from '../../../compiler/plan';
import type { ActOf, Invocation, Job } from '../../core/actions';
import type { Coverage } from '../../core/event-fields';
import type { ToolCall } from '../runner';
import type { Call } from '../stage-calls';

/** Raise it with any change here, or to an act, that an older worker would misread. */
export const WORKER_FORMAT = 1;

export const ACTIVITIES = { claim: 'pawl-claim', act: 'pawl-act', tell: 'pawl-tell' } as const;

/** Every activity's input. A worker answers one of a format that it does not know with a failure. */
export interface Envelope {
  format: number;
  run: string;
  session: string;
}

export type Failed = { failed: string };

/** A worker is `full` if its last slot was taken while it asked for work. */
export type Claimed = { name: string; address: string } | { full: true } | Failed;

/** A commit on the remote, which holds a message and the trees that it names. */
export interface Parcel {
  ref: string;
  commit: string;
}

/** A value that is small, or else the parcel that holds it. */
export type Sent<T> = { value: T } | { parcel: Parcel };

export interface ActInput extends Envelope {
  /** It holds an `Order`. */
  parcel: Parcel;
}

/** The parcel holds a `Report`. A session is `gone` if the worker no longer has it. */
export type ActOutput = { parcel: Parcel } | { gone: true } | Failed;

export type WorkerAct = ActOf<'work' | 'prompt' | 'check' | 'judge' | 'requirements'>;

export interface Order {
  worktree: WorktreeOrder;
  /** Null only has the worktree made ready. */
  act: WorkerAct | null;
  /** The files that the act starts from. With `keep`, a worktree that has had an act stays as it is. */
  tree: string | null;
  keep: boolean;
  /** A tree of the attempts' folders that the act may read, by their paths in the run's folder. */
  folders: string | null;
  /** How long the owner's logs were before the act, which the report says again for an owner that takes it up. */
  logSizes: Record<string, number>;
}

/** All that a worker needs to make a session's worktree. */
export interface WorktreeOrder {
  /** For the seals of secrets, which are only named. */
  mark: string;
  secrets: string[];
  coverage: Coverage;
  /** The files that the run started with, and whether they were in a repository. */
  start: string;
  inRepository: boolean;
  from: string;
  setUp: Invocation | null;
  /** The secrets that set-up needs. */
  setUpSecrets: string[];
}

export interface Report extends Progress {
  /** What the runner gave. Left out if the act was stopped before its end. */
  outcome?: { result: unknown } | Failed;
  /** Null if the worktree was not made ready, or its files cannot travel. */
  tree: string | null;
  /** Why the files cannot be merged, if they cannot. */
  unmerged?: string;
  /** A tree of the attempt's artifacts and outputs, and of what the act added to the logs. */
  folders: string | null;
  logSizes: Order['logSizes'];
}

/** The details of an act's heartbeat. */
export interface Progress {
  /** Those that the owner has yet to answer. */
  calls: ({ number: number } & Sent<Posted>)[];
  output: Partial<Record<'setUp' | 'act', OutputEnd>>;
  /** Why the act cannot go on for now. */
  waiting?: string;
}

/** The end of a command's output, and how many characters there have been in all. */
export interface OutputEnd {
  criterion: string | null;
  text: string;
  length: number;
}

/** `tree` is the files as they were at the call, where it may be a checkpoint. */
export interface Posted {
  call: OwnerCall;
  tree?: string;
}

export type OwnerCall =
  | { type: 'stage'; call: Call; written: string }
  | { type: 'opened'; conversation: string }
  | { type: 'tool-finished'; title: string; othersRunning: boolean }
  | { type: 'permit'; tool: ToolCall }
  | { type: 'cost'; total: number }
  | { type: 'tokens'; count: number }
  | { type: 'notice'; level: 'info' | 'warning'; message: string };

export type Telling =
  { type: 'close' } | { type: 'answer'; activity: string; number: number; answer: Sent<Json> };

export interface TellInput extends Envelope {
  telling: Telling;
}

export function jobOf(act: WorkerAct | null): Job | undefined {
  if (act?.type === 'prompt') return act.turn.job;
  return act && 'job' in act ? act.job : undefined;
}
