// Makes ids from names and paths. They hold only letters, digits and dashes, so they are safe in a path or a report.
import { groupBy } from '../group-by';
import type { Requirement } from './reading';

const LONGEST_SLUG = 60;
/** Files with these names are told apart by their folders. */
export const SPEC_NAMES = ['requirements.md', 'bugfix.md', 'spec.md', 'prd.json'];

function folded(name: string): string {
  return name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
}

/** FNV-1a, which need only tell a few names apart. */
function digest(name: string): string {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(folded(name))) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 8).toString(16).padStart(6, '0');
}

export function slug(name: string): string {
  const whole = (folded(name).match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? []).join('-');
  const letters = [...whole];
  if (letters.length <= LONGEST_SLUG) return whole || digest(name);
  const kept = letters.slice(0, LONGEST_SLUG - 7).join('');
  return `${kept.replace(/-$/, '')}-${digest(name)}`;
}

/** Slugs for names that stand side by side. "C++" and "C#" both get a digest, so their order does not matter. */
export function slugsFor(names: string[]): (name: string) => string {
  const alike = groupBy([...new Set(names.map(folded))], slug);
  return (name) => ((alike.get(slug(name))?.length ?? 0) > 1 ? `${slug(name)}-${digest(name)}` : slug(name));
}

/** What starts the ids of each of several files: its name, with as many of its folders as tell it from the rest. */
export function filePrefixes(paths: string[]): string[] {
  const choices = paths.map((path) => {
    const folders = path.split('/').filter((part) => part !== '.' && part !== '..' && part !== '');
    const name = folders.pop() ?? '';
    const parts = [...folders, name.replace(/(?:\.story)?\.[a-z]+$/i, '')];
    const tails = parts.map((_, index) => slug(parts.slice(-index - 1).join(' ')));
    const folder = folders.at(-1);
    if (folder !== undefined && SPEC_NAMES.includes(name.toLowerCase())) tails[0] = slug(folder);
    return tails;
  });
  const uses = groupBy(choices.flat(), (choice) => choice);
  return paths.map(
    (path, index) =>
      choices[index]?.find((choice) => choice !== 'all' && uses.get(choice)?.length === 1) ??
      `${choices[index]?.[0]}-${digest(path)}`,
  );
}

/** Gives a repeated id a suffix. */
export function makeUnique<T extends Requirement>(requirements: T[]): T[] {
  const written = new Set(requirements.map(({ id }) => id));
  const seen = new Map<string, number>();
  return requirements.map((requirement) => {
    const { id } = requirement;
    let count = (seen.get(id) ?? 0) + 1;
    while (count > 1 && written.has(`${id}-${count}`)) count++;
    seen.set(id, count);
    return count === 1 ? requirement : { ...requirement, id: `${id}-${count}`, repeats: id };
  });
}
