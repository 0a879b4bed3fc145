// What `checkpoint.include` and `checkpoint.exclude` cover. The globs decide, and rules made from them keep git from
// walking folders where they decide nothing.

import type { Coverage } from '../../core/event-fields';
import { protectedBy, segmentsOf } from '../plumbing/globs';
import { isWithin } from '../plumbing/paths';
import { ruleForPath } from './ignore-rules';

/** Whether a part of a glob means the same in an ignore rule. */
function isPlain(segment: string): boolean {
  return !/[\\?[\]{}()!+@|"\s]|\*\*/.test(segment);
}

export function excludedBy({ exclude = [] }: Coverage): (path: string) => boolean {
  return protectedBy(exclude);
}

/** Rules that ignore no more than `exclude` does. */
export function excludeRules({ exclude = [] }: Coverage): string[] {
  if (exclude.some((glob) => glob.startsWith('!'))) return [];
  return exclude
    .map(segmentsOf)
    .filter((segments) => segments.every((segment) => segment === '**' || isPlain(segment)))
    .map((segments) => `/${segments.join('/').replace(/\/\*\*$/, '')}`);
}

/** Rules that leave at least what `include` covers. */
export function includeRules({ globs, except }: NonNullable<Coverage['include']>): string[] {
  const ways = globs
    .filter((glob) => !/^!(?!\()/.test(glob))
    .flatMap((glob) => {
      const segments = segmentsOf(glob);
      const end = segments.findIndex((segment) => !isPlain(segment));
      const known = [...(end < 0 ? segments : segments.slice(0, end)), '**'];
      return known.map((_, depth) => `!/${known.slice(0, depth + 1).join('/')}`);
    });
  return ['*', ...ways, ...except.map(ruleForPath)];
}

export function includedBy({ include }: Coverage): (path: string) => boolean {
  const matches = protectedBy(include?.globs ?? []);
  return (path) => matches(path) && !include?.except.some((each) => isWithin(path, each));
}
