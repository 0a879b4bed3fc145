// What a reader sees of a run. These fields are the JSON of `pawl status`, so each is a promise.
import type { Evidence, Fields, Ref, Values, Work } from '../compiler/plan';

export type RunStatus = 'passed' | 'failed' | 'waiting' | 'paused' | 'cancelled' | 'running' | 'interrupted';

export type StageStatus =
  'pending' | 'running' | 'waiting' | 'passed' | 'failed' | 'skipped' | 'cancelled' | 'interrupted';

export type Verdict = 'passed' | 'failed' | 'error' | 'pending';

export interface RunSummary {
  id: string;
  /** The pipeline's name. */
  name: string;
  status: RunStatus;
  /** Why a failed run failed, or a paused one paused. */
  reason: string | null;
  /** What a running run has been asked to do, and has yet to. */
  stopping: 'pause' | 'cancel' | null;
  /** The pipeline's file. */
  pipeline: string;
  /** The run's folder in the store. */
  dir: string;
  workspace: string;
  /** Times are ISO 8601. */
  started: string;
  updated: string;
  /** Time spent running, which is what `budget.time` counts. */
  runningMs: number;
  /** That, less the time in which it only waited for a person or a worker. */
  workingMs: number;
  usage: Usage;
  /** The branch that holds its commits or its worktree. */
  branch: string | null;
  /** Where that branch began: the person's workspace, the branch that was checked out there, and its commit. */
  base: { workspace: string; branch: string | null; commit: string | null } | null;
  /** The run that it was forked from. */
  parent: string | null;
  inputs: Values;
  outputs: Values;
  /** In the order of the pipeline, each followed by what is inside it. */
  stages: StageSummary[];
  waiting: Request[];
  cautions: Caution[];
  /** Only for a run that is shared. */
  remote?: RemoteSummary;
}

export interface RemoteSummary {
  /** A name or a URL, with no password. */
  name: string;
  /** Who pushed last, and when. Null before the first push. */
  machine: string | null;
  pushed: string | null;
  /** Why the remote lacks the latest of the run. Effects wait meanwhile. */
  problem: string | null;
}

export type CautionKind =
  | 'checks-changed'
  | 'own-evidence'
  | 'already-failing'
  | 'flaky'
  | 'suppressed'
  | 'no-change'
  | 'diff-cut'
  | 'effect-kept';

/** A reason to trust a pass less. */
export interface Caution {
  kind: CautionKind;
  stage: string;
  /** Null where it is about the whole stage. */
  criterion: string | null;
  message: string;
}

/** A caution on one line, with its place and kind. */
export function cautionText({ kind, stage, criterion, message }: Caution): string {
  return `${stage}${criterion === null ? '' : `, criterion ${criterion}`} (${kind}): ${message}`;
}

/** Equal for cautions that differ only in the instance or round. */
export function cautionKey(caution: Caution): string {
  return cautionText({ ...caution, stage: writtenPath(caution.stage) });
}

export interface StageSummary {
  /** The stage's path. */
  id: string;
  name: string | null;
  kind: Work['kind'] | 'gate';
  /** The path of the stage that it is a stage, an instance or a round of. */
  parent: string | null;
  status: StageStatus;
  /** How many attempts have started, and how many there may be. */
  attempts: number;
  maxAttempts: number;
  started: string | null;
  finished: string | null;
  /** The time of all its attempts, less that at rest or killed, or waiting for a person, a limit or a worker. */
  workingMs: number;
  /** Whether it passed under an earlier plan, with other work or checks than the run's plan has now. */
  changedSince: boolean;
  /** Why its latest attempt failed. */
  reason: string | null;
  outputs: Values;
  /** An agent's last text. */
  reply: string | null;
  /** The limit of an agent that it is waiting out, and when it will try again. */
  limit: { agent: string; message: string; until: string } | null;
  /** The agent that took over its latest attempt's work from one at a limit. */
  fallback: string | null;
  /** Where its latest attempt runs or ran, if not on this machine. `name` is null while it waits for a worker. */
  worker: { queue: string; name: string | null } | null;
  messages: ToldMessage[];
  /** What all its attempts, their judges and the stages inside it have spent, even where a rewind undid them. */
  usage: Usage;
  /** The verdicts of its latest attempt. */
  criteria: CriterionSummary[];
}

/** Such as "on 412@build-3". Empty for a stage on this machine, and for one whose wait has been stopped. */
export function workerText({ worker, status }: StageSummary): string {
  if (worker?.name) return `on ${worker.name}`;
  return worker && status === 'running' ? `waiting for a worker of ${worker.queue}` : '';
}

/** What a person told a stage's agent while it worked, or with `note` gave the stage at a resume. */
export interface ToldMessage {
  by: string;
  message: string;
  attempt: number;
  note?: true;
}

export const MOST_TESTS = 50;

export interface CriterionSummary {
  id: string;
  text: string;
  evidence: Evidence['kind'];
  verdict: Verdict;
  /** The files that it judged. Null while pending, and without file checkpoints. */
  tree: string | null;
  /** One line on why it did not pass, or a reviewer's comment or a judge's reasons. */
  message: string | null;
  /** The end of a failed check's output. */
  output: string | null;
  /** Who approved or rejected it. */
  by: string | null;
  /** Where that decision came from. Null also for one that an older Pawl recorded. */
  via: Via | null;
  /** The requirement that its sentence is from. The file is relative to the workspace. */
  ref: Ref | null;
  /** Whether its verdict is only reported. */
  advisory: boolean;
  /** Whether it was seen to fail before the work. */
  failedFirst: boolean;
  /**
   * Set where the verdict is from a later check than its gate's. `clean` is in a fresh worktree. Criteria that share a
   * command share its run, and `log` is the stage whose log has that.
   */
  rechecked: { clean: boolean; log: string } | null;
  /** The names of the tests that it matched, up to `MOST_TESTS`. */
  tests: string[];
}

/** `script` is the command line with no terminal. */
export type Via = 'terminal' | 'editor' | 'script' | 'library';

/** Something that the run needs from a person. */
export interface Request {
  /** Never used twice in a run, so a decision cannot land on a later request. */
  id: string;
  stage: string;
  kind: 'approval' | 'checks' | 'question' | 'permission' | 'in-doubt';
  message: string;
  /** The criterion that an approval decides. */
  criterion?: string;
  /** What a question's answer holds, or the outputs of a stage in doubt. */
  fields?: Fields;
  /** The step in doubt, where it is not the whole stage. */
  step?: string;
  /** For a pass that rests on changed checks. */
  checks?: ChangedChecks;
}

export interface ChangedChecks {
  /** The trees with the accepted checks and with the work's, which differ in nothing else. */
  from: string;
  to: string;
  changes: Change[];
  /** What fails, or no longer runs, without the change. */
  failures: { criterion: string; message: string; output: string | null }[];
}

/** What the work reported that it spent. Cost is in US dollars. */
export interface Usage {
  cost?: number;
  tokens?: number;
}

export type CheckpointKind = 'start' | 'stage' | 'step' | 'attempt' | 'rescue';

/** One path that differs between two trees, relative to the workspace. */
export interface Change {
  path: string;
  kind: 'added' | 'modified' | 'deleted';
}

/** A stage's path as the pipeline has it, without the `[…]` of instances. */
export function writtenPath(path: string): string {
  return path.replace(/\[[^\]]*\]/g, '');
}

export interface Difference {
  /** A stage's path, or null for the pipeline itself. */
  stage: string | null;
  /** `added`, `removed`, or the keys that changed, as a pipeline spells them. */
  change: 'added' | 'removed' | string[];
}
