// What a stage needs of its directory before it goes on: a lock on it, and a checkpoint of a person's edits.

import { type Action, type Next, record, WAIT } from '../actions';
import { canLock, canLockAlone, holdsLock } from '../directory-locks';
import type { Hold, StageState } from '../stage-state';
import type { State } from '../state';

export function saveEdits(_state: State, node: StageState): Action | undefined {
  const { stale, tree } = node.directory;
  return stale && tree && holdsLock(node)
    ? { type: 'snapshot', stage: node.path, of: 'directory' }
    : undefined;
}

/** A group has no lock while its stages work, and takes one to run its own checks. */
export function lockForChecks(node: StageState): Next | undefined {
  if (holdsLock(node)) return undefined;
  if (node.attempt?.guard.needsLock)
    return canLockAlone(node) ? record({ type: 'place-taken', stage: node.path, hold: 'write' }) : WAIT;
  return lockOrWait(node, node.stage.workspace === 'read' ? 'read' : 'write');
}

export function lockOrWait(node: StageState, hold: Hold): Next {
  return canLock(node, hold) ? record({ type: 'place-taken', stage: node.path, hold }) : WAIT;
}
