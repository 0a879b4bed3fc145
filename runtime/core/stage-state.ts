// The state of one stage, of its latest attempt and of the directory that it works in.

import type { Criterion, Evidence, Json, Requirements, Stage, Values } from '../../compiler/plan';
import type { Caution, Request, ToldMessage } from '../summary';
import type { Conversation, GuardProgress, MetLimit, Restore, SavedProgress } from './attempt-parts';
import type {
  Chosen,
  Commit,
  Ending,
  Failure,
  Finding,
  Span,
  TestList,
  Tracking,
  Tree,
  WorkResult,
} from './event-fields';

/** Stages that may need each other, with the counts that spare `decide` from scanning them. */
export interface StageList {
  /** The group or loop that the stages are in. Null at the top level. */
  parent: StageState | null;
  /** By id, or by an instance's label. */
  members: Map<string, StageState>;
  /** The same, by their `order`. */
  inOrder: StageState[];
  /** The stages that may start, by the lock that they need. If the first cannot get it, none behind it can. */
  ready: Record<Hold | 'none', ReadyQueue>;
  running: Set<StageState>;
  /** The members that have failed for good. No other starts after that. */
  stopped: Set<StageState>;
  /** How many members are not yet done. */
  remaining: number;
}

export interface ReadyQueue {
  nodes: StageState[];
  /** Where the first pending one is. */
  head: number;
}

export type Hold = 'write' | 'read';

/** A folder that stages work in: the workspace, or an isolated stage's worktree. */
export interface Directory {
  /** The directory's files, as last saved. */
  tree: Tree;
  /** Whether a person may have edited the files since. */
  stale: boolean;
  /** When those were last known to be the files on disk. */
  savedAt: number;
  holders: Map<StageState, Hold>;
  /** The stage whose doing any change now is, the files when that began, and when its checks were last accepted. */
  author: { stage: string; from: string; acceptedAt: string } | null;
  /** Earlier changes by stages that have yet to pass, oldest first. */
  spans: StageSpan[];
  /** Earlier work whose changes to the checks nothing has accepted, oldest first. */
  unaccepted: StageSpan[];
  /** The `once` effects whose files are here, and since which position. A restore undoes those, but no result. */
  effectFiles: Map<string, number>;
  /** How many stages have changed the directory and passed. */
  changes: number;
  worktree: WorktreeState | null;
}

export type StageSpan = Span & { stage: string };

export interface WorktreeState {
  /** Null until a new worktree is planned. Without `from`, that starts from the latest files. */
  id: number | null;
  /** The checkpoint that the worktree is built from, and its files after set-up, which its changes are measured from. */
  from: Tree;
  origin: Tree;
  /** Whether it has ever been built. */
  built: boolean;
  /** Whether the present owner has opened the worktree, or why it could not. */
  open: boolean | { failure: Failure };
  /** The unaccepted work that it was planned on. */
  inherited: StageSpan[];
  /** Null for one on this machine. */
  worker: WorkerState | null;
}

export interface WorkerState {
  session: string;
  queue: string;
  /** The files that the worker is not sent, if the journal says. */
  withheld?: string[];
  /** Null while it waits for a worker. */
  assigned: { name: string; address: string } | null;
}

/** One step of the run's branch: a commit for a stage or, with no stage, for the run's result, or where the work itself left the head. */
export type BranchEntry = { position: number; time: number; parent: BranchEntry | null } & (
  | ({ stage: string | null } & Commit)
  | { head: string }
);

