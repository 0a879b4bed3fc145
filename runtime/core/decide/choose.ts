// Evaluates a stage's `agent`, `model` and `protect` before its work starts, or starts again.

import type { Result } from '../../../compiler/diagnostic';
import { renderText } from '../../../compiler/expressions/evaluate';
import type { AgentChoice } from '../../../compiler/plan';
import { quote, quoteAll } from '../../../compiler/reporting/wording';
import { type Next, record } from '../actions';
import type { Chosen } from '../event-fields';
import { same } from '../plan-diff';
import { renderProtect } from '../render/protect';
import { stageScope } from '../render/scope';
import { attemptOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { failAttempt } from './retry';

export function chooseSettings(state: State, node: StageState): Next | undefined {
  const { work } = node.stage;
  const agent = work?.kind === 'prompt' && work.choice ? chooseAgent(state, node, work.choice) : undefined;
  if (agent && !agent.ok) return failAttempt(node, { kind: 'error', message: agent.message });
  const protect = renderProtect(state, node);
  if (protect && !protect.ok) return failAttempt(node, { kind: 'error', message: protect.message });
  const chosen = { ...agent?.value, ...(protect && { protect: protect.value }) };
  return same(chosen, attemptOf(node).chosen)
    ? undefined
    : record({ type: 'settings-chosen', stage: node.path, chosen });
}

function chooseAgent(state: State, node: StageState, choice: AgentChoice): Result<Chosen> {
  const scope = stageScope(state, node);
  const [name, written] = [renderText(choice.name, scope), renderText(choice.model ?? [], scope)];
  if (!name.ok) return { ok: false, message: `agent: ${name.message}` };
  if (!written.ok) return { ok: false, message: `model: ${written.message}` };
  const agent = choice.agents.find((each) => each.name === name.value.trim());
  if (!agent) {
    const names = quoteAll(
      choice.agents.map((each) => each.name),
      'or',
    );
    return {
      ok: false,
      message: `"agent" came out as ${quote(name.value)}, and there is no such agent. It can be ${names}.`,
    };
  }
  const model = written.value.trim();
  if (model === '') return { ok: true, value: { agent: agent.name } };
  const lead = `"model" came out as ${quote(model)}`;
  // Some agents take the model on their command line, where this would be an option.
  if (model.startsWith('-')) return { ok: false, message: `${lead}, which is no model's name.` };
  return agent.protocol === 'stdin'
    ? {
        ok: false,
        message: `${lead}, but the agent ${agent.name} has "protocol: stdin" and takes none. Give '' for that agent.`,
      }
    : { ok: true, value: { agent: agent.name, model } };
}
