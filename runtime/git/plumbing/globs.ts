// Matching paths against globs, such as those of `protect`.

import type picomatch from 'picomatch';
import { foldersAbove, isWithin } from './paths';

/** `!(…)` is a glob of its own, not an exemption. */
const EXEMPTION = /^!(?!\()/;

/** The folders and the name of a glob, without its `!`. */
export function segmentsOf(glob: string): string[] {
  return tidy(glob).split('/');
}

export function isExemption(glob: string): boolean {
  return EXEMPTION.test(glob);
}

export function withoutCatchAll(list: string[]): string[] {
  return list.filter((glob) => isExemption(glob) || !['**', '**/*', '*'].includes(tidy(glob)));
}

function tidy(glob: string): string {
  const segments = glob.replace(EXEMPTION, '').split('/');
  return segments.filter((segment) => segment !== '' && segment !== '.').join('/') || '**';
}

/** Outside a group such as `@(a|b)`, parentheses are part of a name, as in `app/(admin)/**`. */
function withPlainParentheses(glob: string): string {
  return /[@!?*+]\(/.test(glob) ? glob : glob.replace(/(?<!\\)[()]/g, '\\$&');
}

function matcher(list: string[]): (path: string) => boolean {
  if (list.length === 0) return () => false;
  // The `s` flag lets `**` cross a newline in a name.
  const matches = globs()(list.map(tidy).map(withPlainParentheses), { dot: true, flags: 's' });
  return (path) => matches(path) || foldersAbove(path).some((folder) => matches(folder));
}

/** A glob that names a folder covers what is in it. `!glob` exempts, wherever it stands in the list. */
export function protectedBy(list: string[]): (path: string) => boolean {
  const named = matcher(list.filter((glob) => !EXEMPTION.test(glob)));
  const exempt = matcher(list.filter((glob) => EXEMPTION.test(glob)));
  return (path) => named(path) && !exempt(path);
}

/** The first glob that points into a nested repository, where no checkpoint sees changes. */
export function protectsInside(
  list: string[],
  nested: string[],
): { glob: string; repository: string } | undefined {
  for (const glob of list.filter((candidate) => !EXEMPTION.test(candidate))) {
    const repository = nested.find((folder) => isWithin(tidy(glob), folder));
    if (repository !== undefined) return { glob, repository };
  }
  return undefined;
}

/** The first glob of `list` that `others` match as it is written, as `*.db` does `test.db`, and make no exception in. */
export function coveredGlob(list: string[], others: string[]): string | undefined {
  const covers = protectedBy(others);
  const exempt = others.filter((glob) => EXEMPTION.test(glob)).map(tidy);
  return list.find((glob) => {
    if (EXEMPTION.test(glob)) return false;
    const path = tidy(glob).replace(/\/\*\*$/, '');
    return covers(path) && !exempt.some((each) => isWithin(each, path));
  });
}

/** Loaded on first use: most runs match no glob. */
export function globs(): typeof picomatch {
  return require('picomatch');
}
