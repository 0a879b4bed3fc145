// Keys and items that are indented too far, where YAML takes them as something else and the file stays valid.
import type { Draft } from '../emit/draft';
import { WORK_KEYS } from '../emit/work';
import type { Span } from '../files/source';
import { PROMPT_KEYS } from '../kinds';
import type { Fix, Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { allows, hasKey, itemSchema, PIPELINE, type Schema, valueSchema } from '../shape/schema';
import { columnOf, outdent } from '../yaml/edit';
import { entries, type List, type Mapping, type Node, type Scalar } from '../yaml/tree';

/** A mapping or a list in block style, around the node that is looked at. */
interface Holder {
  node: Mapping | List;
  schema: Schema;
}

/** A line of a text that is not blank, without its indent. */
interface Line extends Span {
  text: string;
  column: number;
}

/** How many lines at the end of a text are looked at, since each is checked against those after it. */
const MOST = 200;
const PAIR = /^(- +)?([a-z][\w-]*):(?: +(.*?))?(?: +#.*)?$/;
/** Prose and variables often have these names, and a run does the same without such a key. */
const LABELS = ['name', 'description'];

export function extraIndent({ node, report }: Draft): void {
  visit(node, PIPELINE, [], report);
}

/** `around` has the nearest holder first. */
function visit(node: Node, schema: Schema | undefined, around: Holder[], report: Report): void {
  const { source } = report;
  // A variable's value may well be a file of YAML.
  if (node.kind === 'scalar' && !around[0]?.schema.propertyNames) checkText(node, around, report);
  if (!schema || (node.kind !== 'mapping' && node.kind !== 'list')) return;
  if ('[{'.includes(source.text.charAt(node.start))) return;
  const inside = [{ node, schema }, ...around];
  // What an alias brings in is written elsewhere, so its indent says nothing here.
  const isHere = ({ start }: Node): boolean => start >= node.start;
  if (node.kind === 'list')
    for (const item of node.items.filter(isHere)) visit(item, itemSchema(schema), inside, report);
  else
    for (const { key, value } of entries(node).filter((each) => isHere(each.value))) {
      if (schema.title === 'stage' && key.text === 'env' && value.start > key.end)
        checkVariables(value, { node, schema }, report);
      visit(value, valueSchema(schema, key.text), inside, report);
    }
}

/** Under `env` any name is allowed, so `effect: once` there is a variable, and the stage has no effect. */
function checkVariables(env: Node, holder: Holder, report: Report): void {
  const { source } = report;
  if (source.text[env.start] === '{') return;
  for (const { key, value } of entries(env).slice(1)) {
    if (value.kind !== 'scalar' || key.start < env.start || !lacks(holder, key.text, value.text)) continue;
    if (new RegExp(String.raw`(?:\$\{?|env\.|\[["'])${key.text}\b`).test(source.text)) continue;
    report.add(
      'extra-indent',
      key,
      `${quote(key.text)} is indented under "env", so it is a variable. If it is the stage's key, indent it less.`,
      outdent(source, key, columnOf(source, holder.node.start)),
    );
  }
}

/** Finds keys or items that end a text of several lines, as `protect` does when it is in line with a prompt's words. */
function checkText(text: Scalar, around: Holder[], report: Report): void {
  const { source } = report;
  if (text.style === 'single' || text.style === 'double' || !/[\r\n]/.test(source.slice(text))) return;
  if (report.has('misplaced-key', text)) return;
  const lines = linesOf(text, report).slice(-MOST);
  for (const [index, line] of lines.entries()) {
    const above = lines[index - 1];
    // After a colon or among other keys, it is a sample that the text gives.
    if (!above || above.text.endsWith(':') || PAIR.test(above.text)) continue;
    const holder = holderOf(line, text, around);
    const rest = holder ? lines.slice(index) : [];
    if (!holder || !rest.every((each) => goesWith(each, line, around))) continue;
    report.add(
      'extra-indent',
      line,
      `${quote(line.text)} is indented so far that it is part of the text above. If it is ${holder.node.kind === 'list' ? 'an item of the list' : `the ${holder.schema.title}'s key`}, indent it less.`,
      moveLeft(rest, line.column - columnOf(source, holder.node.start)),
    );
    return;
  }
}

function linesOf(text: Scalar, { source }: Report): Line[] {
  const lines = Array.from(source.slice(text).matchAll(/\S(?:.*\S)?/g), ({ 0: written, index }) => {
    const start = text.start + index;
    return { start, end: start + written.length, text: written, column: columnOf(source, start) };
  });
  return text.style === 'block' ? lines.slice(1) : lines;
}

/** The mapping that a line could be a key of, or the list that it could be an item of. */
function holderOf(line: Line, text: Scalar, around: Holder[]): Holder | undefined {
  const [nearest] = around;
  if (text.style === 'plain' && nearest?.node.kind === 'list')
    return line.text.startsWith('- ') ? nearest : undefined;
  const [, dash, key, value = ''] = PAIR.exec(line.text) ?? [];
  if (!key) return undefined;
  if (!dash) return around.find((holder) => lacks(holder, key, value));
  return around.find(({ node, schema }) => {
    const item = node.kind === 'list' ? itemSchema(schema) : undefined;
    return item && (item.required?.includes(key) ?? true) && takes(item, key, value);
  });
}

/** Whether a later line reads as more of the YAML that `first` starts, and not as more text. */
function goesWith({ text, column }: Line, first: Line, around: Holder[]): boolean {
  const key = PAIR.exec(text)?.[2] ?? '';
  return column > first.column || /^(?:- |#)/.test(text) || around.some(({ schema }) => hasKey(schema, key));
}

function lacks({ node, schema }: Holder, key: string, value: string): boolean {
  if (node.kind !== 'mapping' || node.entries.has(key) || !takes(schema, key, value)) return false;
  return schema.title !== 'stage' || suitsStage(node, key, value);
}

/** Prose ends in "run: npm test" or "if: you can" too, but as keys these would only be errors. */
function suitsStage({ entries: has }: Mapping, key: string, value: string): boolean {
  if (WORK_KEYS.includes(key)) return !WORK_KEYS.some((each) => has.has(each));
  if (key === 'agent' || key === 'model') return PROMPT_KEYS.some((each) => has.has(each));
  return key !== 'if' || /\w\.\w|^\S+$/.test(value);
}

/** Whether a mapping takes a key, with a value that starts as written. */
function takes(mapping: Schema, key: string, value: string): boolean {
  const schema = hasKey(mapping, key) && !LABELS.includes(key) ? valueSchema(mapping, key) : undefined;
  if (!schema) return false;
  if (/^(?:$|[[{])/.test(value)) return allows(schema, 'array') || allows(schema, 'object');
  if (schema.enum) return schema.enum.map(String).includes(value);
  if (allows(schema, 'string')) return new RegExp(schema.pattern ?? '', 'u').test(value);
  return /^(?:\d+|true|false)$/.test(value);
}

/** There is no fix unless the lines were indented as one. */
function moveLeft(lines: Line[], by: number): Fix | undefined {
  if (lines.some(({ column }) => column < (lines[0]?.column ?? 0))) return undefined;
  return {
    title: 'Move it out of the text',
    edits: lines.map(({ start }) => ({ start: start - by, end: start, text: '' })),
  };
}
