// Frees what no run needs any more.

import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ObjectStore } from '../../git/plumbing/object-store';
import { prune } from '../../git/plumbing/prune';
import { tryLocked } from '../../owner/run-lock';
import { realPath, type Store } from '../../store/find-store';
import { runsFolder, viewsFolder } from '../../store/layout';
import { lockFilesExclusive } from '../../store/lock';
import { idsNamedBy } from '../../store/referenced-objects';
import { removeFolder } from '../../system/remove-folder';

/** The folders of runs that a kill caught while they were being made, loaded or removed. */
export async function sweepDrafts(store: Store): Promise<void> {
  const runs = runsFolder(store.dir);
  for (const name of readdirSync(runs).filter((each) => /^\.\w/.test(each))) {
    const remove = async (): Promise<void> => removeFolder(join(runs, name));
    await tryLocked(join(runs, name.slice(1)), remove, 0);
  }
}

/** False if checkpoints are in use, and so were left alone. `workspaces` are those of the remaining runs. */
export async function sweepCheckpoints({ dir }: Store, workspaces: string[]): Promise<boolean> {
  const lock = await lockFilesExclusive(dir);
  if (!lock) return false;
  try {
    for (const name of readdirSync(dir).filter((each) => each.startsWith('files.git-')))
      removeFolder(join(dir, name));
    removeFolder(viewsFolder(dir));
    if (!existsSync(join(dir, 'files.git'))) return true;
    // Read under the lock, since a run may have come and gone while the others were removed.
    const ids = readdirSync(runsFolder(dir), { withFileTypes: true })
      .filter((entry) => !entry.isFile() && !entry.name.startsWith('.'))
      .flatMap(({ name }) => idsUnlessRemoved(join(runsFolder(dir), name)));
    const roots = workspaces.filter((path) => existsSync(path)).map(realPath);
    await prune(await ObjectStore.open(dir, dir, [lock.fd]), [...new Set(ids)], roots);
    return true;
  } finally {
    lock.release();
  }
}

/** Another `gc` may be removing the run. */
function idsUnlessRemoved(run: string): string[] {
  try {
    return idsNamedBy(run);
  } catch (error) {
    if (lstatSync(run, { throwIfNoEntry: false })) throw error;
    return [];
  }
}

/** Live runs add and remove files meanwhile. */
export function bytesIn(path: string): number {
  try {
    const stats = lstatSync(path);
    if (!stats.isDirectory()) return stats.size;
    return readdirSync(path).reduce((sum, name) => sum + bytesIn(join(path, name)), 0);
  } catch {
    return 0;
  }
}
