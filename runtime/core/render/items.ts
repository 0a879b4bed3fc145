// The items of a `for-each`.

import type { Result } from '../../../compiler/diagnostic';
import { renderData } from '../../../compiler/expressions/evaluate';
import type { ForEach, Json } from '../../../compiler/plan';
import { instancesOf, MOST_INSTANCES, TOO_MANY } from '../instances';
import { childrenOf } from '../stage-queries';
import type { StageState } from '../stage-state';
import type { State } from '../state';
import { stageScope } from './scope';

export function listItems(state: State, node: StageState, { list, instance }: ForEach): Result<Json[]> {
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
