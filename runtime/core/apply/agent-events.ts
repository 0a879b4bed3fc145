// What the events of an agent's conversation do.

import { newConversation } from '../conversation';
import { attemptOf } from '../stage-state';
import { update } from '../update';
import { interruptWork } from './attempt-changes';
import type { Handlers } from './handlers';

export const agentHandlers = {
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
} satisfies Partial<Handlers>;
