// Compares what can be read from the disk with what was recorded.
import type { Recorded } from '../../runtime/core/events';
import type { State } from '../../runtime/core/state';
import type { Disk } from '../../runtime/store/disk';
import { JournalReader } from '../../runtime/store/journal-reader';
import type { Oracle } from './oracle';

/** Events that were never promised may be lost, and only from the end. */
export function auditLength(oracle: Oracle, length: number): void {
  const { instants, promised } = oracle.history;
  oracle.require(length >= promised, 'told', `${promised - length} events were`);
  oracle.require(length <= instants.length, 'journal', 'it holds events that were never recorded');
  instants.splice(length);
}

export function auditEvents(oracle: Oracle, disk: Disk, dir: string): void {
  let position = 0;
  new JournalReader<Recorded>(disk, dir).read((read) => {
    const { event } = oracle.history.instants[position++];
    const differs = difference({ ...read, ...event }, read, new Set());
    oracle.require(differs === undefined, 'journal', `event ${position - 1} differs at ${differs}`);
  });
}

/** The first `read` events came to both from the disk, so their moments need no comparing. */
export function auditState(oracle: Oracle, live: State, folded: State, read: number): void {
  const seen = new Set<unknown>();
  for (const moment of live.moments.values()) {
    if (moment.position >= read) break;
    seen.add(moment).add(moment.plan);
  }
  const differs = difference(live, folded, seen);
  oracle.require(differs === undefined, 'fold', `they differ at ${differs}`);
}

/** Where two values first differ. They may have cycles, and a key that is undefined counts as absent. */
export function difference(a: unknown, b: unknown, seen: Set<unknown>): string | undefined {
  if (a === b) return undefined;
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object')
    return `: ${JSON.stringify(a)?.slice(0, 80)} and ${JSON.stringify(b)?.slice(0, 80)}`;
  if (seen.has(a)) return undefined;
  seen.add(a);
  if (a instanceof Map || a instanceof Set) {
    const other = b as Set<unknown>;
    return (
      difference([...a.keys()], [...other.keys()], seen) ??
      difference([...a.values()], [...other.values()], seen)
    );
  }
  if (Array.isArray(a)) {
    for (let index = 0; index < a.length; index++) {
      const found = difference(a[index], b[index], seen);
      if (found !== undefined) return `.${index}${found}`;
    }
    return a.length === (b as unknown[]).length ? undefined : '.length';
  }
  for (const key in a) {
    const found = difference(a[key], b[key], seen);
    if (found !== undefined) return `.${key}${found}`;
  }
  for (const key in b) if (!(key in a) && b[key] !== undefined) return `.${key}`;
  return undefined;
}
