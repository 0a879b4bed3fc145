// The acts that put files back to a checkpoint.

import type { ActOf } from '../actions';
import type { Restore } from '../attempt-parts';
import { protectOf } from '../chosen';
import { keepsFiles } from '../conversation';
import { ancestorsOf, directoryOfRestore } from '../stage-queries';
import type { Directory, StageState } from '../stage-state';
import type { State } from '../state';

export function restoreAct(node: StageState | null, restore: Restore): ActOf<'restore'> {
  const worktree = (node && directoryOfRestore(node, restore).worktree?.id) ?? null;
  return {
    type: 'restore',
    stage: node?.path ?? null,
    worktree,
    protect: node ? protectOf(node) : [],
    ...restore,
  };
}

/**
 * The pending restores of a directory that `--keep-files` can skip, which excludes those of `protect`, judges and the guard.
 * One is `optional` if it only removes what an interrupted check wrote: the gate can judge the files either way.
 */
export function pendingRestores(
  { progress }: State,
  directory: Directory,
): { act: ActOf<'restore'>; optional: boolean }[] {
  const whole =
    directory === progress.workspace && progress.restore?.cause !== 'swap' ? progress.restore : null;
  const ofStages = [...progress.running].flatMap((node) => {
    const { restore, work } = node.attempt ?? {};
    if (!restore || ['protect', 'judge', 'swap', 'guard'].includes(restore.cause)) return [];
    const optional = restore.cause === 'resume' && Boolean(work);
    return directoryOfRestore(node, restore) === directory
      ? { act: restoreAct(node, restore), optional }
      : [];
  });
  return [...(whole ? [{ act: restoreAct(null, whole), optional: false }] : []), ...ofStages];
}

/** Whether the run stopped while something was writing in the directory, so that its last tree is not the whole story. */
export function stoppedWhileWriting({ progress }: State, directory: Directory): boolean {
  if (directory === progress.workspace && progress.restore) return true;
  return [...progress.running].some((node) => {
    const { attempt } = node;
    if (attempt?.restore) return directoryOfRestore(node, attempt.restore) === directory;
    if (node.directory !== directory || !attempt) return false;
    // A person has said that interrupted `once` work took effect, so what it left is its result.
    const stands = !attempt.work && progress.results.has(node.identity);
    return attempt.live || (keepsFiles(attempt) && attempt.stoppedAgent !== 'now') || stands;
  });
}

/** Whether a failure of the stage may put files back, by its own settings or those of a group that it is in. */
export function mayRestore(node: StageState): boolean {
  return [node, ...ancestorsOf(node)].some(
    ({ stage }) => stage.retry.files === 'restore' || stage.onFail === 'continue',
  );
}
