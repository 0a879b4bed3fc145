// What restores and a person's edits do. A restore is pending, started, finished, and pending again after a kill.

import type { Restore } from '../attempt-parts';
import { dropSpans, isOrIsInside, startSpan } from '../directory-locks';
import type { Tree } from '../event-fields';
import type { EditsEvent, EventOf, Recorded, RestoreEvent } from '../events';
import { noteEdit } from '../known-edits';
import { directoryOfRestore } from '../stage-queries';
import type { Attempt, StageState } from '../stage-state';
import { replaceStartingTreesIn } from '../starting-trees';
import { type Progress, stageAt } from '../state';
import { skipTo } from '../unaccepted';
import { update } from '../update';
import { reconsiderRefusal } from './guard-events';
import { forgetLostTests } from './starting-tests';

export function applyRestore(progress: Progress, event: Recorded<RestoreEvent>): void {
  const node = event.stage === null ? null : stageAt(progress, event.stage);
  const attempt = node?.attempt;
  if (event.type === 'restore-started') {
    // Known before a file is touched, so that a kill during the restore cannot hide the tampering.
    if (attempt && event.cause === 'protect')
      attempt.tampered = [...new Set([...attempt.tampered, ...event.paths])];
    return;
  }
  const { restore } = attempt ?? progress;
  (attempt ?? progress).restore = null;
  if (event.type === 'restore-waived') {
    const directory = node && restore ? directoryOfRestore(node, restore) : progress.workspace;
    // What a skipped rewind leaves is no stage's doing.
    if (event.tree && !node) startSpan(directory, directory.tree, event.tree);
    if (event.tree) update(directory, { tree: event.tree, savedAt: event.time });
    return;
  }
  if (node && attempt && restore) finishRestore(progress, node, attempt, restore, event);
  else update(progress.workspace, { tree: event.tree, savedAt: event.time });
}

function finishRestore(
  progress: Progress,
  node: StageState,
  attempt: Attempt,
  restore: Restore,
  { tree, time }: Recorded<EventOf<'restore-finished'>>,
): void {
  const directory = directoryOfRestore(node, restore);
  if (restore.cause === 'retry' || restore.cause === 'continue') {
    forgetUndone(node, tree);
    if (attempt.inside) forgetLostTests(progress, node);
    // Undoing checks that were accepted is no new change to them.
    if (attempt.guard.accepted) skipTo(directory, tree);
  }
  if (restore.cause === 'merge')
    for (const [effect, since] of node.directory.effectFiles) directory.effectFiles.set(effect, since);
  update(directory, { tree, savedAt: time, stale: false });
  if (restore.cause === 'merge') attempt.merge = 'done';
  else attempt.resumeTree = tree;
  if (directory !== progress.workspace) return;
  if (restore.cause === 'retry') progress.branch = attempt.branch;
  if (restore.cause === 'continue') progress.branch = node.branch;
}

export function forgetEffectFiles({ directory, identity }: StageState): void {
  for (const effect of directory.effectFiles.keys())
    if (isOrIsInside(effect, identity)) directory.effectFiles.delete(effect);
}

function forgetUndone(node: StageState, tree: Tree): void {
  const { directory, attempt } = node;
  // No restore reaches the added files, but they are the undone work's all the same.
  if (attempt?.tracking) attempt.tracking = { ...attempt.tracking, added: [] };
  forgetEffectFiles(node);
  // A group undoes the work of its stages, whose commits go too. Any other stage's own spans cancel out.
  if (!node.attempt?.inside) return;
  startSpan(directory, null, tree);
  dropSpans(directory, node);
}

export function applyEdits(
  progress: Progress,
  { stage, from, to, paths, moved, time }: Recorded<EditsEvent>,
): void {
  const node = stage === null ? null : stageAt(progress, stage);
  const directory = node?.directory ?? progress.workspace;
  replaceStartingTreesIn(progress, directory, (tree) => moved[tree] ?? tree);
  startSpan(directory, from, to);
  // Otherwise the files also have what interrupted work left, which is yet to be kept or restored.
  if (directory.tree === from) update(directory, { tree: to, savedAt: time });
  noteEdit(progress.edits, node, paths);
  for (const { attempt } of directory.holders.keys()) if (attempt) reconsiderRefusal(attempt);
  for (const resolved of progress.resolved.values()) for (const path of paths) resolved.add(path);
}
