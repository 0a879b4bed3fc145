// A stage with an instance for each item of a list. It has failed if any of them has.

import type { Result } from '../../../compiler/diagnostic';
import { renderData } from '../../../compiler/expressions/evaluate';
import type { ForEach, Json } from '../../../compiler/plan';
import { listSome } from '../../../compiler/reporting/wording';
import { type Action, record } from '../actions';
import { instancesOf, MOST_INSTANCES, TOO_MANY } from '../instances';
import { stageScope } from '../render/scope';
import { attemptOf, childrenOf, type StageList, type StageState } from '../stage-state';
import type { State } from '../state';
import { outcomeOf } from './inner-stages';
import { failAttempt } from './retry';

export function nextInForEach(state: State, node: StageState, work: ForEach): Action | StageList {
  const { path: stage, directory } = node;
  const { inside } = attemptOf(node);
  if (!inside || inside.outdated) {
    const items = listItems(state, node, work);
    if (!items.ok) return failAttempt(node, { kind: 'error', message: `for-each: ${items.message}` });
    return record({ type: 'instances-listed', stage, items: items.value });
  }
  const outcome = outcomeOf(state, inside.list);
  if (outcome !== 'done') return outcome ? failAttempt(node, outcome) : inside.list;
  const instances = childrenOf(node);
  const failed = instances.filter(({ status }) => status === 'failed').map(({ key }) => key);
  if (failed.length === 0) return record({ type: 'work-finished', stage, outputs: {}, tree: directory.tree });
  return failAttempt(node, {
    kind: 'work',
    message: `${failed.length} of its ${instances.length} instances failed: ${listSome(failed)}.`,
  });
}

function listItems(state: State, node: StageState, { list, instance }: ForEach): Result<Json[]> {
  const result = renderData(list, stageScope(state, node));
  if (!result.ok) return result;
  const items = result.value;
  if (!Array.isArray(items))
    return { ok: false, message: `It needs a list, but got ${JSON.stringify(items).slice(0, 80)}.` };
  if (state.progress.instances - childrenOf(node).length + items.length > MOST_INSTANCES)
    return { ok: false, message: TOO_MANY };
  const keys = new Set<string>();
  const twice = instancesOf(instance, items).find(({ key }) => keys.size === keys.add(key).size);
  if (!twice) return { ok: true, value: items };
  return {
    ok: false,
    message: `The list has "${twice.key}" twice, and each instance needs a name of its own.`,
  };
}
