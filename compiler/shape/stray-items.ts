// Items of a stage's last list, such as its `gate`, whose dashes are in line with those of the stages.
import { isMap, isScalar, type ParsedNode, YAMLSeq } from 'yaml';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { columnOf, indent } from '../yaml/edit';
import { isBlank, textOf } from './belonging';
import { allows, hasKey, itemSchema, type Schema, valueSchema } from './schema';

/** Reports such items once, and moves them into that list. `schema` is that of the outer list's items. */
export function mendStrayItems(list: YAMLSeq.Parsed, schema: Schema, report: Report): void {
  const { source } = report;
  for (const [index, item] of list.items.entries()) {
    const owner = isMap(item) && !item.flow ? item.items.at(-1) : undefined;
    const inner = owner && isBlank(owner.value) ? valueSchema(schema, textOf(owner.key) ?? '') : undefined;
    if (!owner || !inner || !allows(inner, 'array')) continue;
    let count = 0;
    while (isStray(list.items[index + 1 + count], schema, itemSchema(inner))) count++;
    const strays = list.items.splice(index + 1, count);
    const [first, last] = [strays[0], strays.at(-1)];
    if (!first || !last) continue;
    const [start, end] = [first.range[0], last.range[1]];
    owner.value = Object.assign(new YAMLSeq(), { items: strays, range: [start, end, end] }) as YAMLSeq.Parsed;
    const line = source.lineAt(start);
    const by = columnOf(source, owner.key.range[0]) - source.slice(line).indexOf('-');
    const under = quote(textOf(owner.key) ?? '');
    report.add(
      'misplaced-key',
      { start, end: line.end },
      `This item is not indented under ${under}. Indent it.`,
      {
        title: `Indent it under ${under}`,
        edits: indent(source, { start: line.start, end }, by),
      },
    );
  }
}

function isStray(item: ParsedNode | undefined, outer: Schema, inner: Schema | undefined): boolean {
  if (!inner?.properties) return isScalar(item);
  const keys = isMap(item) ? item.items.map(({ key }) => textOf(key) ?? '') : [];
  const isOuter = keys.includes('id') && keys.every((key) => hasKey(outer, key));
  return keys.length > 0 && !isOuter && keys.every((key) => hasKey(inner, key));
}
