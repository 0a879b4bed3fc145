// An action or an item as it counts for a key: without what changes while the effect stays the same.

import type { Json } from '../../../compiler/plan';
import { byKey, isObject, sortedJson } from '../json';
import type { State } from '../state';

/** With the keys of objects in order, also in text that is JSON, and with names in place of the run's folders. */
export function stableForm(state: State, value: Json): Json {
  if (typeof value === 'string') return withoutFolders(state, withSortedKeys(value));
  if (Array.isArray(value)) return value.map((item) => stableForm(state, item));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, inner]): [string, Json] => [withoutFolders(state, key), stableForm(state, inner)])
      .sort(byKey),
  );
}

/** Text that is an object or a list just as Pawl would write it. Any other could lose digits in being read. */
export function withSortedKeys(text: string): string {
  if (!/^[{[]/.test(text)) return text;
  try {
    const value: Json = JSON.parse(text);
    return JSON.stringify(value) === text ? sortedJson(value) : text;
  } catch {
    return text;
  }
}

/** A NUL marks each name, since no command or variable can hold one. */
function withoutFolders({ dir, formerDirs, attemptIdentities }: State, text: string): string {
  // In JSON, a backslash or a quote in the path is escaped.
  const folders = [dir, ...formerDirs]
    .flatMap((folder) => [folder, JSON.stringify(folder).slice(1, -1)])
    .filter((folder) => text.includes(folder))
    .sort((a, b) => b.length - a.length);
  if (folders.length === 0) return text;
  const anyFolder = folders.map((folder) => folder.replace(/\W/g, '\\$&')).join('|');
  const pattern = new RegExp(`(?:${anyFolder})(?![\\w.-])(?:[\\\\/]+attempts[\\\\/]+(\\d+)-[\\w-]*)?`, 'g');
  return text.replace(pattern, (found, position?: string) => {
    if (position === undefined) return '\0run\0';
    const identity = attemptIdentities.get(Number(position));
    return identity ? `\0attempt of ${identity}\0` : found;
  });
}