export interface StageState {
  path: string;
  /** Names the stage's effect. It is the path, with an item's hash in place of an index that a rewind could change. */
  identity: string;
  stage: Stage;
  list: StageList;
  /** Its key and its position in the list. */
  key: string;
  order: number;
  /** A round has no item. */
  instance: { item?: Json; index: number } | null;
  /** Where the stage works, and where its siblings do. They differ for an isolated stage. */
  directory: Directory;
  outerDirectory: Directory;
  /** The lock that the stage keeps on `outerDirectory` from its start to its end. */
  hold: Hold | null;
  /** The outer directory's `changes` when the stage released its lock. */
  changesAtRelease: number;
  /** The position of the event that started or skipped the stage. */
  entry: number | null;
  status: 'pending' | 'running' | 'passed' | 'failed' | 'skipped';
  /** How many of the stage's `needs` are not yet done. */
  unmet: number;
  dependents: StageState[];
  started: number | null;
  finished: number | null;
  worked: Stopwatch;
  /** The files that its first attempt started from, and the branch then. */
  base: Tree;
  branch: BranchEntry | null;
  /** Its latest attempt. */
  attempt: Attempt | null;
  /** Attempts that no longer count against `retry`, because a resume has given the stage a new set. */
  earlierAttempts: number;
  failure: Failure | null;
  /** What the stage's failure stops. It is `reported` once the run has come to rest and said so. */
  stop: 'list' | 'run' | 'reported' | null;
  /** Outputs that a person set in a fork. */
  overrides: Values | null;
  /** Set once it has passed, and until a later round takes its place. */
  proofs: StageProofs | null;
  /**
   * The stage's requirements file as it was at its start, or the one that it passed under before its group's
   * changed.
   */
  requirements: Requirements | null;
  failedFirst: Evidence[];
  /** The guard's cautions about changes that have since been accepted, which later attempts build on. */
  guardCautions: Caution[];
  /** By criterion, a sentence on each change to the checks that its pass rests on, and that a person approved. */
  approvedChecks: { criterion: string; note: string }[];
  messages: ToldMessage[];
  redone: Redone | null;
}

/** Time on the run's clock: what has been counted, and when the present stretch began. */
export interface Stopwatch {
  ms: number;
  since: number | null;
}

/** What a stage that is redone takes with it from the last time. */
export interface Redone extends Pick<StageState, 'overrides' | 'requirements' | 'approvedChecks'> {
  /** Its attempts are numbered on from here. */
  attempts: number;
  /** The working time of those attempts. */
  workedMs: number;
  feedback: string;
  judged: Attempt['judged'];
  /** Whether its earlier work is still among the files, and the guard's cautions about that. */
  hasWork: boolean;
  cautions: Caution[];
  /** The tests that it began with when it passed. */
  passedWith: Map<string, TestList | null> | null;
  /** Whether a `once` effect of it stands from before the work that is redone. */
  keepsEffect: boolean;
  /** Its worktree, if that has changes which were neither merged nor given up. */
  directory: Directory | null;
}

