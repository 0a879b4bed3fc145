// The state of a run: a fold of its journal, and nothing else.

import type { Criterion, Evidence, Json, Plan, Stage, Values } from '../../compiler/plan';
import type { Sealer } from '../../compiler/values/sealed-numbers';
import type { CheckpointKind, Request, ToldMessage, Usage } from '../summary';
import type { Restore } from './attempt-parts';
import type { Coverage, Halt, Keys, Location, Rest, TestList, Tree } from './event-fields';
import type { EventOf, Movement, Recorded } from './events';
import type { KnownEdits } from './known-edits';
import type {
  BranchEntry,
  Directory,
  Rechecks,
  Redone,
  StageList,
  StageState,
  Stopwatch,
} from './stage-state';

/** A rewind replaces `progress`. All else here is about what has really happened, and stays. */
export interface State {
  id: string;
  /** The run's folder. It is not in the journal, since a store can move. */
  dir: string;
  /** The folders that it, and the runs that it was forked from, have had. */
  formerDirs: Set<string>;
  seed: string;
  keyScheme: Keys['scheme'];
  keysFixed: boolean;
  /** Part of the placeholder that stands for a secret in the store. A fork keeps it, with the values that use it. */
  mark: string;
  missingSecrets: string[];
  /** Not in the journal: set by the process that runs the commands, which has the secrets. */
  sealer?: Sealer;
  /** The runs that this one was forked from, oldest first. */
  ancestors: string[];
  plan: Plan;
  inputs: Values;
  location: Location;
  coverage: Coverage | null;
  /** The git remote through which it is shared. */
  remote: string | null;
  /** The user's git head when the run was last taken up. */
  head: string | null;
  started: number;
  updated: number;
  /** When the present owner took the run up. */
  ownedSince: number;
  /** The decisions that nothing has acted on yet. */
  newDecisions: EventOf<'request-decided'>[];
  /** How many events there have been. An event's position names what it made. */
  length: number;
  /** How the run last came to rest. Null while it runs or is interrupted. `decided` means that it can go on. */
  rest: (Rest & { decided?: true }) | null;
  halt: Halt | null;
  pausing: boolean;
  /** The stage to pause after. */
  until: string | null;
  /** How many stages may work at once. */
  jobs: number;
  /** Null for a run with no branch of its own. */
  branch: BranchState | null;
  /** Time spent running, and when the present stretch began. It is `stopped` while the run only waits out limits. */
  clock: { elapsedMs: number; since: number | null; stopped: boolean };
  /** The running time, less that in which every stage only waited. */
  worked: Stopwatch;
  usage: Usage;
  /** By path, with that of the stages inside. No rewind takes it back. */
  stageUsage: Map<string, Usage>;
  /** The workers' reports of usage that have been counted. */
  usageReports: Set<string>;
  progress: Progress;
  /** Every moment there has been, by position, and the latest on the present timeline. */
  moments: Map<number, Moment>;
  tip: Moment;
  checkpoints: Checkpoint[];
  /** Every attempt there has been, which is where the logs are. */
  attempts: { stage: string; number: number; position: number; gate: Criterion[] }[];
  /** The identity of each attempt's stage, by the attempt's position. */
  attemptIdentities: Map<number, string>;
  decided: Map<
    string,
    Pick<EventOf<'request-decided'>, 'stage' | 'by' | 'via' | 'ruling'> & { criterion?: string }
  >;
  /** Every `once` effect that has ever started, by its stage's path or its step's id. */
  effects: Map<string, Effect>;
  /**
   * The `fails-first` checks that failed before each effect. They cannot fail again after it, so a rewind keeps
   * this.
   */
  failedBeforeEffect: Map<string, Evidence[]>;
  /** Whether a repair of the journal may have lost the start of an effect. */
  repaired: boolean;
}

export interface BranchState {
  /** The user's head when the run started. */
  base: string | null;
  /** The position of the entry that the branch is known to be at, where 0 is `base`. Null if it may be anywhere. */
  at: number | null;
  /** The commits that have been made, by their entries' positions. */
  commits: Map<number, string>;
  /** In a worktree: where the work or a person last left it, unless Pawl has committed since. */
  seen?: string;
  /** In a worktree: where a person last put it. It never goes back past that. */
  kept?: { head: string; upTo: number };
}

