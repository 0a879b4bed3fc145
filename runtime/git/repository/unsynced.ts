// By default git syncs no loose object, ref or index. After a power cut a ref can name an object whose file is empty.
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../../system/list-folder';
import { syncPaths } from '../plumbing/file-lookup';
import type { Repository } from './repository';

/** The system has written out anything older. */
const WRITE_BACK_MS = 60_000;
/** File times lag the clock, by seconds on a file system that keeps no fractions. */
const LAG_MS = 2000;

/** The loose objects that were written since a time, as paths in the common folder. */
function looseObjects({ commonDir }: Repository, since: number): string[] {
  const list = (folder: string, names: RegExp): string[] =>
    namesIn(join(commonDir, folder))
      .filter((name) => names.test(name))
      .map((name) => `${folder}/${name}`)
      .filter((path) => (statSync(join(commonDir, path), { throwIfNoEntry: false })?.mtimeMs ?? -1) >= since);
  return list('objects', /^[0-9a-f]{2}$/).flatMap((folder) => list(folder, /^[0-9a-f]+$/));
}

const syncedAt = new Map<string, number>();

/** Whoever wrote them: a commit takes an object that is already there as it is. */
export async function syncObjects(repository: Repository): Promise<void> {
  const { commonDir } = repository;
  const now = Date.now();
  const since = Math.max(now - WRITE_BACK_MS, Math.min(now, syncedAt.get(commonDir) ?? 0) - LAG_MS);
  await syncPaths(commonDir, looseObjects(repository, since));
  syncedAt.set(commonDir, now);
}

/** The branch, and the head and index of the work tree. */
export async function syncRefs({ commonDir, gitDir }: Repository, branch: string): Promise<void> {
  const filesOf = (ref: string): string[] => [ref, `logs/${ref}`, 'reftable/tables.list'];
  await Promise.all([
    syncPaths(commonDir, filesOf(`refs/heads/${branch}`)),
    syncPaths(gitDir, [...filesOf('HEAD'), 'index']),
  ]);
}

/** Git takes an empty file for the object, and would never write that again. */
export function removeEmptyObjects(repository: Repository): void {
  const empty = looseObjects(repository, 0)
    .map((path) => join(repository.commonDir, path))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.size === 0);
  for (const file of empty) rmSync(file, { force: true });
}
