// What a run knows of an agent's conversation. The agent keeps the conversation itself.
import { gateOf } from './requirements';
import type { Attempt, Conversation, StageState } from './state';

export function newConversation(id: string, cost = 0): Conversation {
  return { id, prompted: false, finished: [], permits: new Map(), paused: null, cost };
}

/** A retry continues the conversation, unless the files that it is about have gone. */
export function conversationAfter({ attempt }: StageState): Conversation | null {
  const { conversation, ending } = attempt ?? {};
  if (!conversation || ending?.restore || ending?.failure.kind === 'conflict') return null;
  // An agent that could not work at all may not have kept its task.
  if (ending?.failure.kind === 'error' && conversation.finished.length === 0) return null;
  return newConversation(conversation.id, conversation.cost);
}

/** An agent that is cut short keeps its files, since its conversation says that it wrote them. */
export function keepsFiles({ conversation, work }: Attempt): boolean {
  return !work && conversation?.prompted === true;
}

/** The criteria that a machine failed, as text that can be compared. */
export function failedChecks(node: StageState): string {
  return gateOf(node)
    .filter(
      ({ id, evidence, advisory }) =>
        ['expect', 'run', 'tests'].includes(evidence.kind) &&
        !advisory &&
        node.attempt?.verdicts.get(id)?.verdict === 'failed',
    )
    .map(({ id }) => id)
    .join(' ');
}

/** Another attempt would only cost more. */
export function madeNoProgress(node: StageState): boolean {
  const { attempt, stage } = node;
  if (stage.work?.kind !== 'prompt' || !attempt?.base || attempt.treeAfterWork !== attempt.base) return false;
  return attempt.failedBefore !== '' && attempt.failedBefore === failedChecks(node);
}
