// A field's short form, `name: TYPE`, with something else in the place of the type.
import type { Report } from '../reporting/report';
import { nearest } from '../reporting/suggest';
import { quote, quoteAll } from '../reporting/wording';
import { TYPE_NAMES } from '../values/fields';
import { parseNumber } from '../values/scalars';
import { quoted } from '../yaml/edit';
import type { Scalar } from '../yaml/tree';
import { hasKey, type SchemaNode } from './schema';

const TYPES = Object.keys(TYPE_NAMES);

/** What other tools call the types. */
export const SYNONYMS = new Map(
  Object.entries({
    number: ['int', 'integer', 'float'],
    list: ['array'],
    object: ['map', 'dict'],
    string: ['text'],
  }).flatMap(([ours, theirs]) => theirs.map((name) => [name, ours] as const)),
);

/** Whether it is a value, and no misspelt type. "staging" and "lint" are near types, but have letters that those lack. */
export function isValueForType({ schema }: SchemaNode, { text }: Scalar): boolean {
  if (!hasKey(schema, 'default') || text.trim() === '' || SYNONYMS.has(text)) return false;
  return !nearest(text, TYPES).some((type) =>
    [...text.toLowerCase()].every((letter) => `${type}s`.includes(letter)),
  );
}

export function reportValueForType(key: Scalar, node: Scalar, isInput: boolean, report: Report): void {
  const { text, start, end } = node;
  const lead = `${quote(key.text)} must be ${quoteAll(TYPES, 'or')}, but it is ${quote(text)}.`;
  // As in "list of strings" and "string[]".
  const describesType = TYPES.some((type) => text.toLowerCase().startsWith(type));
  if (!isInput || describesType || text.includes('${{') || node.style === 'block' || start < key.end) {
    report.add('bad-value', node, lead);
    return;
  }
  const isNumber = String(parseNumber(text)) === text;
  const type =
    node.style !== 'plain' ? '' : isNumber ? 'number' : /^(?:true|false)$/.test(text) ? 'boolean' : '';
  const value = node.style === 'plain' && /^[\w./-]+$/.test(text) ? text : quoted(text);
  const field = `{ ${type && `type: ${type}, `}default: ${value} }`;
  report.add('bad-value', node, `${lead} If that is its value, write it under "default".`, {
    title: 'Make it the default',
    edits: [{ start, end, text: field }],
  });
}
