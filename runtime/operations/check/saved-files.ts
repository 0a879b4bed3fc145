// A folder's files as they are and as the base has them, saved in a scratch store.

import { mkdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Plan } from '../../../compiler/plan';
import type { Coverage } from '../../core/event-fields';
import { type Checkpoints, openCheckpoints } from '../../git/checkpoints/checkpoints';
import { excludePaths, readCoverage, withGlobs } from '../../git/coverage/covered-files';
import { type BaseCommit, differsFromBase } from '../../git/repository/base-commit';
import { portable } from '../../store/run-location';

export interface SavedFiles {
  store: string;
  coverage: Coverage;
  files: Checkpoints;
  present: string;
  /** The same as `present` where there is no base. */
  base: string;
}

/** What the pipeline leaves out of checkpoints, relative to the folder. */
export interface LeftOut {
  checkpoint: Pick<Plan['checkpoint'], 'exclude'>;
  isolation: Pick<Plan['isolation'], 'link' | 'copy'>;
}

export async function saveFiles(
  store: string,
  root: string,
  { checkpoint: { exclude }, isolation }: LeftOut,
  base: BaseCommit | null,
): Promise<SavedFiles> {
  // No commit has what `checkpoint.include` names, so it would all count as added.
  const narrowed = (coverage: Coverage): Coverage =>
    excludePaths(withGlobs(coverage, { include: [], exclude }), [...isolation.link, ...isolation.copy]);
  const coverage = narrowed(await readCoverage(root));
  const files = await openCheckpoints({ store, root, coverage, lockFds: [] });
  const present = await files.snapshot();
  if (!base) return { store, coverage, files, present, base: present };

  const inside = portable(base.top, root);
  const folder = join(base.folder, inside);
  mkdirSync(folder, { recursive: true });
  const everything = narrowed({ ignore: [], tracked: [], nested: [] });
  const older = await (
    await openCheckpoints({ store, root: folder, coverage: everything, lockFds: [] })
  ).snapshot();
  const differs = (path: string): boolean => differsFromBase(base, posix.join(inside, path));
  return { store, coverage, files, present, base: await files.withPathsFrom(present, older, differs) };
}

/** For the workspace itself. With no journal, nothing could undo a restore there after a kill. */
export function readOnly(files: Checkpoints): Checkpoints {
  return { ...files, restore: () => Promise.reject(new Error('A check never restores the workspace')) };
}
