// Removes finished runs, and frees their checkpoints.

import { existsSync } from 'node:fs';
import { PawlError, problem, storeError } from '../../errors';
import { hasPendingStopHook } from '../../owner/hooks';
import { whileLocked } from '../../owner/run-lock';
import { findRun } from '../../reading/runs';
import { endSurvivors } from '../../runner/processes/survivors';
import { EffectClaims } from '../../store/effect-claims';
import type { Store } from '../../store/find-store';
import { lockFile, removeRun, runsFolder } from '../../store/layout';
import { holding, isLocked, lockRemoval } from '../../store/lock';
import { workingFolder } from '../../store/run-location';
import { startedEffects } from '../inherited-effects';
import { clearLeftoversIfUnowned } from '../leftovers';
import { dependentFork, expired, readStoredRuns, runsSince, type StoredRun, stateOf } from './retention';
import { bytesIn, sweepCheckpoints, sweepDrafts } from './sweep';
import { releaseWorktrees } from './worktree';

export interface CollectOptions {
  dryRun?: boolean;
  /** Removes this run, whatever its status, and no other. */
  remove?: string;
}

export interface Collection {
  removed: string[];
  kept: string[];
  /** Null in a dry run. */
  freedBytes: number | null;
  /** What was left though it might have gone, and why. */
  notes: string[];
}

export async function collectGarbage(store: Store, { dryRun, remove }: CollectOptions): Promise<Collection> {
  try {
    const runs = readStoredRuns(store);
    const notes: string[] = [];
    const chosen =
      remove === undefined ? chooseExpired(runs, notes, Date.now()) : chooseNamed(store, runs, remove);
    const result = (gone: StoredRun[], freedBytes: number | null): Collection => ({
      removed: gone.map(({ id }) => id),
      kept: without(runs, gone).map(({ id }) => id),
      freedBytes,
      notes,
    });
    if (dryRun) return result(chosen, null);
    if (!existsSync(runsFolder(store.dir))) return result([], 0);

    const before = bytesIn(store.dir);
    await sweepDrafts(store);
    for (const { id, dir, state } of runs) {
      await clearLeftoversIfUnowned(dir, state).catch((error) => {
        if (!(error instanceof PawlError)) throw error;
        notes.push(`Could not clear what a kill left of run ${id}. ${error.message}`);
      });
    }
    const gone: StoredRun[] = [];
    // Forks go first, since one that cannot go must still find its parent.
    for (const run of chosen) {
      try {
        await whileUnused(run, () =>
          discard(run, [...without(runs, gone), ...runsSince(store, runs)], remove !== undefined, notes),
        );
        gone.push(run);
      } catch (error) {
        if (remove !== undefined || !(error instanceof PawlError)) throw error;
        notes.push(`Kept run ${run.id}. ${error.message}`);
      }
    }
    if (!(await sweepCheckpoints(store, workspacesOf(without(runs, gone)))))
      notes.push(
        'A run is using the checkpoints, so none were freed. Run "pawl gc" again once it is at rest.',
      );
    return result(gone, Math.max(0, before - bytesIn(store.dir)));
  } catch (error) {
    throw storeError(error, store.dir);
  }
}

export function chooseExpired(runs: StoredRun[], notes: string[], now: number): StoredRun[] {
  let chosen = expired(runs, now);
  for (;;) {
    const others = without(runs, chosen);
    const needed = chosen.filter((run) => {
      const fork = dependentFork(run, others);
      if (fork) notes.push(`Kept run ${run.id}, whose effects its fork ${fork.id} must not repeat.`);
      return fork;
    });
    if (needed.length === 0) return forksFirst(chosen);
    // A run that stays for its fork may be a fork itself.
    chosen = without(chosen, needed);
  }
}

function forksFirst(runs: StoredRun[]): StoredRun[] {
  const depth = ({ state }: StoredRun): number => state?.ancestors.length ?? 0;
  return runs.toSorted((a, b) => depth(b) - depth(a));
}

function chooseNamed(store: Store, runs: StoredRun[], id: string): StoredRun[] {
  const dir = findRun(store, id, store.dir);
  if (isLocked(lockFile(dir))) throw problem('run-busy', { run: id });
  const chosen = runs.filter((run) => run.id === id);
  for (const run of chosen) checkUnneeded(run, runs);
  return chosen;
}

function checkUnneeded(run: StoredRun, remaining: StoredRun[]): void {
  const fork = dependentFork(run, remaining);
  if (fork) throw problem('needed-by-fork', { run: run.id, fork: fork.id });
}

/** Runs `body` while the run has no owner, and no fork of it is being made. */
async function whileUnused(run: StoredRun, body: () => Promise<void>): Promise<void> {
  await whileLocked(run.dir, async () => {
    const lock = await lockRemoval(run.dir, 'exclusive');
    if (!lock) throw problem('being-forked', { run: run.id });
    await holding(lock, body);
    return run;
  });
}

async function discard(
  run: StoredRun,
  remaining: StoredRun[],
  named: boolean,
  notes: string[],
): Promise<void> {
  const { id, dir, state } = run;
  // Another `gc` was first.
  if (!existsSync(dir)) return;
  if (stateOf(dir)?.length !== state?.length) throw problem('run-busy', { run: id });
  checkUnneeded(run, remaining);
  await endSurvivors(dir);
  notes.push(...(await releaseWorktrees(run, { named, inUse: workspacesOf(without(remaining, [run])) })));
  if (hasPendingStopHook(dir)) notes.push(`The stop hook of run ${id} never ran.`);
  const claims = state && new EffectClaims(state);
  const hasFamily = without(remaining, [run]).some(
    (other) => !other.state || other.state.mark === state?.mark,
  );
  if (state && hasFamily) claims?.keep(id, startedEffects(state));
  removeRun(dir);
  if (!hasFamily) claims?.remove();
}

function workspacesOf(runs: StoredRun[]): string[] {
  return runs.flatMap(({ dir, state }) => (state ? workingFolder(dir, state.location) : []));
}

function without(runs: StoredRun[], some: StoredRun[]): StoredRun[] {
  const left = new Set(some);
  return runs.filter((run) => !left.has(run));
}
