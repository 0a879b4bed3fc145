// Checks values against the fields that declare them: inputs, outputs and answers.

import { isDeepStrictEqual } from 'node:util';
import type { Result } from '../diagnostic';
import { MAX_DEPTH } from '../files/limits';
import type { Field, Fields, FieldType, Json, Values } from '../plan';
import { didYouMean } from '../reporting/suggest';
import { quote, quoteAll } from '../reporting/wording';
import { sizeOfJson } from './json-size';
import { parseBoolean, parseNumber } from './scalars';
import { readSealedNumber } from './sealed-numbers';

export type Resolved = { ok: true; value: Values } | { ok: false; messages: string[]; missing: string[] };

export const NESTED_TOO_DEEP = `is nested more than ${MAX_DEPTH} deep`;

export const TYPE_NAMES: Record<FieldType, string> = {
  string: 'a string',
  number: 'a number',
  boolean: 'true or false',
  list: 'a list',
  object: 'an object',
};

/** Reads text, as given in `name=value`. `subject` opens the message. */
export function parseField(field: Field, text: string, subject = 'The value'): Result<Json> {
  const trimmed = text.trim();
  switch (field.type) {
    case 'string':
      return checkField(field, text, subject);
    case 'boolean':
      return checkField(field, parseBoolean(trimmed) ?? text, subject);
    case 'number':
      if (/^[-+]?\d+$/.test(trimmed) && !Number.isSafeInteger(Number(trimmed))) {
        return refuse(`${subject} is ${quote(trimmed)}, too large to keep exactly. Declare it as a string.`);
      }
      return checkField(field, parseNumber(trimmed) ?? text, subject);
    default:
      if (sizeOfJson(trimmed).depth > MAX_DEPTH) return refuse(`${subject} ${NESTED_TOO_DEEP}.`);
      try {
        return checkField(field, JSON.parse(trimmed), subject);
      } catch {
        const example = field.type === 'list' ? '["a", "b"]' : '{"key": "value"}';
        return refuse(
          `${subject} must be ${TYPE_NAMES[field.type]} in JSON, like ${example}, but it is ${quote(text)}.`,
        );
      }
  }
}

/** The value with its nested defaults filled in. `subject` opens the message. */
export function checkField(field: Field, value: Json, subject = 'The value'): Result<Json> {
  const flaw = findFlaw(value, 0);
  return flaw ? refuse(`${subject} ${flaw}.`) : conform(field, value, subject, '');
}

/** Every field's value, from what was given and the defaults. `text` wins over `values`. */
export function resolveFields(
  fields: Fields,
  { text = {}, values = {} }: { text?: Record<string, string>; values?: Values },
  noun: 'input' | 'output' | 'answer',
): Resolved {
  const names = Object.keys(fields);
  const known =
    names.length > 0 ? `The ${noun}s are ${quoteAll(names, 'and')}.` : `No ${noun}s are declared.`;
  const messages = Object.keys({ ...values, ...text })
    .filter((name) => !Object.hasOwn(fields, name))
    .map((name) => `There is no ${noun} ${quote(name)}. ${didYouMean(name, names) ?? known}`);
  const missing: string[] = [];
  const entries: [string, Json][] = [];
  for (const [name, field] of Object.entries(fields)) {
    const subject = `The ${noun} ${quote(name)}`;
    const written = own(text, name);
    const value = ownOrDefault(values, name, field);
    let result: Result<Json>;
    if (written !== undefined) result = parseField(field, written, subject);
    else if (value !== undefined) result = checkField(field, value, subject);
    else {
      missing.push(name);
      result = refuse(`${subject} is missing. It must be ${expectation(field)}.`);
    }
    if (result.ok) entries.push([name, result.value]);
    else messages.push(result.message);
  }
  return messages.length > 0
    ? { ok: false, messages, missing }
    : { ok: true, value: Object.fromEntries(entries) };
}

function conform(field: Field, value: Json, subject: string, path: string): Result<Json> {
  if (field.type === 'number' && readSealedNumber(value)) return { ok: true, value };
  const place = path ? `${subject}, at ${path},` : subject;
  if (typeOf(value) !== field.type || field.enum?.every((option) => !isDeepStrictEqual(option, value))) {
    return refuse(`${place} must be ${expectation(field)}, but it is ${quote(value)}.`);
  }
  if (Array.isArray(value) && field.items) {
    const items: Json[] = [];
    for (const [index, item] of value.entries()) {
      const result = conform(field.items, item, subject, `${path}[${index}]`);
      if (!result.ok) return result;
      items.push(result.value);
    }
    return { ok: true, value: items };
  }
  if (!field.fields || value === null || typeof value !== 'object' || Array.isArray(value))
    return { ok: true, value };

  const names = Object.keys(field.fields);
  const stray = Object.keys(value).find((name) => !Object.hasOwn(field.fields ?? {}, name));
  if (stray !== undefined) {
    const advice = didYouMean(stray, names) ?? 'Remove it, or declare it under "fields".';
    return refuse(`${place} has the unknown field ${quote(stray)}. ${advice}`);
  }
  const entries: [string, Json][] = [];
  for (const [name, inner] of Object.entries(field.fields)) {
    const given = ownOrDefault(value, name, inner);
    if (given === undefined) return refuse(`${place} lacks the field ${quote(name)}.`);
    const result = conform(inner, given, subject, `${path}.${name}`);
    if (!result.ok) return result;
    entries.push([name, result.value]);
  }
  return { ok: true, value: Object.fromEntries(entries) };
}

/** What `JSON.parse` accepts but could not be stored and read back. */
function findFlaw(value: Json, depth: number): string | undefined {
  if (typeof value === 'number' && !Number.isFinite(value)) return 'holds a number that is too large';
  if (value === null || typeof value !== 'object') return undefined;
  if (depth === MAX_DEPTH) return NESTED_TOO_DEEP;
  for (const inner of Object.values(value)) {
    const flaw = findFlaw(inner, depth + 1);
    if (flaw) return flaw;
  }
  return undefined;
}

function typeOf(value: Json): string {
  if (value === null) return 'null';
  if (readSealedNumber(value)) return 'number';
  return Array.isArray(value) ? 'list' : typeof value;
}

function expectation(field: Field): string {
  return field.enum ? quoteAll(field.enum, 'or') : TYPE_NAMES[field.type];
}

function own<T>(record: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}

function ownOrDefault(values: Values, name: string, field: Field): Json | undefined {
  return Object.hasOwn(values, name) ? values[name] : field.default;
}

function refuse(message: string): Result<never> {
  return { ok: false, message };
}
