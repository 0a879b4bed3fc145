// Which runs `gc` may remove.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { Plan } from '../../../compiler/plan';
import type { State } from '../../core/state';
import { PawlError } from '../../errors';
import { Fold } from '../../reading/fold';
import { type CatalogEntry, catalog } from '../../reading/runs';
import type { Store } from '../../store/find-store';
import { journalFile, runsFolder } from '../../store/layout';
import { resolveLocation } from '../../store/run-location';

const DEFAULT_KEEP: Plan['keep'] = { runs: 20, ageMs: 30 * 24 * 60 * 60_000 };

export interface StoredRun extends CatalogEntry {
  /** Undefined for a run that cannot be read. */
  state: State | undefined;
}

export function readStoredRuns(store: Store): StoredRun[] {
  return catalog(store).map((entry) => ({ ...entry, state: stateOf(entry.dir) }));
}

/** The runs that have been made since `known` were read. */
export function runsSince(store: Store, known: StoredRun[]): StoredRun[] {
  const ids = new Set(known.map(({ id }) => id));
  if (readdirSync(runsFolder(store.dir)).every((name) => ids.has(name))) return [];
  return readStoredRuns(store).filter(({ id }) => !ids.has(id));
}

export function stateOf(dir: string): State | undefined {
  try {
    return new Fold(dir).state;
  } catch (error) {
    if (error instanceof PawlError) return undefined;
    throw error;
  }
}

/** The runs that no limit keeps. Only one that passed is finished: any other can be resumed. */
export function expired(runs: StoredRun[], now: number): StoredRun[] {
  const pipelines = new Map<string, State[]>();
  for (const { state } of runs) {
    if (!state) continue;
    const { pipeline } = resolveLocation(state.dir, state.location);
    pipelines.set(pipeline, [...(pipelines.get(pipeline) ?? []), state]);
  }
  const old = new Set([...pipelines.values()].flatMap((states) => expiredOfPipeline(states, now)));
  return runs.filter(({ state }) => state && old.has(state));
}

/** The latest run's limits hold for all, so that a change to them reaches the runs before it. */
function expiredOfPipeline(newestFirst: State[], now: number): State[] {
  const given = newestFirst[0]?.plan.keep ?? DEFAULT_KEEP;
  const { runs, ageMs } = given.runs === null && given.ageMs === null ? DEFAULT_KEEP : given;
  return newestFirst
    .filter(({ rest }) => rest?.status === 'passed')
    .sort((a, b) => b.updated - a.updated)
    .slice(runs ?? 0)
    .filter(({ updated }) => ageMs === null || now - updated > ageMs);
}

/** A fork among `others` that would forget one of this run's effects if the run went. */
export function dependentFork(run: StoredRun, others: StoredRun[]): StoredRun | undefined {
  const { id, state } = run;
  if (state && state.effects.size === 0 && !state.repaired) return undefined;
  return others.find((other) => {
    const fork = other.state;
    if (other === run) return false;
    if (!fork) return mentions(other.dir, `"parent":"${id}"`);
    if (!fork.ancestors.includes(id)) return false;
    if (!state || (state.repaired && !fork.repaired)) return true;
    return [...state.effects.keys()].some((effect) => !fork.effects.has(effect));
  });
}

function mentions(dir: string, text: string): boolean {
  return existsSync(journalFile(dir)) && readFileSync(journalFile(dir)).includes(text);
}
