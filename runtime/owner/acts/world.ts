import type { Result } from '../../../compiler/diagnostic';
import type { Json, Permission, Requirements } from '../../../compiler/plan';
import type { ActOf, Turn } from '../../core/actions';
import type { Commit, EventOf, Failure, Finding, WorkResult } from '../../core/events';
import type { Checkpoints } from '../../git/checkpoints';
import type { Call } from '../../runner/calls';
import type { Recorder } from '../recorder';

/** All that acts can touch. A command gives undefined when it was stopped before its end. */
export interface World {
  /** Null without file checkpoints. */
  files: Checkpoints | null;
  /** Paths that no restore touches: the pipeline's own sources, and what its hooks wrote. */
  excludedFromRestore: Set<string>;
  worktrees: Worktrees;
  /** Null for a run with no branch of its own. */
  branch: Branch | null;
  work(act: ActOf<'work'>, signal: AbortSignal, answer: AnswerCall): Promise<WorkResult | undefined>;
  /** `lost` says why the conversation could not be continued. */
  prompt(
    act: ActOf<'prompt'>,
    signal: AbortSignal,
    answer: AnswerCall,
    listener: AgentListener,
  ): Promise<WorkResult | { lost: string } | undefined>;
  judge(turn: Turn, criteria: string[], signal: AbortSignal): Promise<Judgement>;
  probe(act: ActOf<'probe'>, signal: AbortSignal): Promise<ProbeResult | undefined>;
  check(act: ActOf<'check'>, signal: AbortSignal): Promise<Checked | undefined>;
  requirements(act: ActOf<'requirements'>): Promise<Result<Requirements>>;
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

/** The worktrees of isolated stages, by their ids. */
export interface Worktrees {
  /** Whether one that was made ready is still there to work in. */
  reopen(id: number): Promise<boolean>;
  /** Builds one from nothing, with the files of `act.from`, and runs its set-up. */
  build(act: ActOf<'isolate'>, signal: AbortSignal): Promise<'built' | Failure | undefined>;
  markReady(id: number): void;
  files(id: number): Checkpoints;
}

/** The run's branch in the user's repository. */
export interface Branch {
  has(commit: string): Promise<boolean>;
  /** Makes `parent` plus the changes from one checkpoint to another, always with the same id. It moves nothing. */
  commit(parent: string | null, change: Commit & { stage: string; time: number }): Promise<string>;
  /** Gives why it left the branch alone, if it had to. */
  move(commit: string | null): Promise<string | undefined>;
  /** Where the work has left it, in a run whose work may commit to it. */
  head(): Promise<string | null>;
}

/**
 * Answers running work. Undefined means that the work is being ended, and its caller must not go on.
 * `written` is what the work has put in $PAWL_OUTPUT.
 */
export type AnswerCall = (call: Call, written: string) => Promise<Json | undefined>;

/** Hears what an agent does. */
export interface AgentListener {
  /** Called before the agent is given its message, which it must not be if this gives false. */
  opened(conversation: string): Promise<boolean>;
  toolFinished(title: string, othersRunning: boolean): void;
  /** Undefined means that the agent is being ended, and must get no answer. */
  permit(tool: ToolCall, policy: Permission): Promise<boolean | undefined>;
  /** What the whole conversation has cost, in US dollars. */
  costReported(total: number): void;
}

export interface ToolCall {
  /** The same for the same tool with the same content. */
  signature: string;
  description: string;
}

/** What one run of a command showed. */
export interface Checked {
  findings: [criterion: string, finding: Omit<Finding, 'tree'>][];
  /** The command could not start or left no report, so its failures say nothing about the files. */
  didNotRun: boolean;
}

/** A judge that was stopped has no findings, and may still have cost something. */
export interface Judgement {
  findings?: [criterion: string, finding: Omit<Finding, 'tree'>][];
  cost?: number;
}

/** A probe that finds the effect gives the work's result. */
export type ProbeResult = WorkResult | Pick<EventOf<'probe-finished'>, 'found' | 'message'>;

export interface ActContext {
  recorder: Recorder;
  world: World;
  signal: AbortSignal;
  /** Has the owner look at what the act has recorded so far. */
  wake(): void;
  /** Resolves when something has come from outside, such as a decision, or the signal is aborted. */
  news(signal: AbortSignal): Promise<void>;
}

export function filesAt(
  { files, worktrees }: Pick<World, 'files' | 'worktrees'>,
  worktree?: number | null,
): Checkpoints | null {
  return typeof worktree === 'number' ? worktrees.files(worktree) : files;
}
