import type { Json } from '../plan';

/** Objects become maps, since CEL would take a field named `constructor` for the object's class. */
export function toCel(value: Json | undefined): unknown {
  if (Array.isArray(value)) return value.map(toCel);
  if (value === null || typeof value !== 'object') return value;
  return new Map(Object.entries(value).map(([key, inner]) => [key, toCel(inner)]));
}

/** Throws on a value that JSON cannot hold. */
export function fromCel(value: unknown): Json {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) throw new Error(`the result is ${value}, as after a division by zero`);
    return value + 0;
  }
  if (typeof value === 'bigint') {
    if (!Number.isSafeInteger(Number(value))) throw new Error(`${value} is too large to keep exactly`);
    return Number(value);
  }
  if (Array.isArray(value)) return value.map(fromCel);
  if (value instanceof Map) return fromEntries([...value]);
  if (value instanceof Object && Object.getPrototypeOf(value) === Object.prototype) {
    return fromEntries(Object.entries(value));
  }
  throw new Error('the result is not a string, number, boolean, list or object');
}

function fromEntries(entries: [unknown, unknown][]): Json {
  return Object.fromEntries(entries.map(([key, inner]) => [String(key), fromCel(inner)]));
}
