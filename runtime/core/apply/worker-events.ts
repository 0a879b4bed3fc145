// What events do to a worktree that is on a worker.

import { doneBy } from '../../../compiler/kinds';
import { decidedByPeople, dropVerdicts } from '../gate-rules';
import { attemptOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import { update } from '../update';
import { interruptWork, newGuardProgress, savedProgressOf } from './attempt-changes';
import type { Handlers } from './handlers';

export const workerHandlers = {
  'worker-awaited'({ directory: { worktree } }, { session, queue, withheld }) {
    if (worktree) worktree.worker = { session, queue, withheld, assigned: null };
  },

  'worker-assigned'({ directory: { worktree } }, { name, address }) {
    if (worktree?.worker) worktree.worker.assigned = { name, address };
  },

  'worker-lost'(node, { session, restart }) {
    const { worktree } = node.directory;
    // Another stage of the group may have found the next worker already.
    if (worktree?.worker?.session === session) worktree.worker = null;
    if (restart) restartAttempt(node);
  },
} satisfies Partial<Handlers>;

/** The work's ignored files and its conversation are gone, so even work that had ended is done again. */
function restartAttempt(node: StageState): void {
  const attempt = attemptOf(node);
  const doer = doneBy(node.stage);
  const redoes = doer === 'command' || doer === 'agent';
  if (redoes) {
    const answers = attempt.savedProgress?.answers;
    update(attempt, {
      work: null,
      conversation: null,
      savedProgress: null,
      stoppedAgent: null,
      tampered: [],
      tests: new Map(),
      guard: newGuardProgress(),
      staleVerdicts: null,
      request: null,
      restore: null,
      resumeTree: attempt.base,
    });
    // Nobody is asked the same question twice.
    if (answers?.size) savedProgressOf(attempt).answers = answers;
  }
  interruptWork(attempt);
  dropVerdicts(attempt, redoes ? [] : decidedByPeople(node));
}
