// Finds keys that miss their indent. It works before the tree is built, where each would cause other errors, such as a repeated key.
import { isMap, isSeq, Pair, type ParsedNode, YAMLMap } from 'yaml';
import type { Span } from '../files/source';
import { groupBy } from '../group-by';
import type { Report } from '../reporting/report';
import { quote, quoteAll } from '../reporting/wording';
import { columnOf, type Edit, indent, lineEndingOf } from '../yaml/edit';
import {
  belongsUnder,
  isAllowed,
  isBlank,
  isTypeName,
  type Opening,
  textOf,
  type WrittenPair,
} from './belonging';
import { allows, hasKey, itemSchema, PIPELINE, type Schema, valueSchema } from './schema';
import { mendStrayItems } from './stray-items';

const STEP = 2;

/**
 * Reports each run of such keys once. If the file is in error there, it also moves them in the document, so that
 * the rest is checked as it was meant. A file that is valid as it stands keeps its meaning.
 */
export function mendIndents(root: ParsedNode, report: Report): void {
  visit(root, PIPELINE, report, undefined);
}

/** `around` collects the edits of keys that miss a second indent, inside others that miss theirs. */
function visit(
  node: ParsedNode | null,
  schema: Schema | undefined,
  report: Report,
  around: Edit[] | undefined,
): void {
  if (!schema) return;
  const element = itemSchema(schema);
  if (isSeq(node) && element?.properties) {
    if (!node.flow) mendStrayItems(node, element, report);
    for (const item of node.items) visit(item, element, report, around);
  }
  if (!isMap(node)) return;
  const kept: WrittenPair[] = [];
  let byKey: Map<string | undefined, WrittenPair[]> | undefined;
  for (let index = 0; index < node.items.length; index++) {
    const pair = node.items[index] as WrittenPair;
    const own = valueSchema(schema, textOf(pair.key) ?? '');
    const [owner, inner] = ownerIn(pair, own);
    const strays = inner && !node.flow ? straysAfter(owner, node.items, index, schema, inner) : [];
    kept.push(pair);
    index += strays.length;
    if (!inner || strays.length === 0) {
      visit(pair.value, own, report, around);
      continue;
    }
    const pairs = byKey ?? groupBy(node.items, ({ key }) => textOf(key));
    byKey = pairs;
    const isValid =
      owner === pair &&
      (!isBlank(pair.value) || allows(inner, 'null')) &&
      strays.every((stray) => isAllowed(schema, stray) && pairs.get(textOf(stray.key))?.length === 1);
    if (isValid && !around) {
      warn(pair, strays, schema, report);
      kept.push(...strays);
      visit(pair.value, own, report, around);
    } else {
      const edits = editsFor(owner, strays, report);
      moveUnder(owner, strays);
      visit(pair.value, own, report, around ?? edits);
      if (around) around.push(...edits);
      else add('misplaced-key', owner, strays, '', merged(edits), report);
    }
  }
  node.items = kept;
}

/** What the keys after a pair may belong to: its value, or the last criterion of a gate. */
function ownerIn(pair: WrittenPair, schema: Schema | undefined): [WrittenPair, Schema | undefined] {
  const element = schema && itemSchema(schema);
  const last = isSeq(pair.value) && !pair.value.flow ? pair.value.items.at(-1) : undefined;
  return element?.title === 'criterion' && isMap(last) ? [new Pair(pair.key, last), element] : [pair, schema];
}

function straysAfter(
  { value }: WrittenPair,
  pairs: WrittenPair[],
  index: number,
  outer: Schema,
  inner: Schema,
): WrittenPair[] {
  if (!allows(inner, 'object') || index === pairs.length - 1) return [];
  const empty = isBlank(value);
  const short = hasKey(inner, 'type') && !outer.properties && isTypeName(value);
  if (!(empty || short || (isMap(value) && !value.flow)) || (short && value?.anchor)) return [];
  const written = isMap(value) ? value.items : [];
  const has = new Map(written.map((each) => [textOf(each.key) ?? '', textOf(each.value)]));
  if (short) has.set('type', textOf(value));
  const opening: Opening = { outer, inner, empty, has };
  const strays: WrittenPair[] = [];
  for (let next = pairs[index + 1]; next; next = pairs[index + 1 + strays.length]) {
    if (!belongsUnder(opening, next) && !continuesEntry(opening, strays, next)) break;
    strays.push(next);
    has.set(textOf(next.key) ?? '', textOf(next.value));
  }
  return strays;
}

