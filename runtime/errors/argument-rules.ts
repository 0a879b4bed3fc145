// Checks of values that a program hands to Pawl, where no compiler has held it to the types.
import { problem } from '.';

/** Says what is wrong with a value, which it calls `name`. */
export type Rule = (value: unknown, name: string) => string | undefined;

export const MAX_JSON_DEPTH = 200;

export function tooDeep(name: string): string {
  return `${name} is nested more than ${MAX_JSON_DEPTH} deep. Flatten it.`;
}

export function demand(rule: Rule, value: unknown, name: string): void {
  const flaw = rule(value, name);
  if (flaw) throw problem('invalid-argument', { flaw });
}

export function ruleOf(wanted: string, holds: (value: unknown) => boolean): Rule {
  return (value, name) =>
    holds(value) ? undefined : `${name} must be ${wanted}, but it is ${describe(value)}.`;
}

export const text = ruleOf('a string', (value) => typeof value === 'string');
export const words = ruleOf('some text', (value) => typeof value === 'string' && value.trim() !== '');
export const flag = ruleOf('true or false', (value) => typeof value === 'boolean');
export const callback = ruleOf('a function', (value) => typeof value === 'function');
const plainObject = ruleOf('an object', isPlain);

export function oneOf(...choices: string[]): Rule {
  const wanted = choices.map((choice) => `"${choice}"`).join(' or ');
  return ruleOf(wanted, (value) => choices.includes(value as string));
}

export function optional(rule: Rule): Rule {
  return (value, name) => (value === undefined ? undefined : rule(value, name));
}

/** An object with no keys but these. */
export function shape(rules: Record<string, Rule>): Rule {
  return (value, name) => {
    if (!isPlain(value)) return plainObject(value, name);
    const stray = Object.keys(value).find((key) => !Object.hasOwn(rules, key));
    if (stray !== undefined) return `${name} takes no "${stray}". It takes ${Object.keys(rules).join(', ')}.`;
    return firstFlaw(Object.entries(rules), ([key, rule]) => rule(value[key], `${name}.${key}`));
  };
}

/** An object whose `tag` says which keys it has. */
export function variants(tag: string, kinds: Record<string, Record<string, Rule>>): Rule {
  const known = oneOf(...Object.keys(kinds));
  return (value, name) => {
    if (!isPlain(value)) return plainObject(value, name);
    const rules = { [tag]: known, ...kinds[value[tag] as string] };
    return known(value[tag], `${name}.${tag}`) ?? shape(rules)(value, name);
  };
}

/** An object whose keys are names, such as those of inputs. */
export function named(rule: Rule): Rule {
  return (value, name) => {
    if (!isPlain(value)) return plainObject(value, name);
    return firstFlaw(Object.entries(value), ([key, inner]) =>
      /^[A-Za-z_][\w-]*$/.test(key)
        ? rule(inner, `${name}.${key}`)
        : `${name} has ${JSON.stringify(key)}, which is not a name. Use letters, digits, "_" and "-".`,
    );
  };
}

/** What comes back from JSON as it went in, but for properties that are undefined. */
export const json: Rule = (value, name) => {
  const within: unknown[] = [];
  const visit = (part: unknown, path: string): string | undefined => {
    if (part === null || typeof part === 'string' || typeof part === 'boolean' || Number.isFinite(part))
      return undefined;
    if (!Array.isArray(part) && !isPlain(part))
      return `${path} is ${describe(part)}, which JSON cannot hold. Convert it to plain data.`;
    if (within.includes(part)) return `${path} contains itself, which JSON cannot hold.`;
    if (within.push(part) > MAX_JSON_DEPTH) return tooDeep(name);
    const flaw = Array.isArray(part)
      ? firstFlaw(part.entries(), ([index, item]) => visit(item, `${path}[${index}]`))
      : firstFlaw(Object.entries(part), ([key, inner]) => optional(visit)(inner, `${path}.${key}`));
    within.pop();
    return flaw;
  };
  return visit(value, name);
};

function firstFlaw<T>(items: Iterable<T>, flawOf: (item: T) => string | undefined): string | undefined {
  for (const item of items) {
    const flaw = flawOf(item);
    if (flaw) return flaw;
  }
  return undefined;
}

/** Also one from another realm, as under a test runner. */
function isPlain(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function describe(value: unknown): string {
  // Text is not cut short, since the start of a secret would escape masking.
  if (typeof value === 'string') return value.length > 40 ? 'a long string' : JSON.stringify(value);
  if (typeof value === 'function' || typeof value === 'bigint' || typeof value === 'symbol')
    return `a ${typeof value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return 'a list';
  return isPlain(value) ? 'an object' : `an instance of ${value.constructor?.name || 'a class'}`;
}
