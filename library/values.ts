// A program's values, as Pawl takes them.
import type { Json, Values } from '../compiler/plan';
import { valueText } from '../compiler/reporting/wording';
import { demand, json, named, optional, type Rule } from '../runtime/errors/argument-rules';

export const VALUES: Rule = named(optional(json));

/** The value as it would come back from the journal. */
export function copyOf(value: unknown, name: string): Json {
  demand(json, value, name);
  return JSON.parse(JSON.stringify(value));
}

export function valuesOf(values: unknown, name: string): Values {
  demand(VALUES, values, name);
  return copyOf(values, name) as Values;
}

/** Each value as a person would type it after `name=`. */
export function asText(values: Values): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, valueText(value)]));
}
