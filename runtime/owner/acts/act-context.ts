// What an act is given to work with. The simulation supplies its own.

import type { Commit } from '../../core/event-fields';
import type { Directory, StageState } from '../../core/stage-state';
import { stageAt } from '../../core/state';
import type { ActStart, Runner, Worktrees } from '../../runner/runner';
import type { Family } from '../family';
import type { Recorder } from '../recorder';
import type { GitWatch } from '../repository/git-watch';

/** All that acts can touch. */
export interface World {
  workspace: Runner;
  worktrees: Worktrees;
  /** Null for a run with no branch of its own. */
  branch: Branch | null;
  /** Left out where the run can have no fork. */
  family?: Family;
  /** Missing outside a repository. */
  git?: GitWatch;
  /** Missing where every stage runs on this machine. */
  workers?: Workers;
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

/** What acts need to know of the stages that run on workers, beyond their worktrees. */
export interface Workers {
  has(stage: string): boolean;
  /** Records that the stage's worker was lost or its act cut short there, if either happened. */
  afterAct(stage: string | null): void;
  /** Checks the stage's criteria again on a worker of its queue. Undefined for a stage of this machine. */
  forRecheck(stage: string): Pick<Runner, 'check' | 'judge'> | undefined;
}

/** The run's branch in the user's repository. */
export interface Branch {
  has(commit: string): Promise<boolean>;
  /** Makes `parent` plus the changes from one checkpoint to another, always with the same id. It moves nothing. */
  commit(
    parent: string | null,
    change: Commit & { stage: string; time: number },
    warn: (message: string) => void,
  ): Promise<string | null>;
  /** Makes `parent` plus all that it lacks of the run's last files, or gives `parent`. The run's commits follow `since`. */
  commitResult(
    parent: string | null,
    result: Commit & { since: string | null; time: number },
    warn: (message: string) => void,
  ): Promise<string | null>;
  /** Gives why it left the branch alone, if it had to. */
  move(commit: string | null): Promise<string | undefined>;
  /** Where the work has left it, in a run whose work may commit to it. */
  head(warn: (message: string) => void): Promise<string | null>;
  /** Where it is, if neither Pawl nor the work put it there. */
  movedByOthers(): Promise<string | null>;
}

export interface ActContext {
  recorder: Recorder;
  world: World;
  signal: AbortSignal;
  /** Has the owner look at what the act has recorded so far. */
  wake(): void;
  /** Resolves when the owner accepts an event from outside, such as a decision, or the signal is aborted. */
  nextOutsideEvent(signal: AbortSignal): Promise<void>;
}

export function runnerOf(world: World, { worktree }: Directory): Runner {
  return typeof worktree?.id === 'number' ? world.worktrees.runner(worktree.id) : world.workspace;
}

/** The stage that an act is for, the runner to send it to, and what to send with it. */
export function targetOf(
  { stage }: { stage: string },
  { recorder, world, signal }: ActContext,
): { node: StageState; runner: Runner; start: ActStart } {
  const node = stageAt(recorder.state.progress, stage);
  return { node, runner: runnerOf(world, node.directory), start: { tree: node.directory.tree, signal } };
}
