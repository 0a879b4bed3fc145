// Clears what a killed owner left in a run that this command does not resume.

import { existsSync } from 'node:fs';
import { attemptFolder } from '../core/render/attempt-folder';
import type { State } from '../core/state';
import { tryLocked } from '../owner/run-lock';
import { endSurvivors } from '../runner/processes/survivors';
import { secretNames } from '../runner/secrets/secrets';
import { hasUnmasked, RAW_FILES, rawFilesIn, removeRawFiles } from '../store/unmasked';

/** The caller holds the run's lock. */
export async function clearLeftovers(state: State): Promise<void> {
  await endSurvivors(state.dir);
  for (const { folder, names } of rawFilesOf(state)) removeRawFiles(folder, names);
}

/** Leaves a run that has an owner alone. `state` is undefined for one that cannot be read. */
export async function clearLeftoversIfUnowned(dir: string, state: State | undefined): Promise<void> {
  if (!hasUnmasked(dir) && (!state || rawFilesOf(state).length === 0)) return;
  await tryLocked<unknown>(
    dir,
    async () => existsSync(dir) && (state ? clearLeftovers(state) : endSurvivors(dir)),
    0,
  );
}

/** Those of unfinished attempts, of which an older Pawl made no note. Finished work has had its outputs masked. */
function rawFilesOf({ dir, plan, progress }: State): { folder: string; names: string[] }[] {
  if (secretNames(plan).length === 0) return [];
  return [...progress.running].flatMap(({ path, attempt }) => {
    if (!attempt) return [];
    const folder = attemptFolder(dir, path, attempt.position);
    const names = rawFilesIn(folder).filter((name) => name !== RAW_FILES.outputs || !attempt.work);
    return names.length > 0 ? [{ folder, names }] : [];
  });
}
