// The runs of a store, known from their first events alone unless they were loaded.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { EventOf, Recorded } from '../core/events';
import { storeError } from '../errors';
import { localDisk } from '../store/disk';
import type { Store } from '../store/find-store';
import { readFirstEvent } from '../store/journal-reader';
import { loadedMark, runsFolder } from '../store/layout';
import { resolveLocation } from '../store/run-location';
import { Fold } from './fold';

export interface CatalogEntry {
  id: string;
  dir: string;
  started: number;
  /** Unknown where the first record is damaged. */
  workspace?: string;
  pipeline?: string;
}

export function runIds(store: Store): string[] {
  try {
    return readdirSync(runsFolder(store.dir), { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
      .map(({ name }) => name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw storeError(error, store.dir);
  }
}

/** Newest first. */
export function catalog(store: Store): CatalogEntry[] {
  return runIds(store)
    .map((id) => catalogEntry(store, id))
    .sort((a, b) => b.started - a.started);
}

export function catalogEntry(store: Store, id: string): CatalogEntry {
  const dir = join(runsFolder(store.dir), id);
  try {
    const { time, ...first } = readFirstEvent(localDisk, dir) as Recorded<EventOf<'run-started'>>;
    const { location } = existsSync(loadedMark(dir)) ? new Fold(dir).state : first;
    return { id, dir, started: time, ...resolveLocation(dir, location) };
  } catch {
    // Reading the run will name the damage. Here it must only not hide the other runs.
    return { id, dir, started: statSync(dir, { throwIfNoEntry: false })?.birthtimeMs ?? 0 };
  }
}
