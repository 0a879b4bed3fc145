// A store that borrows a run's objects, in which a reader can make trees with no lock and no change to the real one.
import { existsSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Coverage } from '../core/event-fields';
import { type Checkpoints, openCheckpoints } from '../git/checkpoints/checkpoints';
import { excludePaths } from '../git/coverage/covered-files';
import { isView, storeOfRun } from '../store/layout';
import { isInside, portable } from '../store/run-location';
import { removeFolder } from '../system/remove-folder';

export interface ScratchStore {
  store: string;
  files: Checkpoints;
  /** The folder that snapshots are of. Null if there is none, or it is gone. */
  root: string | null;
}

export async function withScratchStore<T>(
  runDir: string,
  folder: string | null,
  covered: Coverage,
  use: (scratch: ScratchStore) => Promise<T>,
): Promise<T> {
  const real = realpathSync.native(storeOfRun(runDir));
  const store = realpathSync.native(mkdtempSync(join(tmpdir(), 'pawl-scratch-')));
  try {
    // This clone's files are not those of a run that is only seen through a remote.
    const root =
      folder !== null && !isView(runDir) && existsSync(folder) ? realpathSync.native(folder) : null;
    const coverage = root && isInside(root, real) ? excludePaths(covered, [portable(root, real)]) : covered;
    const files = await openCheckpoints({ store, root: root ?? real, coverage, lockFds: [] });
    writeFileSync(join(store, 'files.git/objects/info/alternates'), `${join(real, 'files.git/objects')}\n`);
    return await use({ store, files, root });
  } finally {
    removeFolder(store);
  }
}
