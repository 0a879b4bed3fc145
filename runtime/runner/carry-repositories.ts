// What becomes of the work that an isolated stage does in nested repositories, which a merge of files does not carry.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { listSome } from '../../compiler/reporting/wording';
import { brokenFolder, lstatAt } from '../git/plumbing/file-lookup';
import { moveRepository } from '../git/worktrees/nested-repositories';
import { changedRepositories, newRepositories, type WorktreeView } from '../git/worktrees/uncovered-work';

/**
 * Why the stage must fail, if it must. `outer` is where its files will be merged, and is null if it has changed none.
 * Without that, new repositories are not looked at.
 */
export async function whyNotCarried(view: WorktreeView, outer?: string | null): Promise<string | undefined> {
  const kept = `The worktree ${view.path} is kept. Do this in a stage without "workspace: isolated".`;
  const changed = await changedRepositories(view);
  if (changed.length > 0)
    return `Changes in a submodule or nested repository cannot be merged, and ${listSome(changed)} has some. ${kept}`;
  const made = outer === undefined ? [] : await madeIn(view);
  const stuck = made.find((path) => {
    // A `.git` file leads to a git folder elsewhere, which comes along only if another new repository holds it.
    const whole =
      lstatAt(join(view.path, view.root), posix.join(path, '.git'))?.isDirectory() ||
      made.some((other) => path.startsWith(`${other}/`));
    return !outer || !whole || existsSync(join(outer, path, '.git'));
  });
  if (stuck === undefined) return undefined;
  const cause = !outer
    ? 'the stage changed no file'
    : existsSync(join(outer, stuck, '.git'))
      ? `${join(outer, stuck)} is a repository already`
      : 'its git folder is elsewhere';
  return `The new repository ${stuck || '.'} cannot be merged, since ${cause}. ${kept}`;
}

/** From the workspace's folder. */
export async function madeIn(view: WorktreeView): Promise<string[]> {
  return (await newRepositories(view)).map((path) => posix.relative(`/${view.root}`, `/${path}`));
}

/** One whose place is taken stays, and then so does its worktree. */
export function carryRepositories(view: WorktreeView, paths: string[], outer: string): void {
  for (const path of paths) {
    const gitDir = posix.join(path, '.git');
    if (!lstatAt(outer, brokenFolder(outer, gitDir) ?? gitDir))
      moveRepository(join(view.path, view.root), outer, path);
  }
}
