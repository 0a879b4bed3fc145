// A stage whose work is a list of stages. Each of its attempts runs them all again.

import type { Result } from '../../../compiler/diagnostic';
import { renderData } from '../../../compiler/expressions/evaluate';
import type { Group, Values } from '../../../compiler/plan';
import { resolveFields } from '../../../compiler/values/fields';
import { type Action, record } from '../actions';
import { holdsLock } from '../directory-locks';
import { computeOutputs, insideScope, stageScope } from '../render/scope';
import { attemptOf, type StageList, type StageState, type State } from '../state';
import { outcomeOf } from './inner-stages';
import { failAttempt } from './retry';

export function nextInGroup(state: State, node: StageState, group: Group): Action | StageList {
  const { path: stage, directory } = node;
  const { inside } = attemptOf(node);
  if (!inside || inside.outdated) {
    const inputs = inputsFor(state, node, group);
    if (!inputs.ok) return failAttempt(node, { kind: 'error', message: `with: ${inputs.message}` });
    return record({ type: 'group-entered', stage, inputs: inputs.value });
  }
  const outcome = outcomeOf(state, inside.list);
  if (outcome !== 'done') return outcome ? failAttempt(node, outcome) : inside.list;
  if (directory.stale && directory.tree && holdsLock(node))
    return { type: 'snapshot', stage, of: 'directory' };
  const fields = Object.entries(node.stage.outputs).map(([name, field]) => [
    name,
    { ...field, value: group.values[name] ?? [] },
  ]);
  const outputs = computeOutputs(Object.fromEntries(fields), insideScope(state, node));
  if (!outputs.ok) return failAttempt(node, { kind: 'error', message: outputs.message });
  return record({ type: 'work-finished', stage, outputs: outputs.value, tree: directory.tree });
}

export function inputsFor(state: State, node: StageState, { call }: Group): Result<Values | null> {
  if (!call) return { ok: true, value: null };
  const given = renderData({ fields: call.with }, stageScope(state, node));
  if (!given.ok) return given;
  const inputs = resolveFields(call.inputs, { values: given.value as Values }, 'input');
  return inputs.ok ? inputs : { ok: false, message: inputs.messages.join(' ') };
}
