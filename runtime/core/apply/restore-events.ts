// What the events of a restore do. It is pending, then started, then finished, and pending again after a kill.

import type { RestoreEvent } from '../events';
import { type Attempt, attemptOf, directoryOfRestore, type Restore, type StageState } from '../stage-state';
import { type Progress, stageAt } from '../state';
import { update } from '../update';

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
  const directory = directoryOfRestore(node, restore);
  update(directory, { tree, stale: false });
  if (restore.cause === 'merge') attempt.merge = 'done';
  else attempt.resumeTree = tree;
  if (directory !== progress.workspace) return;
  if (restore.cause === 'retry') progress.branch = attempt.branch;
  if (restore.cause === 'continue') progress.branch = node.branch;
}
