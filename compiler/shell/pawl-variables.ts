// The variables that Pawl sets for a command, and a script's reads of them.
import type { Span } from '../files/source';
import type { WrittenCommand } from './commands';
import { scan } from './scan';

export type Place = Exclude<WrittenCommand['role'], 'hook'> | 'start' | 'stop' | 'waiting' | 'setup';

const IN_STAGE: Place[] = ['work', 'probe', 'check', 'tests'];
const EVERYWHERE: Place[] = [...IN_STAGE, 'start', 'stop', 'waiting', 'setup'];

/** Where the runtime sets each variable, or passes it on, and how a message says so. */
export const SET_IN = new Map(
  (
    [
      ['RUN_ID RUN_DIR STORE CONTAINER_ENGINE', EVERYWHERE, ''],
      ['ATTEMPT OUTPUT FEEDBACK ARTIFACTS IDEMPOTENCY_KEY', IN_STAGE, "for a stage's work and checks"],
      ['STAGE', [...IN_STAGE, 'stop', 'waiting'], 'in a stage, and for the "stop" and "waiting" hooks'],
      ['CALLER', ['work'], "for a stage's work"],
      ['REPORT', ['tests'], 'for the "run" under "tests"'],
      ['STATUS', ['stop'], 'for the "stop" hook'],
      ['MESSAGE', ['stop', 'waiting'], 'for the "stop" and "waiting" hooks'],
      ['REQUEST REQUEST_KIND', ['waiting'], 'for the "waiting" hook'],
    ] satisfies [string, Place[], string][]
  ).flatMap(([names, places, where]) =>
    names
      .split(' ')
      .map((name): [string, { places: Place[]; where: string }] => [`PAWL_${name}`, { places, where }]),
  ),
);

/** A read in a shell, PowerShell, Node, Python or Ruby. */
const READ = /(?:(?<!\\)\$\{?(?:env:)?|process\.env\.|(?:env|environ|ENV)\[["'])(PAWL_\w+)/dg;

/** The most reads that are looked at in one script, since each is checked against all of it. */
const MOST = 200;

/** The names that a script reads, less those that it sets, tests, or has a fallback for. */
export function readsIn(text: string, isShell: boolean): Span[] {
  const regions = isShell ? scan(text).regions : [];
  return Array.from(text.matchAll(READ))
    .slice(0, MOST)
    .flatMap(({ 0: read, 1: name = '', indices }) => {
      const [start, end] = indices?.[1] ?? [0, 0];
      const quoting = regions.find((each) => each.start <= start && end <= each.end)?.quoting;
      if (quoting === 'inert' || (quoting === 'single' && read.startsWith('$'))) return [];
      const guard = SET_IN.has(name) ? `|\\$\\{${name}:?[-+=]|-[nz] "?\\$\\{?${name}\\b` : '';
      return new RegExp(`(?<![\\w$\\{])${name}=${guard}`).test(text) ? [] : [{ start, end }];
    });
}
