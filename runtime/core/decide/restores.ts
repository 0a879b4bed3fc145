// A restore is owed, then started, then finished. Until it has finished it is owed again after a kill.
import type { ActOf } from '../actions';
import type { RestoreEvent } from '../events';
import {
  type Attempt,
  attemptOf,
  type Directory,
  type Progress,
  type Restore,
  type StageState,
  type State,
  stageAt,
} from '../state';

export function applyRestore(progress: Progress, event: RestoreEvent): void {
  const node = event.stage === null ? null : stageAt(progress, event.stage);
  const attempt = node && attemptOf(node);
  if (event.type === 'restore-started') {
    // Known before a file is touched, so that a kill during the restore cannot hide the tampering.
    if (attempt && event.cause === 'protect')
      attempt.tampered = [...new Set([...attempt.tampered, ...event.paths])];
    return;
  }
  const { restore } = attempt ?? progress;
  (attempt ?? progress).restore = null;
  if (event.type === 'restore-waived') return;
  if (node && attempt && restore) finishRestore(progress, node, attempt, restore, event.tree);
  else progress.workspace.tree = event.tree;
}

function finishRestore(
  progress: Progress,
  node: StageState,
  attempt: Attempt,
  restore: Restore,
  tree: string | null,
): void {
  const place = directoryOfRestore(node, restore);
  Object.assign(place, { tree, stale: false });
  if (restore.cause === 'merge') attempt.merge = 'done';
  else attempt.resumeTree = tree;
  if (place !== progress.workspace) return;
  if (restore.cause === 'retry') progress.branch = attempt.branch;
  if (restore.cause === 'continue') progress.branch = node.branch;
}

/** A merge is a restore of the outer place, to a tree that has the stage's changes. */
export function directoryOfRestore(node: StageState, { cause }: Pick<Restore, 'cause'>): Directory {
  return cause === 'merge' ? node.outerDirectory : node.directory;
}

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
 * The restores of the workspace that a person may waive, which a protected file's is not. The one before a gate
 * is checked again is optional: it only removes what a check half wrote, and the gate judges whatever it finds.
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
