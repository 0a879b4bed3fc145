// What a run knows of an agent's conversation. The agent keeps the conversation itself.

import type { Conversation } from './attempt-parts';
import type { Attempt, StageState } from './stage-state';

export function newConversation(id: string, agent: string | null, cost = 0): Conversation {
  return { id, agent, prompted: false, finished: [], permits: new Map(), paused: null, cost };
}

/** A retry continues the conversation, unless the files that it is about have gone. */
export function conversationAfter({ attempt }: StageState): Conversation | null {
  const { conversation, ending } = attempt ?? {};
  if (!conversation || ending?.restore || ending?.failure.kind === 'conflict') return null;
  // An agent that could not work at all may not have kept its task.
  if (ending?.failure.kind === 'error' && conversation.finished.length === 0) return null;
  return newConversation(conversation.id, conversation.agent, conversation.cost);
}

/** An agent that is cut short keeps its files, since its conversation says that it wrote them. */
export function keepsFiles({ conversation, work }: Attempt): boolean {
  return !work && conversation?.prompted === true;
}

/** No agent can continue another's conversation. */
export function conversationWith({ conversation }: Attempt, agent: string): Conversation | null {
  return conversation && (conversation.agent ?? agent) === agent ? conversation : null;
}
