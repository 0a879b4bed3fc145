import type { Result } from '../diagnostic';
import type { Field, Fields, FieldType, Json } from '../plan';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { checkField, parseField, TYPE_NAMES } from '../values/fields';
import { parseBoolean, parseNumber } from '../values/scalars';
import {
  child,
  entries,
  entry,
  isEmpty,
  isIncomplete,
  items,
  type Node,
  scalar,
  validKey,
} from '../yaml/tree';
import type { FileContext } from './draft';
import { emitLiteral } from './text';

const APPLIES_TO: Record<string, FieldType[]> = {
  items: ['list'],
  fields: ['object'],
  enum: ['string', 'number', 'boolean'],
};

/** Undefined when an error leaves the set of fields unknown. */
export function emitFields(node: Node | undefined, context: FileContext): Fields | undefined {
  const fields = entries(node).map(({ key, value }): [string, Field] => {
    context.declared.add(key.text);
    return [key.text, emitField(value, context)];
  });
  return node?.kind === 'broken' || (node?.kind === 'mapping' && node.partial)
    ? undefined
    : Object.fromEntries(fields);
}

function emitField(node: Node, context: FileContext): Field {
  const { report, invalidFields } = context;
  const written = node.kind === 'scalar' ? node : child(node, 'type');
  const field: Field = { type: written?.kind === 'scalar' && isType(written.text) ? written.text : 'string' };
  if (
    node.kind === 'broken' ||
    written?.kind === 'broken' ||
    (node.kind === 'mapping' && isIncomplete(node) && !written)
  ) {
    invalidFields.add(field);
    return markDefault(field);
  }
  const description = scalar(node, 'description');
  if (description) field.description = description.text;
  for (const [name, types] of Object.entries(APPLIES_TO)) {
    const key = validKey(node, name);
    if (!key || types.includes(field.type)) continue;
    const fix =
      name === 'enum' ? 'Move it under "items" or "fields".' : `Set "type: ${types[0]}", or remove it.`;
    report.add('no-effect', key, `${quote(name)} has no effect on a field of type ${field.type}. ${fix}`);
    invalidFields.add(field);
  }
  if (invalidFields.has(field)) return markDefault(field);

  const element = child(node, 'items');
  if (element) field.items = emitField(element, context);
  const inner = child(node, 'fields') && emitFields(child(node, 'fields'), context);
  if (inner) field.fields = inner;
  const options = items(child(node, 'enum')).flatMap((option) => emitConstant(option, field, 'enum', report));
  if (options.length > 0 && options.length === items(child(node, 'enum')).length) field.enum = options;

  const given = entry(node, 'default')?.value;
  if (!given) return field;
  const parts = [field.items, ...Object.values(field.fields ?? {})];
  const [value] = parts.some((part) => part && invalidFields.has(part))
    ? []
    : emitConstant(given, field, 'default', report);
  return value === undefined ? markDefault(field) : Object.assign(field, { default: value });
}

/** Gives an invalid field a placeholder default, so that it does not also cause `missing-default`. */
function markDefault(field: Field): Field {
  return Object.assign(field, { default: null });
}

function isType(text: string): text is FieldType {
  return Object.hasOwn(TYPE_NAMES, text);
}

/** A constant of the field's type, as a list of one value, or of none after an error. */
export function emitConstant(
  node: Node,
  field: Field,
  key: string,
  report: Report,
  subject = key === 'default' ? 'The default' : 'An option',
): Json[] {
  if (holdsBroken(node)) return [];
  let result: Result<Json>;
  if (isEmpty(node))
    result = { ok: false, message: `${subject} has no value. Give it one ("" is empty text), or remove it.` };
  else if (node.kind === 'scalar' && field.type === 'number') result = parseField(field, node.text, subject);
  else result = checkField(field, toJson(node, field, key, report), subject);
  if (result.ok) return [result.value];
  const type = node.kind === 'list' ? 'list' : 'object';
  const advice =
    node.kind !== 'scalar' && field.type === 'string' ? ` Set "type: ${type}", or put it in quotes.` : '';
  report.add('bad-value', node, result.message + advice);
  return [];
}

/** A scalar is read as its field's type. With no field it is read as YAML would. */
export function toJson(node: Node, field: Field | undefined, key: string, report: Report): Json {
  if (node.kind === 'mapping') {
    const fields = field?.fields ?? {};
    const read = (name: string, value: Node): Json =>
      toJson(value, Object.hasOwn(fields, name) ? fields[name] : undefined, key, report);
    return Object.fromEntries(entries(node).map(({ key: { text }, value }) => [text, read(text, value)]));
  }
  if (node.kind !== 'scalar' || field?.type === 'list')
    return items(node).map((item) => toJson(item, field?.items, key, report));
  const text = emitLiteral(node, key, report);
  if (field?.type === 'boolean') return parseBoolean(text) ?? text;
  if (field?.type === 'number') return parseNumber(text) ?? text;
  if (field || node.style !== 'plain') return text;
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  if (/^(?:null|~|)$/i.test(text)) return null;
  // 2.10 and 08080 stay text, since as numbers they would not be written back the same.
  return String(parseNumber(text)) === text ? (parseNumber(text) ?? text) : text;
}

function holdsBroken(node: Node): boolean {
  if (node.kind === 'list') return node.items.some(holdsBroken);
  return node.kind === 'broken' || entries(node).some(({ value }) => holdsBroken(value));
}
