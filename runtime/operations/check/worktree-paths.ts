// Where a check's worktree lies. No run knows of it, so the next check removes one that a kill has left.

import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Repository } from '../../git/repository/repository';
import { forgetWorktree, newWorktreePath, type Worktree } from '../../git/worktrees/worktrees';
import { storeOfRun } from '../../store/layout';
import { holding, isLocked, takeLock } from '../../store/lock';
import { removeFolder } from '../../system/remove-folder';

/** Starts the name of the temporary folder that holds a check's stores. */
export const SCRATCH_PREFIX = 'pawl-check-';
/** No run's id starts with a dot. */
const HOLDER = '.check';

/** `owner` is the check's run folder. Whatever `use` builds at the path is gone afterwards. */
export async function withWorktreePath(
  owner: string,
  repository: Repository | undefined,
  use: (worktree: Worktree) => Promise<void>,
): Promise<void> {
  const holder = newWorktreePath(HOLDER);
  for (const name of readdirSync(dirname(holder)))
    if (name.startsWith(`${HOLDER}-`)) removeIfAbandoned(join(dirname(holder), name), repository);
  mkdirSync(holder);
  const lock = await takeLock(join(holder, 'lock'), 0);
  if (!lock) throw new Error(`${holder} is new, yet locked`);
  await holding(lock, async () => {
    // Written under the lock, so that a folder which has it and is not locked is nobody's.
    writeFileSync(join(holder, 'scratch'), dirname(storeOfRun(owner)));
    try {
      await use({ path: worktreeIn(holder), owner, repository });
    } finally {
      remove(holder, repository);
    }
  });
}

function worktreeIn(holder: string): string {
  return join(holder, basename(holder).slice(1));
}

function removeIfAbandoned(holder: string, repository: Repository | undefined): void {
  const note = join(holder, 'scratch');
  if (!existsSync(note) || isLocked(join(holder, 'lock'))) return;
  try {
    const scratch = readFileSync(note, 'utf8');
    if (basename(scratch).startsWith(SCRATCH_PREFIX)) removeFolder(scratch);
    remove(holder, repository);
  } catch (error) {
    // Another check may be removing it too.
    if (existsSync(note)) throw error;
  }
}

/** Git itself drops another repository's entry, once the folder is gone. */
function remove(holder: string, repository: Repository | undefined): void {
  forgetWorktree({ path: worktreeIn(holder), owner: holder, repository });
  removeFolder(holder);
}