/** An event that moved the stages, linked to the one before it. Rewinds make these a tree. */
export interface Moment {
  position: number;
  event: Recorded<Movement>;
  parent: Moment | null;
  /** The plan in force, the run's running time and the workspace's files, just after it. */
  plan: Plan;
  clock: number;
  tree: Tree;
}

export interface Effect {
  /** The other run that started it. */
  run?: string;
  /** The attempt whose folder has its artifacts. */
  attempt?: { stage: string; position: number };
  /** Its result, if it was seen to finish. */
  value?: Json;
  /** What it did to the files, and the position `at` which it ended. A step that has only started has just `from`. */
  files?: { from: Tree; to?: Tree; at?: number };
}

/** How far the stages have come. */
export interface Progress {
  list: StageList;
  /** Every stage, instance and round that exists so far. */
  byPath: Map<string, StageState>;
  /** The running stages at any depth, each after the stage that it is in. */
  running: Set<StageState>;
  /** Stages whose failure nothing can retry, so that the run must fail. */
  stopped: Set<StageState>;
  /** Stages that a resume has put back in the queue. They go first. */
  reopened: Set<StageState>;
  instances: number;
  /** The files that stages have read their requirements from. */
  requirementsFiles: Set<string>;
  /** The pipeline's own sources that changed during each stage's work, by its path. */
  changedSources: Map<string, string[]>;
  /** The workspace. */
  workspace: Directory;
  /** What the run's branch should hold. Null is the head that the run started from. */
  branch: BranchEntry | null;
  /** A restore of the whole run, which must happen before anything else does. */
  restore: Restore | null;
  /** The trees on which each check has failed. */
  failedOn: Map<string, Set<string>>;
  /** For each agent's stage: the files that its first attempt began with, and whether any attempt changed a file. */
  agentWork: Map<string, { from: string; changed: boolean }>;
  rechecks: Rechecks;
  /** The results of the `once` effects that have finished. They stand for any later attempt. */
  results: Map<string, Json>;
  /** For each stage whose `once` files conflict with the present ones: the paths that a person has edited since. */
  resolved: Map<string, Set<string>>;
  /** The checks that failed first, by their stages' identities. That stands when a group tries again. */
  failedFirst: Map<string, Evidence[]>;
  /** The tests that each stage began with, by its identity, which stand in the same way. */
  startingTests: Map<string, StartingTests>;
  /** The tests that a command has reported on a tree, so that it need not run there again. */
  testLists: Map<string, TestList | null>;
  /** The boxes of the stages that had passed and are to be done again, until those are cleared. */
  staleTicks: Stage['ticks'][];
  /** What people have told each stage, by its identity, which stands when it starts again. */
  messages: Map<string, ToldMessage[]>;
  /** By their identities, the stages that are to be redone and have yet to start. */
  redone: Map<string, Redone>;
  edits: KnownEdits;
}

export interface StartingTests {
  /** By `testCommandOf`. Null where the command left no report. */
  lists: Map<string, TestList | null>;
  /** The tests that the stage must keep running, where those are no longer the ones that it began with. */
  accepted: Map<string, TestList>;
  /** The tests as the stage last left them. Absent from the start of its work until its gate has run them. */
  left: Map<string, TestList>;
  /** The commands to list again before more work, since a person or another stage may have changed their tests. */
  outdated: Set<string>;
  /** How many arrivals of a person's edits came before. */
  editsBefore: number;
}

export interface Checkpoint {
  id: string;
  kind: CheckpointKind;
  stage: string | null;
  /** An attempt's number, a step's name, or the cause of a rescue's restore. */
  name: string | null;
  time: number;
  /** The workspace's files and, inside an isolated stage, its own. */
  tree: Tree;
  isolated?: Tree;
  /** The position of the last event that a rewind to it keeps. */
  at: number;
}

export function stageAt(progress: Progress, path: string): StageState {
  const node = progress.byPath.get(path);
  if (!node) throw new Error(`The plan has no stage "${path}"`);
  return node;
}

/** What the run needs from people. One that was halted needs nothing until it is resumed. */
export function openRequests(state: State): Request[] {
  if (state.halt) return [];
  return [...state.progress.running].flatMap((node) => node.attempt?.request?.shown ?? []);
}

export function startOf({ moments }: State): EventOf<'run-started'> {
  return moments.get(0)?.event as EventOf<'run-started'>;
}
