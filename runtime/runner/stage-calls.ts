// What running work can ask of its owner. `pawl/stage` may be another version, so these only ever grow.
// Both ends check a call, so that the caller hears early and the journal is safe regardless.

import type { Field, Fields, Json } from '../../compiler/plan';
import { checkField, TYPE_NAMES } from '../../compiler/values/fields';
import {
  demand,
  flag,
  json,
  named,
  oneOf,
  optional,
  type Rule,
  ruleOf,
  shape,
  text,
  variants,
  words,
} from '../errors/argument-rules';
import type { Usage } from '../summary';

/** A step is known by its name and its action. */
export interface StepCall {
  name: string;
  action: Json;
  once: boolean;
}

export type SavedState = { state: Json; position: string | null };

export type Call =
  /** Answered with the `{ value }` to replay, or with the idempotency `{ key }` to run it under. */
  | ({ type: 'step-begin' } & StepCall)
  | ({ type: 'step-end'; value: Json } & StepCall)
  | ({ type: 'step-failed' } & StepCall)
  /** Answered with the saved state, or null. */
  | { type: 'state-get' }
  | { type: 'state-set'; state: Json; position: string | null }
  /** Answered with the values that a person gave. */
  | { type: 'ask'; key: string; message: string; fields: Fields }
  | { type: 'give-up'; message: string }
  | { type: 'usage'; usage: Usage };

const label = ruleOf(
  'one line of 1 to 200 characters',
  (value) => typeof value === 'string' && /^(?=.*\S).{1,200}$/.test(value),
);
const cost = ruleOf('a number of dollars, from 0', (value) => isAmount(value));
const tokens = ruleOf('a whole number, from 0', (value) => isAmount(value) && Number.isInteger(value));

const field: Rule = (value, name) => fieldShape(value, name) ?? contradiction(value as Field, name);
const fieldShape = shape({
  type: oneOf(...Object.keys(TYPE_NAMES)),
  description: optional(text),
  default: optional(json),
  enum: optional(ruleOf('a list of choices', (value) => Array.isArray(value) && value.length > 0)),
  items: optional(field),
  fields: optional(named(field)),
});

const step = { name: label, action: json, once: flag };

const CALLS: Record<Call['type'], Record<string, Rule>> = {
  'step-begin': step,
  'step-end': { ...step, value: json },
  'step-failed': step,
  'state-get': {},
  'state-set': { state: json, position: (value, name) => (value === null ? undefined : label(value, name)) },
  ask: {
    key: label,
    message: words,
    fields: (value, name) => json(value, name) ?? named(field)(value, name),
  },
  'give-up': { message: words },
  usage: { usage: shape({ cost: optional(cost), tokens: optional(tokens) }) },
};

export function checkCall(call: Call): void {
  const flawOf = variants('type', CALLS);
  // Whoever made the call knows its parts only by their own names.
  demand((value, name) => flawOf(value, name)?.replace(/^call\./, ''), call, 'call');
}

function isAmount(value: unknown): boolean {
  return typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER;
}

/** A field that no answer could satisfy would leave the run waiting for ever. */
function contradiction(declared: Field, name: string): string | undefined {
  if (declared.items && declared.type !== 'list') return `${name} has "items", which only a list takes.`;
  if (declared.fields && declared.type !== 'object')
    return `${name} has "fields", which only an object takes.`;
  const examples = [...(declared.enum ?? []), ...(declared.default === undefined ? [] : [declared.default])];
  return examples
    .map((example) => checkField(declared, example, `${name} has a choice or default that`))
    .find((result) => !result.ok)?.message;
}
