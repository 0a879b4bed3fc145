// What the events before a stage's work do.

import { holdsLock, releaseTemporaryLock } from '../directory-locks';
import { gateOf } from '../requirements';
import { attemptOf } from '../stage-state';
import { update } from '../update';
import type { Handlers } from './handlers';

export const preconditionHandlers = {
  'requirements-read'(node, { requirements }) {
    node.requirements = requirements;
  },

  'requirements-refused'(node, { message }) {
    attemptOf(node).requirementsError = message;
  },

  'failed-first'(node, { criteria, after }, { progress }) {
    const checks = gateOf(node).filter(({ id }) => criteria.includes(id));
    node.failedFirst = [...node.failedFirst, ...new Set(checks.map(({ evidence }) => evidence))];
    progress.failedFirst.set(node.identity, node.failedFirst);
    if (holdsLock(node)) node.directory.tree = after;
    // What the check wrote is not the work's doing.
    update(attemptOf(node), { base: after, resumeTree: after, treeAfterChecks: after });
    releaseTemporaryLock(node);
  },
} satisfies Partial<Handlers>;
