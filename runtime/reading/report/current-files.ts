// The workspace as it is now. It is saved in a scratch store that borrows the run's objects, so
// the real store gains nothing and no lock is needed.

import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Coverage } from '../../core/events';
import type { State } from '../../core/state';
import { type Checkpoints, openCheckpoints } from '../../git/checkpoints';
import { excludePath } from '../../git/covered-files';
import { GitError } from '../../git/run-git';
import { storeOfRun } from '../../store/layout';
import { isInside, portable, workingFolder } from '../../store/run-location';
import type { Baseline } from './shape';

export interface CurrentFiles {
  baseline: Baseline & { tree: string };
  /** The scratch store, and its checkpoints. */
  store: string;
  files: Checkpoints;
}

/** Whether an absolute path is the report itself, which must not count as a change. */
export type IsReport = (file: string) => boolean;

export async function withCurrentFiles<T>(
  { dir, location }: State,
  run: { coverage: Coverage; tree: string },
  isReport: IsReport,
  use: (present: CurrentFiles) => Promise<T>,
): Promise<T> {
  const real = realpathSync.native(storeOfRun(dir));
  const store = realpathSync.native(mkdtempSync(join(tmpdir(), 'pawl-report-')));
  try {
    const source = location.worktree ? 'worktree' : 'workspace';
    const folder = workingFolder(dir, location);
    const root = existsSync(folder) ? realpathSync.native(folder) : null;
    const coverage =
      root && isInside(root, real) ? excludePath(run.coverage, portable(root, real)) : run.coverage;
    const files = await openCheckpoints({ store, root: root ?? real, coverage, lockFds: [] });
    writeFileSync(join(store, 'files.git/objects/info/alternates'), `${join(real, 'files.git/objects')}\n`);
    const fallBack = (reason: string): CurrentFiles['baseline'] => ({
      source: 'checkpoint',
      tree: run.tree,
      reason,
    });
    if (!root) return await use({ store, files, baseline: fallBack(`The ${source} is gone.`) });
    const baseline = await look(files, run.tree, (path) => isReport(join(root, path))).then(
      (tree): CurrentFiles['baseline'] => ({ source, tree, reason: null }),
      (error) => (error instanceof GitError ? fallBack(`${error.message}.`) : Promise.reject(error)),
    );
    return await use({ store, files, baseline });
  } finally {
    rmSync(store, { recursive: true, force: true });
  }
}

async function look(files: Checkpoints, last: string, isReport: IsReport): Promise<string> {
  const now = await files.snapshot();
  // Where the store has lost the last checkpoint, the snapshot is still worth having.
  return files.withPathsFrom(now, last, isReport).catch(() => now);
}
