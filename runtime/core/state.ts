// The state of a run: a fold of its journal, and nothing else.
import type { Criterion, Plan, Stage, Values } from '../../compiler/plan';
import type { RestoreCause } from '../progress';
import type { Request } from '../summary';
import type { Coverage } from '../workspace/coverage';
import type { Ending, Failure, Finding, Location, Rest, Ruling, Tree, WorkResult } from './events';

export interface State {
  id: string;
  /** The run's folder. It is not in the journal, since a store can move. */
  dir: string;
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
  cancelling: boolean;
  progress: Progress;
  checkpoints: Checkpoint[];
  /** Every attempt there has been, which is where the logs are. */
  attempts: { stage: string; number: number; position: number; gate: Criterion[] }[];
  decided: Map<string, { by: string; ruling: Ruling; criterion?: string }>;
}

/** How far the stages have come. */
export interface Progress {
  list: StageList;
  byPath: Map<string, StageState>;
  place: Place;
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
}

export interface Attempt {
  number: number;
  position: number;
  feedback: string;
  /** The files it started from. */
  base: Tree;
  /** The files that an interruption goes back to. */
  anchor: Tree;
  work: WorkResult | null;
  /** The protected paths that the work changed. */
  tampered: string[];
  verdicts: Map<string, Finding>;
  /** The files after its last check. */
  checked: Tree;
  /** Set when the verdicts may be out of date, because a person has had the files since. */
  doubt: 'approved' | 'reopened' | null;
  request: Request | null;
  /** A restore that must happen before anything else does. */
  restore: Restore | null;
  ending: (Ending & { time: number }) | null;
}

export interface Restore {
  cause: RestoreCause;
  tree: string;
}

export interface Checkpoint {
  id: string;
  kind: 'start' | 'stage' | 'attempt' | 'rescue';
  stage: string | null;
  time: number;
  tree: Tree;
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

export function outputsOf(node: StageState): Values {
  const work = node.attempt?.work;
  return work && !work.failure ? work.outputs : {};
}
