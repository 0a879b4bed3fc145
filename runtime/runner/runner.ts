// What the owner knows of where work runs. `local-runner.ts` is the real one, and the simulation has its own.

import type { Result } from '../../compiler/diagnostic';
import type { Json, Requirements, ToolKind } from '../../compiler/plan';
import type { ActOf } from '../core/actions';
import type { Failure, Finding, Limit, TestList, Tree, WorkResult } from '../core/event-fields';
import type { EventOf } from '../core/events';
import type { StageState } from '../core/stage-state';
import type { Checkpoints } from '../git/checkpoints/checkpoints';
import type { Call } from './stage-calls';

/** Does work and checks in one working directory. It gives undefined for an act that was stopped before its end. */
export interface Runner extends DirectoryFiles {
  work(act: ActOf<'work'>, start: ActStart, answer: AnswerCall): Promise<Done<WorkResult> | undefined>;
  /** `lost` says why the conversation could not be continued. */
  prompt(
    act: ActOf<'prompt'>,
    start: ActStart,
    answer: AnswerCall,
    listener: AgentListener,
  ): Promise<Done<WorkResult | { lost: string }> | undefined>;
  probe(act: ActOf<'probe'>, start: ActStart): Promise<Done<ProbeResult> | undefined>;
  check(act: ActOf<'check'>, start: ActStart): Promise<Done<Checked> | undefined>;
  judge(act: ActOf<'judge'>, start: ActStart): Promise<Done<Judgement>>;
  requirements(act: ActOf<'requirements'>, start: ActStart): Promise<Result<ReadRequirements> | undefined>;
}

export interface DirectoryFiles {
  /** Null without file checkpoints. */
  readonly files: Checkpoints | null;
  /** Paths that only `protect` restores: the pipeline's own sources, and what its hooks wrote. */
  readonly excludedFromRestore: Set<string>;
  /** Those of them that were not there when the run started. */
  madeByHooks?: Set<string>;
}

export interface ActStart {
  /** The directory's files, as last saved. */
  tree: Tree;
  signal: AbortSignal;
}

/** An act's result, and the files that it left. */
export interface Done<R> {
  result: R;
  tree: Tree;
}

/** The worktrees of isolated stages, by their ids. */
export interface Worktrees {
  /** Whether one that was made ready is still there to work in. */
  reopen(id: number): Promise<boolean>;
  /** Builds one from nothing, with the files of `act.from`, and runs its set-up. */
  build(act: ActOf<'isolate'>, signal: AbortSignal): Promise<'built' | Failure | undefined>;
  /** Gives `use` a worktree with only what a clone of the tree would have. Gives why its set-up failed, if it did. */
  withClean(
    id: number,
    tree: string,
    signal: AbortSignal,
    use: (runner: Runner) => Promise<void>,
  ): Promise<string | undefined>;
  markReady(act: ActOf<'isolate'>): Promise<void>;
  runner(id: number): Runner;
  /** Shares what was written in the linked folders of that worktree, and of the run's own. */
  afterWork(id: number | null): void;
  /** Why something in a stage's worktree cannot be merged: now, or given the `tree` that its work has just left. */
  whyNotMerged(node: StageState, tree?: Tree): Promise<string | undefined>;
  /** Gives what moves the repositories that an isolated stage has made, to be called once its files are merged. */
  prepareCarry(node: StageState): Promise<() => void>;
}

/**
 * Answers running work. Undefined means that the work is being ended, and its caller must not go on.
 * `written` is what the work has put in $PAWL_OUTPUT. `report` names a call that came from a worker.
 */
export type AnswerCall = (call: Call, written: string, report?: string) => Promise<Json | undefined>;

/** Hears what an agent does. */
export interface AgentListener {
  /** Called before the agent is given its message, which it must not be if this gives false. */
  opened(conversation: string): Promise<boolean>;
  toolFinished(title: string, othersRunning: boolean): void;
  /** Undefined means that the agent is being ended, and must get no answer. */
  permit(tool: ToolCall): Promise<boolean | undefined>;
  /** What the whole conversation has cost, in US dollars. `report` names one that came from a worker. */
  costReported(total: number, report?: string): void;
  /** What one prompt has used. */
  tokensReported(count: number, report?: string): void;
}

export interface ToolCall {
  kind: ToolKind;
  /** The same for the same tool with the same content. */
  signature: string;
  description: string;
}

/** What one run of a command showed. */
export interface Checked {
  findings: [criterion: string, finding: Omit<Finding, 'tree'>][];
  /** The command could not start or left no report, so its failures say nothing about the files. */
  didNotRun: boolean;
  /** A program that the command did not find. Its criteria are errors, unless it is for the work to provide. */
  missing?: string;
  /** Given whenever a report was read. */
  tests?: TestList;
  /** The criteria for which no test matched, or the report held no test. */
  unmatched?: string[];
}

/** A judge that was stopped has no findings, and may still have cost something. */
export interface Judgement {
  findings?: Checked['findings'];
  cost?: number;
  tokens?: number;
  /** Names the usage, where it came from a worker. */
  report?: string;
  /** Given beside findings that are errors, if what kept the judge from answering passes with time. */
  limit?: Limit;
}

/** A probe that finds the effect gives the work's result. */
export type ProbeResult = WorkResult | Pick<EventOf<'probe-finished'>, 'found' | 'message'>;

export async function withTree<R>(
  { files }: DirectoryFiles,
  result: R | undefined,
): Promise<Done<R> | undefined> {
  return result === undefined ? undefined : { result, tree: (await files?.snapshot()) ?? null };
}

export interface ReadRequirements {
  requirements: Requirements;
  /** Says which lines look like criteria and were not read. Empty if none do. */
  unread: string;
}
