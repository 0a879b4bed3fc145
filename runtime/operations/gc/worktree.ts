// What becomes of a removed run's worktree.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { State } from '../../core/state';
import { isWithin, splitFields } from '../../git/paths';
import { runGit } from '../../git/run-git';
import { inspectWorktree, removeWorktree } from '../../git/worktrees';
import { findWorkspace, withWorkspaceLock } from '../../owner/workspace-lock';
import { repositoryAt } from '../../store/find-store';
import { idsNamedBy } from '../../store/referenced-objects';
import { isInside, resolveLocation } from '../../store/run-location';

/** Removes it unless something would be lost, and then gives its path. `inUse` are other runs' workspaces. */
export async function releaseWorktree(state: State, inUse: string[]): Promise<string | undefined> {
  const { dir, location } = state;
  if (!location.worktree) return undefined;
  const { path, root } = location.worktree;
  const { workspace } = resolveLocation(dir, location);
  const worktree = { path, owner: dir, repository: repositoryAt(workspace) };
  const found = inspectWorktree(worktree);
  const needed =
    found === 'foreign' ||
    (found === 'ready' &&
      (inUse.some((other) => isInside(path, other)) || !(await isSaved(state, path, root))));
  if (needed) return path;
  removeWorktree(worktree);
  return undefined;
}

/** Whether a commit or one of the run's checkpoints has every file as it is now. */
async function isSaved({ dir, coverage }: State, path: string, root: string): Promise<boolean> {
  const folder = join(path, root);
  if (existsSync(join(path, '.git'))) {
    const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'];
    const changed = splitFields(await runGit({ cwd: path }, status)).map((line) => line.slice('XY '.length));
    if (changed.length === 0) return true;
    // A nested repository is listed as a folder, and a submodule by its name. No checkpoint holds either.
    const covered = (each: string): boolean =>
      (folder === path || isWithin(each, root)) && !existsSync(join(path, each, '.git'));
    if (!changed.every(covered)) return false;
  }
  if (!coverage || !existsSync(folder)) return false;
  const tree = await withWorkspaceLock(
    dir,
    findWorkspace(folder),
    { coverage, sources: [] },
    async ({ files }) => files?.snapshot(),
  );
  return idsNamedBy(dir).some((id) => id === tree);
}
