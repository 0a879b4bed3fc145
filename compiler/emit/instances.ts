// `for-each` and `repeat`: each compiles to an outer stage that holds the stage of its instances.

import { DYN, fits, nameOf } from '../expressions/types';
import { MAX_INSTANCES, TOO_MANY_INSTANCES } from '../files/limits';
import type { Stage, Value } from '../plan';
import { DEFAULT_STAGE } from '../plan-defaults';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { parseNumber } from '../values/scalars';
import { child, type List, type Node, scalar } from '../yaml/tree';
import type { Site } from './context';
import { type Data, emitData, holdsExpression, stored } from './data';
import type { Declaration } from './draft';
import { toJson } from './fields';
import type { Sites } from './scopes';
import { emitCondition, emitValue } from './text';

/** Emits the `for-each` list. It must run before the rest of the stage, since it gives `item` its type. */
export function emitItems(declaration: Declaration, sites: Sites): Value | undefined {
  const node = child(declaration.node, 'for-each');
  if (!node) return undefined;
  const site = sites('for-each', declaration);
  const { value, type } = emitList(node, site);
  if (!fits(type, { kind: 'list', element: DYN })) {
    const message = `"for-each" needs a list, but this is ${nameOf(type)}. Write a list such as [a, b], or name an input or output of "type: list".`;
    site.report.add('expression-type', node, message);
  }
  declaration.item = type.kind === 'list' ? type.element : DYN;
  return value;
}

/** Splits a stage into its outer stage and its instance. `conditionReads` are the names that its `if` reads. */
export function withInstances(
  whole: Stage,
  declaration: Declaration,
  { list, conditionReads }: { list: Value | undefined; conditionReads: Set<string> },
  sites: Sites,
): { listed: Stage; stage: Stage } {
  const { node, instances } = declaration;
  if (!instances) return { listed: whole, stage: whole };
  const forInstance = conditionReads.has('index') || (list !== undefined && conditionReads.has('item'));
  const instance = { ...whole, needs: [], if: forInstance ? whole.if : null };
  const { id, name, needs, onFail } = whole;
  const outer = { ...DEFAULT_STAGE, id, name, needs, onFail, if: forInstance ? null : whole.if };
  if (list) {
    const work = { kind: 'for-each', list, parallel: count(node, 'parallel'), instance } as const;
    return { listed: { ...outer, work }, stage: instance };
  }
  const repeat = child(node, 'repeat');
  const written = scalar(repeat, 'until');
  const until = written ? emitCondition(written, sites('verdict', declaration)) : { cel: '' };
  const work = { kind: 'repeat', until, max: count(repeat, 'max'), instance } as const;
  return { listed: { ...outer, work, outputs: whole.outputs }, stage: instance };
}

function count(holder: Node | undefined, key: string): number {
  return parseNumber(scalar(holder, key)?.text ?? '') ?? 1;
}

function emitList(node: Node, site: Site): Data {
  if (node.kind === 'list') checkItems(node, site.report);
  if (node.kind !== 'scalar') return emitData(node, site);
  const { template, type } = emitValue(node, site);
  return { value: { template }, type: stored(type) };
}

function checkItems({ items }: List, report: Report): void {
  const excess = items[MAX_INSTANCES];
  if (excess) {
    report.add('limit', excess, TOO_MANY_INSTANCES);
    return;
  }
  const fixed = items.filter((item) => !holdsExpression(item));
  const values = fixed.map((item) => toJson(item, undefined, '', report));
  // Only in a list of scalars do the items name the instances, so only there must they be unique.
  if (items.some(({ kind }) => kind !== 'scalar') || values.includes(null)) return;
  const seen = new Set<string>();
  for (const [index, item] of fixed.entries()) {
    const key = String(values[index]);
    if (seen.has(key))
      report.add(
        'duplicate-id',
        item,
        `The list already has ${quote(key)}, and each instance needs a name of its own. Remove one.`,
      );
    seen.add(key);
  }
}
