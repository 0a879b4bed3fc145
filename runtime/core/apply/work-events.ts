// What the events around a stage's work do: its preconditions, and an agent's conversation.

import { filesOf } from '../../../compiler/specs/refs';
import { conversationWith, newConversation } from '../conversation';
import { holdsLock, markStale, releaseTemporaryLock } from '../directory-locks';
import type { Tree } from '../event-fields';
import { limitAfter } from '../limits';
import { gateOf } from '../requirements';
import { attemptOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import { update } from '../update';
import { addMessage, interruptWork, savedProgressOf, setResumeTree } from './attempt-changes';
import type { Handlers } from './handlers';

export const workHandlers = {
  'usage-reported'(node, { total }) {
    const { conversation } = attemptOf(node);
    if (conversation && total !== undefined) conversation.cost = total;
  },

  'conversation-opened'(node, { id, agent }) {
    const attempt = attemptOf(node);
    const known = agent === undefined ? attempt.conversation : conversationWith(attempt, agent);
    attempt.conversation = known ?? newConversation(id, agent ?? null);
    attempt.conversation.prompted = true;
  },

  'conversation-lost'(node) {
    const attempt = attemptOf(node);
    attempt.conversation = null;
    // Files that were saved when the agent had ended are whole, so a new conversation can build on them.
    if (!attempt.stoppedAgent) update(attempt, { savedProgress: null, resumeTree: attempt.base });
    interruptWork(attempt);
  },

  'limit-reached'(node, event) {
    const { limits, live } = attemptOf(node);
    limits.set(event.agent, limitAfter(limits, event));
    if (live) stopAgent(node, event.tree);
  },

  'limit-waited'(node, { agent }) {
    const limit = attemptOf(node).limits.get(agent);
    if (limit) limit.over = true;
    markStale(node);
    // A person may have edited the files that the checks before a judge passed on.
    if (attemptOf(node).work) attemptOf(node).staleVerdicts ??= 'approved';
  },

  'message-told'(node, { by, message }, { progress }) {
    addMessage(progress, node, { by, message, attempt: attemptOf(node).number });
    attemptOf(node).untold = true;
  },

  'agent-stopped'(node, { tree }) {
    stopAgent(node, tree);
  },

  'permit-used'(node, { about }) {
    attemptOf(node).conversation?.permits.delete(about);
  },

  'requirements-read'(node, { requirements }, { progress }) {
    node.requirements = requirements;
    for (const file of filesOf(requirements)) progress.requirementsFiles.add(file);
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

function stopAgent(node: StageState, tree: Tree): void {
  const attempt = update(attemptOf(node), { live: false, stoppedAgent: 'now' });
  if (tree !== attempt.base) savedProgressOf(attempt);
  setResumeTree(node, tree);
}
