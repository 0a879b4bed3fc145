// A stage whose work is a list of stages. Each of its attempts runs them all again.

import type { Group } from '../../../compiler/plan';
import { type Action, record } from '../actions';
import { computeOutputs, inputsFor, insideScope } from '../render/scope';
import { attemptOf, type StageList, type StageState } from '../stage-state';
import type { State } from '../state';
import { saveEdits } from './directory';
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
  const snapshot = saveEdits(state, node);
  if (snapshot) return snapshot;
  const fields = Object.entries(node.stage.outputs).map(([name, field]) => [
    name,
    { ...field, value: group.values[name] ?? [] },
  ]);
  const outputs = computeOutputs(Object.fromEntries(fields), insideScope(state, node));
  if (!outputs.ok) return failAttempt(node, { kind: 'error', message: outputs.message });
  return record({ type: 'work-finished', stage, outputs: outputs.value, tree: directory.tree });
}