/** With no indent at all, an input's `description` follows its name, though the pipeline takes that key too. */
function continuesEntry({ inner }: Opening, strays: WrittenPair[], next: WrittenPair): boolean {
  const entry = inner.properties ? undefined : valueSchema(inner, '');
  return hasKey(entry, textOf(next.key) ?? '') && strays.some(({ value }) => isBlank(value));
}

function warn(owner: WrittenPair, strays: WrittenPair[], outer: Schema, report: Report): void {
  const name = textOf(strays[0]?.key ?? null) ?? '';
  // A field that really has this name is read or written somewhere.
  const use = new RegExp(`\\.${name}\\b|\\[["']${name}["']|\\b${name}(?:=|<<|\\\\?":)`);
  if (!outer.properties && use.test(report.source.text)) return;
  const reading = outer.properties ? `the ${outer.title}'s own ${quote(name)}` : 'a field of its own';
  add('missed-indent', owner, strays, `, so it is ${reading}`, editsFor(owner, strays, report), report);
}

function add(
  code: 'misplaced-key' | 'missed-indent',
  owner: WrittenPair,
  strays: WrittenPair[],
  result: string,
  edits: Edit[],
  report: Report,
): void {
  const names = new Set(strays.map(({ key }) => textOf(key) ?? ''));
  const [first = ''] = names;
  const under = quote(textOf(owner.key) ?? '');
  const which = names.size > 1 ? quoteAll(names, 'and') : 'it';
  report.add(
    code,
    spanOf((strays[0] as WrittenPair).key),
    `${quote(first)} is not indented under ${under}${result}. Indent ${which}.`,
    { title: `Indent ${names.size > 1 ? 'them' : 'it'} under ${under}`, edits },
  );
}

function editsFor({ key, value }: WrittenPair, strays: WrittenPair[], { source }: Report): Edit[] {
  const [first, last] = [strays[0], strays.at(-1)] as [WrittenPair, WrittenPair];
  const column = columnOf(source, first.key.range[0]);
  const sibling = isMap(value) ? value.items[0]?.key : undefined;
  const by = sibling ? columnOf(source, sibling.range[0]) - column : STEP;
  const start = source.lineAt(key.range[0]).end;
  const from = isMap(value) ? source.lineAt(first.key.range[0]).start : start + 1;
  const edits = indent(source, { start: from, end: spanOf(last.value ?? last.key).end }, by);
  if (!value || !isTypeName(value)) return edits;
  // The short form `name: string` becomes the long one.
  const text = `:${lineEndingOf(source)}${' '.repeat(column + STEP)}type: `;
  return [{ start: key.range[1], end: value.range[0], text }, ...edits];
}

/** Joins the insertions at one place, since edits may not overlap. */
function merged(edits: Edit[]): Edit[] {
  const byStart = new Map<number, Edit>();
  for (const edit of edits)
    byStart.set(edit.start, { ...edit, text: (byStart.get(edit.start)?.text ?? '') + edit.text });
  return [...byStart.values()].sort((a, b) => a.start - b.start);
}

function moveUnder(owner: WrittenPair, strays: WrittenPair[]): void {
  const { key, value } = owner;
  const [first, last] = [strays[0], strays.at(-1)] as [WrittenPair, WrittenPair];
  const map = isMap(value) ? value : (new YAMLMap() as YAMLMap.Parsed);
  const end = (last.value ?? last.key).range[1];
  map.range = [(isMap(value) ? value : first.key).range[0], end, end];
  if (value?.anchor) map.anchor = value.anchor;
  if (isTypeName(value)) {
    const type = Object.assign(owner.clone(), { key: Object.assign(key.clone(), { source: 'type' }) });
    map.items.push(type as WrittenPair);
  }
  map.items = map.items.concat(strays);
  owner.value = map;
}

function spanOf({ range: [start, end] }: ParsedNode): Span {
  return { start, end };
}
