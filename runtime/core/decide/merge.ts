// When an isolated stage's changes are merged into the directory around it, and what a conflict does.

import { listSome } from '../../../compiler/reporting/wording';
import type { Next } from '../actions';
import { attemptOf, worktreeOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { lockOrWait } from './directory';
import { failAttempt } from './retry';

export function mergeBack(_state: State, node: StageState): Next | undefined {
  const { path: stage, directory, outerDirectory } = node;
  const { merge } = attemptOf(node);
  const origin = worktreeOf(node)?.origin;
  if (!origin || !directory.tree || directory.tree === origin || merge === 'done') return undefined;
  if (merge) {
    const message = `Its changes conflict with ones that were made meanwhile, in ${listSome(merge.conflicts)}.`;
    return failAttempt(node, {
      kind: 'conflict',
      message,
      output: 'The next attempt starts from the new files.',
    });
  }
  if (!outerDirectory.holders.has(node)) return lockOrWait(node, 'write');
  return { type: 'merge', stage, origin, tree: directory.tree };
}
