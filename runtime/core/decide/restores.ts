// The acts that put files back to a checkpoint.

import type { ActOf } from '../actions';
import { directoryOfRestore, type Restore, type StageState } from '../stage-state';
import type { State } from '../state';

export function restoreAct(node: StageState | null, restore: Restore): ActOf<'restore'> {
  const worktree = (node && directoryOfRestore(node, restore).worktree?.id) ?? null;
  return {
    type: 'restore',
    stage: node?.path ?? null,
    worktree,
    protect: node?.stage.protect ?? [],
    ...restore,
  };
}

/**
 * The pending restores of the workspace that `--keep-files` can skip, which excludes those of `protect` and judges.
 * One is `optional` if it only removes what an interrupted check wrote: the gate can judge the files either way.
 */
export function pendingRestores({ progress }: State): { act: ActOf<'restore'>; optional: boolean }[] {
  const whole = progress.restore ? [{ act: restoreAct(null, progress.restore), optional: false }] : [];
  const ofStages = [...progress.running].flatMap((node) => {
    const { restore, work } = node.attempt ?? {};
    if (
      !restore ||
      restore.cause === 'protect' ||
      restore.cause === 'judge' ||
      directoryOfRestore(node, restore) !== progress.workspace
    )
      return [];
    return { act: restoreAct(node, restore), optional: restore.cause === 'resume' && Boolean(work) };
  });
  return [...whole, ...ofStages];
}
