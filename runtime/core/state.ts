// The state of a run: a fold of its journal, and nothing else.
import type { Criterion, Json, Plan, Stage, Values } from '../../compiler/plan';
import type { RestoreCause } from '../progress';
import type { CheckpointKind, Request, Usage } from '../summary';
import type { Coverage } from '../workspace/coverage';
import type {
  Ending,
  Failure,
  Finding,
  Halt,
  Location,
  Movement,
  Recorded,
  Rest,
  Ruling,
  Tree,
  WorkResult,
} from './events';

/** A rewind replaces `progress`. All else here is about what has really happened, and stays. */
export interface State {
  id: string;
  /** The run's folder. It is not in the journal, since a store can move. */
  dir: string;
  seed: string;
  /** Stands in the seals of secrets. A fork keeps it, since it keeps values that were sealed. */
  mark: string;
  missingSecrets: string[];
  /** The runs that this one was forked from, oldest first. */
  ancestors: string[];
  plan: Plan;
  inputs: Values;
  location: Location;
  coverage: Coverage | null;
  /** The user's git head when the run was last taken up. */
  head: string | null;
  started: number;
  updated: number;
  /** How many events there have been. An event's position names what it made. */
  length: number;
  /** Null from when a process takes up the run until it brings it to rest. `decided` means that it can go on. */
  rest: (Rest & { decided?: true }) | null;
  halt: Halt | null;
  pausing: boolean;
  /** The stage to pause after. */
  until: string | null;
  /** Time spent running, and when the present owner's began. */
  clock: { spentMs: number; since: number | null };
  usage: Usage;
  progress: Progress;
  /** Every moment there has been, by position, and the one that `progress` stands at. */
  moments: Map<number, Moment>;
  tip: Moment;
  checkpoints: Checkpoint[];
  /** Every attempt there has been, which is where the logs are. */
  attempts: { stage: string; number: number; position: number; gate: Criterion[] }[];
  decided: Map<string, { by: string; ruling: Ruling; criterion?: string }>;
  /** Every `once` effect that has ever started, by its stage's path or its step's id. */
  effects: Map<string, Effect>;
  /** Whether a repair may have lost some of those. */
  repaired: boolean;
}

/** An event that moved the stages, linked to the one before it. Rewinds make these a tree. */
export interface Moment {
  position: number;
  event: Recorded<Movement>;
  parent: Moment | null;
  /** The plan in force, and the workspace's files, just after it. */
  plan: Plan;
  tree: Tree;
}

export interface Effect {
  /** Its result, if it was seen to finish. */
  value?: Json;
}

/** How far the stages have come. */
export interface Progress {
  list: StageList;
  byPath: Map<string, StageState>;
  place: Place;
  /** A restore of the whole run, which must happen before anything else does. */
  restore: Restore | null;
  /** The results of the `once` effects that have finished. They stand for any later attempt. */
  results: Map<string, Json>;
}

/** Stages that may need each other, with the counts that spare `decide` from scanning them. */
export interface StageList {
  members: Map<string, StageState>;
  ready: Set<StageState>;
  running: Set<StageState>;
  stopped: Set<StageState>;
  /** How many members are not yet done. */
  remaining: number;
}

/** A folder that stages work in. */
export interface Place {
  /** Its files, as last saved. */
  tree: Tree;
  /** Whether a person has had time to change them since. */
  stale: boolean;
}

export interface StageState {
  path: string;
  stage: Stage;
  list: StageList;
  place: Place;
  status: 'pending' | 'running' | 'passed' | 'failed' | 'skipped';
  /** How many of its needs are not yet done. */
  unmet: number;
  dependents: StageState[];
  started: number | null;
  finished: number | null;
  /** The files that its first attempt started from. */
  base: Tree;
  /** Its latest attempt. */
  attempt: Attempt | null;
  /** How many attempts were made before the present round. */
  spent: number;
  failure: Failure | null;
  /** Whether it stopped the run, and whether the run has since come to rest and said so. */
  stop: 'unreported' | 'reported' | null;
  /** Outputs that a person set in a fork. */
  overrides: Values | null;
}

export interface Attempt {
  number: number;
  position: number;
  feedback: string;
  /** The files it started from. */
  base: Tree;
  /** The files that an interruption goes back to. */
  anchor: Tree;
  /** Whether its work has been started, and has been neither ended nor given up for dead. */
  live: boolean;
  /** What the work has saved. Null until its first checkpoint. */
  inner: Inner | null;
  /** What the probe last said, where that was not "it happened". */
  probed: { found: 'nothing' | 'unknown'; message?: string } | null;
  /** The effects that a person has allowed one more start. */
  redo: string[];
  work: WorkResult | null;
  /** The protected paths that the work changed. */
  tampered: string[];
  verdicts: Map<string, Finding>;
  /** The files after its last check. */
  checked: Tree;
  /** Set when the verdicts may be out of date, because a person has had the files since. */
  recheck: 'approved' | 'reopened' | null;
  request: { shown: Request; about?: string } | null;
  /** A restore that must happen before anything else does. */
  restore: Restore | null;
  ending: (Ending & { time: number }) | null;
}

export interface Inner {
  steps: Map<string, Json>;
  saved: { state: Json; position: string | null } | null;
  answers: Map<string, Values>;
  written: string;
}

export interface Restore {
  cause: RestoreCause;
  tree: string;
}

export interface Checkpoint {
  id: string;
  kind: CheckpointKind;
  stage: string | null;
  /** An attempt's number, a step's name, or the cause of a rescue's restore. */
  name: string | null;
  time: number;
  tree: Tree;
  /** The position of the last event that a rewind to it keeps. */
  at: number;
}

export function stageAt(progress: Progress, path: string): StageState {
  const node = progress.byPath.get(path);
  if (!node) throw new Error(`The plan has no stage "${path}"`);
  return node;
}

export function attemptOf(node: StageState): Attempt {
  if (!node.attempt) throw new Error(`Stage "${node.path}" has no attempt`);
  return node.attempt;
}

export function outputsOf({ attempt, overrides }: StageState): Values {
  return { ...(attempt?.work && !attempt.work.failure ? attempt.work.outputs : {}), ...overrides };
}
