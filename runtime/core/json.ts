// Helpers for values that were parsed from JSON.

import type { Json, Values } from '../../compiler/plan';

/** An object with keys: neither null nor a list. */
export function isObject(value: Json | undefined): value is Values;
export function isObject(value: unknown): value is Record<string, unknown>;
export function isObject(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function byKey([a]: [string, unknown], [b]: [string, unknown]): number {
  return a < b ? -1 : 1;
}

/** As `JSON.stringify`, but values that differ only in the order of their keys give the same text. */
export function sortedJson(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(byKey)) : part,
  );
}