export interface Attempt {
  number: number;
  position: number;
  feedback: string;
  /** The run's running time when it started. */
  clock: number;
  /** The files it started from, and the branch then. */
  base: Tree;
  branch: BranchEntry | null;
  /** Set if it had ended before a redo inside it. While that is `due`, its starting files are still the old ones. */
  reentered: 'due' | 'done' | null;
  /** The stages, instances or rounds that are its work. */
  inside: Inside | null;
  /** How far an isolated stage is with bringing its changes back. */
  merge: 'done' | { conflicts: string[] } | null;
  /** The files that a resume restores if the attempt is interrupted. */
  resumeTree: Tree;
  /** Whether the work is running, as far as the journal knows. */
  live: boolean;
  /** What the work has saved. Null until its first checkpoint. */
  savedProgress: SavedProgress | null;
  conversation: Conversation | null;
  /** The limits that its agents have run into, by the agents' names. */
  limits: Map<string, MetLimit>;
  /** Whether its agent was stopped, by a limit or for a message, and its files were saved as it left them. */
  stoppedAgent: 'now' | 'earlier' | null;
  /** Whether a person's message has come since its agent was last started. */
  untold: boolean;
  /** The files when its work ended. */
  treeAfterWork: Tree;
  /** The machine checks that the previous attempt failed, and what judges failed in any earlier attempt. */
  failedBefore: string;
  judged: Map<string, Finding>;
  /** Why the stage's requirements could not be used. */
  requirementsError: string | null;
  /** What the probe last said, where that was not "it happened". */
  probed: { found: 'nothing' | 'unknown'; message?: string; damaged?: string[] } | null;
  /** The effects that a person has allowed one more start. */
  redo: string[];
  work: WorkResult | null;
  /** The paths that a person edited while the files of its `once` result conflicted. */
  settled: string[];
  /** What the stage's work has had git add or forget, for its commit. */
  tracking: Tracking | null;
  /** Whether its agent was to change files, and has changed none and given no output. */
  changedNothing: boolean;
  chosen: Chosen;
  /** The protected paths that the work changed. */
  tampered: string[];
  verdicts: Map<string, Finding>;
  /** The tests that its checks reported, by `testCommandOf`. */
  tests: Map<string, TestList>;
  guard: GuardProgress;
  /** The files after its last check. */
  treeAfterChecks: Tree;
  /** Set when the verdicts may be out of date, because a person may have edited the files since. */
  staleVerdicts: 'approved' | 'reopened' | null;
  request: { shown: Request; about?: string } | null;
  /** A restore that must happen before anything else does. */
  restore: Restore | null;
  ending: (Ending & { time: number }) | null;
}

export interface Inside {
  list: StageList;
  /** The inputs of another pipeline. */
  inputs: Values | null;
  /** Whether the inputs or the items must be evaluated again, after a change of plan. */
  outdated: boolean;
  /** Rounds that no longer count against `max`, because the run was resumed from a failure. */
  earlierRounds: number;
}

/** What is known of the passes that must stay true. */
export interface Rechecks {
  /** By their keys. */
  checks: Map<string, SharedCheck>;
  /** Goes up whenever one of those gains a proof or a result. */
  revision: number;
  /** For each tree that Pawl made by ticking boxes, the tree that was checked. */
  beforeTicks: Map<string, string>;
  /** When each isolated stage took its files from the directory around it, and when it passed. */
  worktrees: Map<Directory, WorktreeHistory>;
  /** The directories in which a recheck is under way, and the effect's stage that it is for. */
  running: Map<Directory, StageState | null>;
  /** The stages with an effect whose work has begun, in files that no person has edited since. */
  begun: Set<StageState>;
  /** How many rechecks in a row ended on other files than they began on. */
  disturbed: number;
  /** The limits that judges have run into, by their names, and the stage whose criterion each was judging. */
  limits: Map<string, MetLimit & { stage: string }>;
}

export interface WorktreeHistory {
  outer: Directory;
  plannedAt: number;
  /** The unfinished stage whose work the worktree was not given. */
  without: StageState | null;
  passedAt: number | null;
}

/** What a stage that has passed leaves to check again. */
export interface StageProofs {
  passedAt: number;
  /** By the criterion's id. Criteria with one key are checked alike, whichever stage they are in. */
  keys: Record<string, string>;
  list: Proof[];
  /** The run's, for a reader that has only the stage. */
  rechecks: Rechecks;
}

export interface Proof {
  node: StageState;
  criterion: Criterion;
  check: SharedCheck;
}

/** What proves one criterion or many. */
export interface SharedCheck {
  key: string;
  inPlace: CheckRecord;
  clean: CheckRecord;
  latest: CheckResult | null;
  /** The position of its latest pass. */
  passedAt: number;
  /** A failure that stands until the run is resumed. */
  failure: { result: CheckResult; files: string; directory: Directory } | null;
}

export interface CheckRecord {
  proofs: Set<Proof>;
  /** By the files that were checked: a tree, or in a run without checkpoints a name for the occasion. */
  results: Map<string, CheckResult>;
}

/** `stage` is the one whose log has the output. */
export type CheckResult = Finding & { clean: boolean; stage: string };
