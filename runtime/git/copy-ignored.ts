// The ignored paths, such as node_modules and .env, that a fresh worktree is given.

import { cpSync, existsSync, lstatSync, mkdirSync, realpathSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { removeFolder } from '../system/remove-folder';
import { brokenFolder } from './file-lookup';
import { gitFailure } from './run-git';

/** A path that the workspace lacks is passed over, since set-up or a stage may be what makes it. */
export function copyIgnored(
  workspace: string,
  worktree: string,
  { link, copy }: { link: string[]; copy: string[] },
): void {
  for (const path of [...copy, ...link].filter((each) => existsSync(join(workspace, each)))) {
    const [from, to] = [realpathSync(join(workspace, path)), join(worktree, path)];
    try {
      // Through a link, the path would be the workspace's own.
      const above = brokenFolder(worktree, path);
      if (above !== undefined && lstatSync(join(worktree, above), { throwIfNoEntry: false })) continue;
      removeFolder(to);
      mkdirSync(dirname(to), { recursive: true });
      if (link.includes(path)) symlinkSync(from, to, statSync(from).isDirectory() ? 'junction' : 'file');
      else cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    } catch (error) {
      throw gitFailure(`Cannot bring ${path} into the worktree ${worktree}`, error);
    }
  }
}
