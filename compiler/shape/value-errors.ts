// Turns Ajv's errors about a value into messages.

import type { DefinedError } from 'ajv';
import type { Code } from '../codes';
import type { Report } from '../reporting/report';
import { changeTo, suggest } from '../reporting/scalar-fixes';
import { listed, quote, quoteAll } from '../reporting/wording';
import { parseDuration } from '../values/duration';
import { isEmpty, type Node } from '../yaml/tree';
import { moveOut, moveOutFix, ownerAbove } from './keys';
import { allows, hasKey, itemSchema, type Schema, type SchemaNode } from './schema';
import { isValueForType, reportValueForType, SYNONYMS } from './type-names';

export function reportValue(place: SchemaNode, error: DefinedError, report: Report): void {
  const { node, key, parent } = place;
  // Under `env` or `outputs` any key is allowed, so an over-indented key shows only by its wrong value.
  const owner = key && parent && !hasKey(parent.schema, key.text) ? ownerAbove(parent, key.text) : undefined;
  if (key && parent && owner && node.kind !== 'scalar') {
    const fix = moveOutFix(parent, owner, key, report);
    report.add(
      'misplaced-key',
      key,
      `${quote(key.text)} is indented under ${quote(parent.step)}. ${moveOut(owner, key)}`,
      fix,
    );
    return;
  }
  const [code, message, instead] = word(place, error, report);
  if (node.kind === 'scalar' && key && isValueForType(place, node))
    reportValueForType(key, node, parent?.step === 'inputs', report);
  else if (node.kind === 'scalar') report.add(code, node, message, changeTo(instead, node, report));
  else report.add(code, key ?? node, message);
}

function word(
  place: SchemaNode,
  error: DefinedError,
  report: Report,
): [Code, message: string, instead?: string | undefined] {
  const { node, schema } = place;
  const subject = subjectOf(place);
  const text = node.kind === 'scalar' ? node.text : '';
  const expected =
    error.keyword === 'enum' ? quoteAll(error.params.allowedValues, 'or') : expectation(schema);
  if (isEmpty(node)) return ['wrong-type', `${subject} has no value. Give it ${expected}, or remove it.`];
  switch (error.keyword) {
    case 'enum': {
      const options = error.params.allowedValues.map(String);
      const synonym = SYNONYMS.get(text);
      const { advice, meant } = suggest(
        synonym && options.includes(synonym) ? synonym : text,
        () => options,
        report,
      );
      return [
        'bad-value',
        `${subject} must be ${expected}, but it is ${show(node)}.${advice ? ` ${advice}` : ''}`,
        meant,
      ];
    }
    case 'pattern':
      return [
        'bad-value',
        text.trim() === '' ? `${subject} is blank. Fill it in, or remove it.` : badText(text, schema),
        schema.title === 'duration' ? asDuration(text) : undefined,
      ];
    case 'minimum':
    case 'maximum': {
      const bound = `${error.keyword === 'minimum' ? 'at least' : 'at most'} ${error.params.limit}`;
      return ['bad-value', `${subject} must be ${bound}, but it is ${quote(Number(text))}.`];
    }
    case 'exclusiveMinimum':
      return ['bad-value', `${subject} must be more than ${error.params.limit}. For no limit, remove it.`];
    case 'minItems':
      return [
        'bad-value',
        `${subject} is an empty list. Add at least one ${itemSchema(schema)?.title ?? 'item'}.`,
      ];
    default:
      return ['wrong-type', `${subject} must be ${expected}, but it is ${show(node)}.${typeAdvice(place)}`];
  }
}

/** The likely duration: `30` is `30s`, and `5 minutes` is `5m`. */
function asDuration(text: string): string | undefined {
  const [, amount, unit = 's'] =
    /^(\d+(?:\.\d+)?) ?(?:([smhd])(?:ec|econd|in|inute|r|our|ay)?s?)?$/.exec(text) ?? [];
  return Number(amount) > 0 && !text.endsWith('ms') ? `${amount}${unit}` : undefined;
}

/** The message for text that does not match its schema's pattern. */
export function badText(text: string, { title, description = '' }: Schema): string {
  const duration = title === 'duration' ? parseDuration(text) : undefined;
  if (duration && !duration.ok) return duration.message;
  return `${quote(text)} is not a valid ${title}. ${description.replaceAll('`', '"')}`;
}

function subjectOf({ key, parent, schema }: SchemaNode): string {
  if (key) return quote(key.text);
  return parent ? `An item of ${quote(parent.step)}` : `A ${schema.title}`;
}

function expectation(schema: Schema): string {
  if (schema.title === 'duration') return 'a duration such as 30s';
  if (schema.title === 'field') return 'the name of a type, or a mapping with "type"';
  const kinds: [boolean, string][] = [
    [allows(schema, 'string'), 'text'],
    [allows(schema, 'integer'), 'a whole number'],
    [schema.type === 'number', 'a number'],
    [schema.type === 'boolean', 'true or false'],
    [allows(schema, 'array'), 'a list'],
    [allows(schema, 'object'), 'a mapping'],
  ];
  return listed(
    kinds.filter(([allowed]) => allowed).map(([, name]) => name),
    'or',
  );
}

function typeAdvice({ node, schema }: SchemaNode): string {
  if (node.kind === 'scalar' && node.text.includes('${{') && !hasKey(schema, 'value')) {
    return ' An expression cannot stand here.';
  }
  if (schema.type === 'array' && !itemSchema(schema)?.title)
    return ' Give the program and each argument an item: [program, argument].';
  if (schema.type === 'array') return ` Start each ${itemSchema(schema)?.title} with "- ".`;
  if (node.kind === 'mapping' && allows(schema, 'string'))
    return ' If it is text that holds ": " or braces, put it in quotes.';
  if (node.kind === 'list' && allows(schema, 'object')) return ' Write "key: value" lines, without "- ".';
  if (node.kind === 'list') return ' If it is text that starts with "[", put it in quotes.';
  if (schema.type !== 'object') return '';
  const keys = schema.required ?? Object.keys(schema.properties ?? {});
  return keys.length > 0 ? ` Give it keys, such as ${quoteAll(keys, 'or')}.` : ' Write "name: value" lines.';
}

function show(node: Node): string {
  return node.kind === 'scalar' ? quote(node.text) : `a ${node.kind}`;
}
