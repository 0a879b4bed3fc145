// What the events around a stage's work do: its preconditions, and an agent's conversation.

import { newConversation } from '../conversation';
import { holdsLock, releaseTemporaryLock } from '../directory-locks';
import { gateOf } from '../requirements';
import { attemptOf } from '../stage-state';
import { update } from '../update';
import { interruptWork } from './attempt-changes';
import type { Handlers } from './handlers';

export const workHandlers = {
  'usage-reported'(node, { total }) {
    const { conversation } = attemptOf(node);
    if (conversation && total !== undefined) conversation.cost = total;
  },

  'conversation-opened'(node, { id }) {
    const attempt = attemptOf(node);
    attempt.conversation ??= newConversation(id);
    attempt.conversation.prompted = true;
  },

  'conversation-lost'(node) {
    const attempt = attemptOf(node);
    update(attempt, { conversation: null, savedProgress: null, resumeTree: attempt.base });
    interruptWork(attempt);
  },

  'permit-used'(node, { about }) {
    attemptOf(node).conversation?.permits.delete(about);
  },

  'requirements-read'(node, { requirements }, { progress }) {
    node.requirements = requirements;
    progress.requirementsFiles.add(requirements.file);
  },

  'sources-changed'({ path }, { paths }, { progress: { changedSources } }) {
    changedSources.set(path, [...(changedSources.get(path) ?? []), ...paths]);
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
