// What a report is made from. These fields are the JSON of `pawl report`, so each is a promise.
import type {
  Caution,
  CriterionSummary,
  Difference,
  Request,
  RunStatus,
  StageStatus,
  StageSummary,
  Usage,
} from '../../summary';

export interface Report {
  id: string;
  name: string;
  status: RunStatus;
  reason: string | null;
  started: string;
  updated: string;
  runningMs: number;
  workingMs: number;
  /** Each change of plan that a resume accepted, oldest first. */
  planChanges: { time: string; changes: Difference[] }[];
  usage: Usage;
  waiting: Request[];
  cautions: Caution[];
  files: Baseline;
  /** Those of the requirements files first, then the gates' own sentences. */
  requirements: Requirement[];
  stages: ReportedStage[];
  /** Every attempt there has been, oldest first. */
  attempts: ReportedAttempt[];
  /** Every decision there has been, oldest first. */
  decisions: ReportedDecision[];
}

export interface ReportedDecision {
  request: string;
  stage: string;
  kind: 'approve' | 'reject' | 'answer' | 'done' | 'redo';
  by: string;
  via: CriterionSummary['via'];
}

/** The files that verdicts are compared with. */
export interface Baseline {
  /**
   * Where the run works: the `workspace`, or a `worktree` of its own. If that cannot be read, its last
   * `checkpoint`. A run without file checkpoints has `none`.
   */
  source: 'workspace' | 'worktree' | 'checkpoint' | 'none';
  tree: string | null;
  /** Why the workspace was not used. */
  reason: string | null;
}

/** What the evidence comes to, from worst to best. */
export const STANDINGS = [
  'error',
  'failed',
  'advisory-failed',
  'waiting',
  'no-evidence',
  'partial',
  'stale',
  'passed',
] as const;

export type Standing = (typeof STANDINGS)[number];

export interface Requirement {
  /** Null for a gate's own sentence. */
  ref: { file: string; id: string } | null;
  text: string;
  standing: Standing;
  /** Empty if no gate names it. */
  checks: Check[];
}

/** A criterion, in the latest attempt of one stage. */
export interface Check extends CriterionSummary {
  stage: string;
  standing: Standing;
  /** The command or the expression as written, or the judge's name. */
  source: string | null;
  /** Why it has no verdict. `changed` is for one that a change of plan brought after its stage had passed. */
  absence: 'skipped' | 'not-reached' | 'no-instances' | 'changed' | null;
  /** Whether it was judged in a worktree, and if so whether that has been merged. */
  worktree: 'merged' | 'unmerged' | null;
  /** For a pass on other files than the baseline: some paths that differ, and how many do, if that is known. */
  changed: { count: number | null; paths: string[] } | null;
}

export interface ReportedStage extends Omit<StageSummary, 'criteria' | 'outputs' | 'reply'> {
  /** The paths of the stages that it needs. */
  needs: string[];
  /** Whether it was stopped by something that no attempt could mend. */
  error: boolean;
  /** The end of its failed work's output. */
  output: string | null;
  criteria: Check[];
}

export interface ReportedAttempt {
  stage: string;
  number: number;
  /** Whether this is more of an attempt that had ended, as when a resume checks its gate again. */
  reopened: boolean;
  status: StageStatus;
  reason: string | null;
  started: string;
  /** On a clock that starts with the run, and stands still while it rests. */
  startMs: number;
  endMs: number;
  /** The working time between those two. */
  workingMs: number;
  /** When its gate took over from its work. */
  gateMs: number | null;
  /** Whether a rewind has taken the run back past it. */
  undone: boolean;
  verdicts: Pick<CriterionSummary, 'id' | 'verdict' | 'message' | 'by'>[];
  /** The end of each log, where a null criterion is the work. Null if the report had no room for them. */
  logs: { criterion: string | null; text: string }[] | null;
}
