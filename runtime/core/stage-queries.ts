// What can be read off a stage's state: its phase, its results, and the stages and directories around it.

import type { Values } from '../../compiler/plan';
import type { Restore } from './attempt-parts';
import type { Attempt, Directory, StageState, WorktreeState } from './stage-state';

/** `ready` is before the work, and again once work has been cut short. `checking` ends with any merge. */
export type Phase = 'unstarted' | 'ready' | 'working' | 'checking' | 'retrying' | 'failed';

export function phaseOf({ attempt }: StageState): Phase {
  if (!attempt) return 'unstarted';
  if (attempt.ending) return attempt.ending.next === 'retry' ? 'retrying' : 'failed';
  if (attempt.work) return 'checking';
  return attempt.live ? 'working' : 'ready';
}

export function attemptOf(node: StageState): Attempt {
  if (!node.attempt) throw new Error(`Stage "${node.path}" has no attempt`);
  return node.attempt;
}

export function nextAttemptNumber({ attempt, redone }: StageState): number {
  return (attempt?.number ?? redone?.attempts ?? 0) + 1;
}

/** Whether the stage is in its first attempt, or the first since it was redone. */
export function isFirstAttempt(node: StageState): boolean {
  return attemptOf(node).number === (node.redone?.attempts ?? 0) + 1;
}

export function outputsOf({ attempt, overrides }: StageState): Values {
  return { ...(attempt?.work && !attempt.work.failure ? attempt.work.outputs : {}), ...overrides };
}

export function replyOf({ attempt }: StageState): string | null {
  return attempt?.work && !attempt.work.failure ? (attempt.work.reply ?? null) : null;
}

export function parentOf(node: StageState): StageState | null {
  return node.list.parent;
}

/** The stages that it is in, nearest first. */
export function ancestorsOf(node: StageState): StageState[] {
  const ancestors: StageState[] = [];
  for (let parent = parentOf(node); parent; parent = parentOf(parent)) ancestors.push(parent);
  return ancestors;
}

export function childrenOf({ attempt }: StageState): StageState[] {
  return [...(attempt?.inside?.list.members.values() ?? [])];
}

/** A merge is a restore of the outer directory, to a tree that has the stage's changes. */
export function directoryOfRestore(node: StageState, { cause }: Pick<Restore, 'cause'>): Directory {
  return cause === 'merge' ? node.outerDirectory : node.directory;
}

export function worktreeOf({ directory, outerDirectory }: StageState): WorktreeState | null {
  return directory === outerDirectory ? null : directory.worktree;
}

/** The restore that the guard owes: of the work's files after a swap, or of the accepted checks after a refusal. */
export function guardRestore(attempt: Attempt | null): Restore | undefined {
  const restore = attempt?.restore;
  return restore?.cause === 'swap' || restore?.cause === 'guard' ? restore : undefined;
}
