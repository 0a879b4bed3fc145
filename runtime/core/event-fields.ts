// The values that events hold. The journal stores them as they are, so each is a format.

import type { Json, Values } from '../../compiler/plan';
import type { Caution, RunStatus, Verdict, Via } from '../summary';
import type { Patch } from './json-patch';

/** A git tree id. Null where the run has no file checkpoints. */
export type Tree = string | null;

/** The changes from one tree to another. */
export interface Span {
  from: string;
  to: string;
}

/** How an owner derives keys. One that does not say uses scheme 1, and the run keeps to that from then on. */
export interface Keys {
  /** Scheme 1 takes actions and items as they are written, and scheme 2 takes their stable form. */
  scheme: 1 | 2;
  /** The run's folder under this owner, which outputs may go on naming after a move. */
  dir: string;
}

/** Why a run must stop at once. */
export type Halt = 'cancel' | 'budget';

export interface Location {
  /** Relative to the store where the two move together, and otherwise absolute. */
  workspace: string;
  /** The pipeline's file, and every file that it was compiled from, relative to the workspace. */
  pipeline: string;
  sources: string[];
  /** The worktree in which the run works instead, and the workspace's path inside it. */
  worktree?: { path: string; root: string };
}

/** Plain JSON with no absolute path, so it holds for a workspace that was moved or cloned. */
export interface Coverage {
  /** Every ignore rule, as lines of one `.gitignore` at the root. */
  ignore: string[];
  /** Files that are covered in spite of the rules, because the user's repository tracks them. */
  tracked: string[];
  /** The submodules and nested repositories of the run's start, which are left out. */
  nested: string[];
  /** Other users' folders that could not be entered at the run's start. `ignore` has a rule for each. */
  foreign?: string[];
  /** Files that are covered in spite of the rules, by `checkpoint.include`. It does not reach the paths in `except`. */
  include?: { globs: string[]; except: string[] };
  /** The globs of `checkpoint.exclude`, which outrank all else. */
  exclude?: string[];
}

/** The rules that a clone which takes a run up adds to its coverage, and the run's files that stay covered in spite of them. */
export type LocalRules = Pick<Coverage, 'ignore' | 'tracked'>;

export interface Rest {
  status: Exclude<RunStatus, 'running' | 'interrupted'>;
  reason?: string;
  outputs?: Values;
  /** It failed because the judge of a recheck is at a limit. */
  limit?: true;
}

export type StageResult =
  { status: 'passed' | 'skipped' } | { status: 'failed'; failure: Failure; stops: 'run' | 'list' | null };

/** What the expressions in a stage's `agent`, `model` and `protect` gave for an attempt. */
export interface Chosen {
  agent?: string;
  model?: string;
  protect?: string[];
}

/** A stage's changes, as a commit on the run's branch. */
export interface Commit {
  message: string;
  from: string;
  to: string;
  /**
   * The parts of the way from `from` to `to` that were the stage's own doing, oldest first. What changed between or
   * after them was a person's or another stage's. Without them, it all was the stage's.
   */
  spans?: Span[];
  /** What a `once` effect changed, and the paths that a person edited to settle its conflicts. */
  settled?: Span & { paths: string[] };
  tracking?: Tracking;
}

/** Where work has made git differ from checkpoints. `tree` has the files that are `added`, which no checkpoint does. */
export interface Tracking {
  tree: string;
  added: string[];
  removed: string[];
}

/**
 * What became of a worktree. One that had to be built has its files after set-up, and those with the stage's
 * earlier changes brought over, which are null if they no longer apply. `moved` has, for each tree that a
 * restore may go back to, the one with the same changes to the new files.
 */
export type WorktreeOpening =
  { built: { origin: string; tree: Tree; moved?: Record<string, string> } | null } | { failure: Failure };

export interface Failure {
  /** Work that `gave-up` is not retried. Nor is an `error`, which also always stops the run. */
  kind: 'work' | 'protect' | 'gate' | 'conflict' | 'gave-up' | 'error';
  message: string;
  /** The end of the work's output. */
  output?: string;
  /** A criterion with `on-fail: stop` failed, which stops the run as an error does. */
  final?: true;
  /** It came before the stage's first work, so a resume starts the stage afresh. */
  early?: true;
  /** The files of a `once` result could not be brought back. */
  conflicts?: string[];
  /** On an `error` that passes with time. */
  limit?: Limit;
}

/** An agent's rate limit, usage limit or outage. */
export interface Limit {
  /** When it ends, in milliseconds since 1970, if the agent said. */
  until?: number;
}

export type WorkResult = { outputs: Values; reply?: string; failure?: undefined } | { failure: Failure };

/** How an attempt failed, and what follows. */
export interface Ending {
  failure: Failure;
  next: 'retry' | 'continue' | 'stop';
  delayMs: number;
  /** The files to go back to first. */
  restore: Tree;
}

/** What running work saved, together with its files. */
export interface InnerCheckpoint {
  /** The step's name, the state's position or the question's key. */
  name: string | null;
  step?: { id: string; value: Json; once: boolean };
  state?: Patch;
  /** An agent's tool calls that have finished since the last one, or the one that it pauses before. */
  tools?: string[];
  before?: string;
  /** What the work had written to $PAWL_OUTPUT, if that changed. */
  written?: string;
}

/** What one piece of evidence showed. */
export interface Finding {
  verdict: Exclude<Verdict, 'pending'>;
  tree: Tree;
  message?: string;
  output?: string;
  by?: string;
  via?: Via;
  /** The first of the tests that were matched. */
  tests?: string[];
  /** Reasons to trust a pass less. */
  cautions?: Pick<Caution, 'kind' | 'message'>[];
}

/** Every test of a report, by a full name that has no secret and no absolute path. A name may repeat. */
export interface TestList {
  passed: string[];
  failed: string[];
  skipped: string[];
}

/** What a criterion's command showed on files that stood in for the work's. */
export interface SecondResult extends Pick<Finding, 'verdict' | 'message' | 'output'> {
  criterion: string;
  /** No test matched. */
  unmatched?: true;
  /** Given for the first of the criteria that share a command. */
  tests?: TestList;
}

export type Ruling =
  | { kind: 'approve'; comment?: string }
  | { kind: 'reject'; comment: string }
  | { kind: 'answer'; values: Values }
  /** An effect in doubt did happen. `value` is a stage's outputs, or a step's result. */
  | { kind: 'done'; value: Json }
  | { kind: 'redo' };
