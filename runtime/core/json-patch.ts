// The difference between two JSON values, so that a state that grows costs only what was added.
import type { Json } from '../../compiler/plan';
import { isObject } from './json';

export type Patch =
  | { set: Json }
  /** An object, with patches for its new and changed values. `keys` is there if any were removed or moved. */
  | { fields: Record<string, Patch>; keys?: string[] }
  /** A list of that length, with patches by index. */
  | { items: Record<string, Patch>; length: number }
  | { append: string };

export function diff(before: Json | undefined, after: Json): Patch {
  if (typeof before === 'string' && typeof after === 'string' && before && after.startsWith(before)) {
    // A slice would keep the whole string in memory for as long as its event.
    return { append: structuredClone(after.slice(before.length)) };
  }
  if (Array.isArray(before) && Array.isArray(after)) {
    return { items: changed(after.entries(), (index) => before[index]), length: after.length };
  }
  if (!isObject(before) || !isObject(after)) return { set: after };
  const fields = changed(Object.entries(after), (key) => own(before, key));
  const keys = Object.keys(after);
  return identical(keys, Object.keys({ ...before, ...fields })) ? { fields } : { fields, keys };
}

/** Shares what did not change with `before`, which it leaves as it is. */
export function patched(before: Json | undefined, patch: Patch | undefined): Json {
  if (!patch) return before ?? null;
  if ('set' in patch) return patch.set;
  if ('append' in patch) return `${before}${patch.append}`;
  if ('items' in patch) {
    const items = Array.isArray(before) ? before.slice(0, patch.length) : [];
    for (const [index, item] of Object.entries(patch.items)) items[+index] = patched(items[+index], item);
    return items;
  }
  const old = isObject(before) ? before : {};
  const keys = patch.keys ?? Object.keys({ ...old, ...patch.fields });
  return Object.fromEntries(keys.map((key) => [key, patched(own(old, key), own(patch.fields, key))]));
}

function changed<K>(entries: Iterable<[K, Json]>, old: (key: K) => Json | undefined): Record<string, Patch> {
  return Object.fromEntries(
    [...entries]
      .filter(([key, value]) => !identical(old(key), value))
      .map(([key, value]) => [key, diff(old(key), value)]),
  );
}

/** The order of keys counts, so that a state comes back as the same text. */
function identical(a: Json | undefined, b: Json | undefined): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => identical(item, b[index]));
  return isObject(a) && isObject(b) ? identical(Object.entries(a), Object.entries(b)) : a === b;
}

function own<T>(object: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}
