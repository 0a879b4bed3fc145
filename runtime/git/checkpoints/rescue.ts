// Saving what a restore would destroy, also where checkpoints do not cover it.
import { brokenFolder, childrenOf, hasContent, lstatAt } from '../plumbing/file-lookup';
import type { IndexFile } from '../plumbing/index-file';
import { parentOf, quoted } from '../plumbing/paths';
import { GitError } from '../plumbing/run-git';
import { compare, type TreeChange, type TreeId } from '../plumbing/trees';

function repositoryInTheWay(folder: string): GitError {
  return new GitError(
    `the git repository ${quoted(folder)} is in the way, and cannot be saved. Move it elsewhere and try again`,
  );
}

/** The files and links at or under a path. */
function contentAt(root: string, path: string): string[] {
  if (path.endsWith('/.git')) throw repositoryInTheWay(parentOf(path));
  const stats = lstatAt(root, path);
  if (stats?.isDirectory()) return childrenOf(root, path).flatMap((child) => contentAt(root, child));
  return hasContent(stats) ? [path] : [];
}

/** The rescue tree: `current`, plus any ignored file that lies where the restore will write. */
export async function saveRescue(
  index: IndexFile,
  current: TreeId,
  changes: TreeChange[],
  isExcluded: (path: string) => boolean,
): Promise<TreeId> {
  const root = index.git.cwd;
  const added = changes.filter((change) => change.kind === 'added').map((change) => change.path);
  const inTheWay = new Set(added.flatMap((path) => contentAt(root, brokenFolder(root, path) ?? path)));
  for (const { path, kind } of changes) if (kind === 'deleted') inTheWay.delete(path);
  if (inTheWay.size === 0) return current;
  const excluded = [...inTheWay].find(isExcluded);
  if (excluded !== undefined)
    throw new GitError(
      `${quoted(excluded)} is in the way, and "checkpoint.exclude" names it. Move it elsewhere and try again`,
    );

  await index.load(current);
  await index.add([...inTheWay]);
  const rescue = await index.write();
  // Git passes over a few names, such as `.GIT`, without failing.
  for (const { path } of await compare(index.git, current, rescue)) inTheWay.delete(path);
  const unsaved = [...inTheWay].find((path) => lstatAt(root, path));
  if (unsaved !== undefined)
    throw new GitError(
      `${quoted(unsaved)} is in the way, and cannot be saved. Move it elsewhere and try again`,
    );
  return rescue;
}
