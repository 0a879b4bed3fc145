// Work for an agent.

import type { Result } from '../../../compiler/diagnostic';
import { renderText } from '../../../compiler/expressions/evaluate';
import type { Prompt } from '../../../compiler/plan';
import type { ActOf } from '../actions';
import { gateOf } from '../requirements';
import { attemptOf, type StageState } from '../stage-state';
import type { State } from '../state';
import { firstMessage, resumeMessage, retryMessage } from './agent-messages';
import { prepareAgent } from './job';
import { stageScope } from './scope';

export function promptAct(state: State, node: StageState, work: Prompt): Result<ActOf<'prompt'>> {
  const { stage, path } = node;
  const attempt = attemptOf(node);
  const prepared = prepareAgent(state, node, work.agent, stage.timeoutMs);
  if (!prepared.ok) return prepared;
  const task = renderText(work.text, stageScope(state, node));
  if (!task.ok) return { ok: false, message: `prompt: ${task.message}` };

  const { conversation, savedProgress } = attempt;
  const feedback = work.readsFeedback ? '' : attempt.feedback;
  const whole = firstMessage(task.value, { ...stage, gate: gateOf(node) }, feedback, savedProgress !== null);
  const message = !conversation
    ? whole
    : conversation.prompted
      ? resumeMessage(conversation, stage, attempt, whole)
      : retryMessage(task.value, stage, feedback);
  const turn = { ...prepared.value, message, conversation: conversation?.id ?? null };
  return { ok: true, value: { type: 'prompt', stage: path, turn, outputs: stage.outputs } };
}
