// What `decide` can ask for. Every expression in an action has already been evaluated.

import type {
  Agent,
  Command,
  Criterion,
  Evidence,
  Fields,
  McpServer,
  Stage,
  Values,
} from '../../compiler/plan';
import type { Restore } from './attempt-parts';
import type { Coverage, Span, TestList, Tree } from './event-fields';
import type { Event } from './events';
import type { BranchEntry, StageList, StageState } from './stage-state';
import type { State } from './state';

export type Action = Recording | Act;

/** The stage can do nothing yet: it waits for a person, for a lock, or for a run that is pausing. */
export const WAIT = 'wait';

/** A stage's next move. A list means that it is up to the stages inside it. */
export type Next = Action | StageList | typeof WAIT;

/** Gives a stage's next move, or undefined if the rule has nothing to do. */
export type AttemptRule = (state: State, node: StageState) => Next | undefined;

export interface Recording {
  type: 'record';
  event: Event;
}

/** An action that touches the world. A stage has one at a time, and it ends by recording an event. */
export type Act =
  | ({ type: 'restore'; stage: string | null; worktree: number | null; protect: string[] } & Restore)
  /** `tip` is null for the head that the run started from. */
  | { type: 'branch'; stage: null; tip: BranchEntry | null }
  /** With `recheck`, the limit is that of a judge which the effect of `stage`, or the run's end, waits for. */
  | { type: 'wait-out'; stage: string | null; agent: string; until: number; recheck?: true }
  /** Before the effect of `stage`, or at the run's end. Its results are kept under `files`. */
  | {
      type: 'recheck';
      stage: string | null;
      tree: Tree;
      files: string;
      clean: boolean;
      steps: RecheckStep[];
      /** The work since the passes whose changes to the checks no guard has seen. */
      unguarded: { request: ComparisonRequest; enforced: boolean } | null;
    }
  | { type: 'save-workspace'; stage: null }
  | { type: 'untick'; stage: null; boxes: Stage['ticks'][] }
  | ({ stage: string } & (OwnerAct | RunnerAct));

/** One command or judge of a recheck. Its criteria may be of several stages, so each has a `name` in `act`. */
export interface RecheckStep {
  act: { stage: string } & Extract<RunnerAct, { type: 'check' | 'judge' }>;
  criteria: { name: string; stage: string; id: string; key: string; failedBefore: boolean }[];
  /** The `wait` of its judge. */
  waitMs?: number;
}

type OwnerAct =
  /** Waits until the run's remote is up to date, before the start of an effect is recorded. */
  | { type: 'push' }
  | { type: 'snapshot'; of: 'directory' | 'outerDirectory' }
  /** Opens a worktree. If it has to be built, `changes` are brought into it. */
  | {
      type: 'isolate';
      worktree: number;
      reuse: boolean;
      from: string;
      changes: { origin: string; tree: string; earlier: string[] } | null;
    }
  /** Runs a check before the work, only to learn which tests there are. */
  | { type: 'list-tests'; check: ActOf<'check'>; edited: string[] }
  | {
      type: 'compare';
      request: ComparisonRequest;
      /** The files that the stage began with, where a criterion has `fails-first`. */
      start: Tree;
      /** The paths that a person has edited since the stage's tests were listed. */
      edited: string[];
    }
  /** Makes the checks with `tree` in place of the files. */
  | { type: 'second-check'; tree: string; checks: ActOf<'check'>[] }
  | { type: 'judge-checks'; judge: ActOf<'judge'> }
  | { type: 'merge'; origin: string; tree: string }
  /** Works out the workspace with the stage's boxes ticked, and passes the stage. */
  | { type: 'tick' }
  | { type: 'delay'; since: number; ms: number }
  /** Ends `once` work that has been done already. */
  | { type: 'conclude'; outputs: Values; files: EffectFiles | null };

