// A restore is owed, then started, then finished. Until it has finished it is owed again after a kill.
import type { ActOf } from './actions';
import type { RestoreEvent } from './events';
import { attemptOf, type Progress, type Restore, type StageState, type State, stageAt } from './state';

export function advanceRestore(progress: Progress, event: RestoreEvent): void {
  const node = event.stage === null ? null : stageAt(progress, event.stage);
  const attempt = node && attemptOf(node);
  if (event.type === 'restore-started') {
    // Known before a file is touched, so that a kill during the restore cannot hide the tampering.
    if (attempt && event.cause === 'protect')
      attempt.tampered = [...new Set([...attempt.tampered, ...event.paths])];
    return;
  }
  (attempt ?? progress).restore = null;
  if (event.type === 'restore-waived') return;
  if (node && attempt) {
    Object.assign(node.place, { tree: event.tree, stale: false });
    attempt.anchor = event.tree;
  } else {
    progress.place.tree = event.tree;
  }
}

export function restoreAct(node: StageState | null, restore: Restore): ActOf<'restore'> {
  return { type: 'restore', stage: node?.path ?? null, protect: node?.stage.protect ?? [], ...restore };
}

/**
 * The restores that a person may waive, which a protected file's is not. The one before a gate is
 * checked again is optional: it only removes what a check half wrote, and the gate judges whatever it finds.
 */
export function pendingRestores({ progress }: State): { act: ActOf<'restore'>; optional: boolean }[] {
  const whole = progress.restore ? [{ act: restoreAct(null, progress.restore), optional: false }] : [];
  const ofStages = [...progress.list.running].flatMap((node) => {
    const { restore, work } = node.attempt ?? {};
    if (!restore || restore.cause === 'protect') return [];
    return { act: restoreAct(node, restore), optional: restore.cause === 'resume' && Boolean(work) };
  });
  return [...whole, ...ofStages];
}