/** These are sent to the runner of the stage's directory, so they name none of the owner's folders. */
type RunnerAct =
  /** `written` is what the work had put in $PAWL_OUTPUT at its last checkpoint, and null if it has none. */
  | { type: 'work'; job: Job; outputs: Fields; written: string | null }
  | { type: 'prompt'; turn: Turn; outputs: Fields }
  /** The judge is shown the changes between `from` and `to`. */
  | {
      type: 'judge';
      /** Says which files the checkpoints hold only by `checkpoint.include`. */
      coverage: Coverage | null;
      job: Job;
      agent: AgentSettings;
      criteria: { id: string; text: string }[];
      from: Tree;
      to: Tree;
      /** What else it must know, such as the task. */
      context?: string;
    }
  /** `known` are the outputs that the effect gave before, if it was seen to finish. */
  | { type: 'probe'; job: Job; outputs: Fields; known: Values | null; files: EffectFiles | null }
  /** Reads the stage's requirements, in which each of `names` must be. */
  | { type: 'requirements'; paths: string[]; legacy: boolean; names: string[] }
  /** Runs a command once for all the criteria that share it. `first` is before the work, when they must fail. */
  | {
      type: 'check';
      job: Job;
      evidence: CommandEvidence['kind'];
      criteria: CheckedCriterion[];
      /** Where tests write their report. Null is $PAWL_REPORT. */
      report: string | null;
      retry: Criterion['retry'];
      /** How long its groups have left for all its tries. */
      leftMs: number;
      /** What changed since these files is the work's doing, which may be why a program is missing. */
      since?: Tree;
      first: boolean;
      /** The key under which its tests are recorded. Null if nothing will read them. */
      listAs: string | null;
    };

/** Changes to bring back with an effect's result. Where they conflict in a `resolved` path, a person's version stays. */
export interface EffectFiles extends Span {
  resolved: string[];
}

export type CommandEvidence = Extract<Evidence, { command: Command }>;

export type ActOf<T extends Act['type']> = Extract<Act, { type: T }>;

export interface CheckedCriterion {
  id: string;
  /** Text in the names of the tests that count. */
  match: string | null;
  /** The tests as they were before the stage's first attempt, where those that failed then are tolerated. */
  baseline: TestList | null;
}

export interface ComparisonRequest {
  /** The files as they are. */
  tree: string;
  /** The changes that nothing has accepted yet, oldest first: those of earlier stages, and then this one's. */
  earlier: Span[];
  own: Span[];
  /** The guard's globs. */
  paths: string[];
  /** The gate's commands, since the scripts that they name are checks too. */
  commands: { criteria: string[]; invocation: Invocation }[];
}

export interface Invocation {
  command: { argv: string[] } | { script: string; shell: string[] | null };
  env: Record<string, string>;
  /** Relative to the workspace. */
  cwd: string;
}

/** A command, with all that it is told about its attempt. */
export interface Job extends Invocation {
  stage: string;
  attempt: number;
  /** The position of the attempt's first event, which names its folder of logs and artifacts. */
  position: number;
  timeoutMs: number | null;
  feedback: string;
  /** For a run whose result is no verdict: it is logged under this heading, and not shown as it goes. */
  heading?: string;

  /** An image to run it in. */
  container: string | null;
  /** The names of its secrets, which are all that a container gets of Pawl's own environment. */
  secrets: string[];
  /** The idempotency key. */
  key: string;
  /** A recheck has a log of its own. */
  recheck?: boolean;
}

export interface AgentSettings extends Pick<Agent, 'name' | 'preset' | 'protocol' | 'model' | 'permissions'> {
  mcp: Record<string, McpServer<string>>;
}

/** One message to an agent, which its job starts. */
export interface Turn {
  job: Job;
  agent: AgentSettings;
  message: string;
  /** The conversation to continue. Null starts one. */
  conversation: string | null;
}

export function record(event: Event): Recording {
  return { type: 'record', event };
}
