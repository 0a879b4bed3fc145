// Makes a folder that other work has used as good as new, and writes only the files that differ.

import { chmodSync, lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Checkpoints, openCheckpoints } from '../../git/checkpoints/checkpoints';
import { absolutePath } from '../../git/plumbing/file-lookup';
import { foldersAbove } from '../../git/plumbing/paths';
import { gitLine, runGit } from '../../git/plumbing/run-git';
import { listFiles } from '../../git/plumbing/trees';
import { resetNote } from '../../git/worktrees/worktrees';
import type { WorktreeOrder } from '../../runner/temporal/protocol';
import { escapeBytes } from '../../system/byte-escapes';
import { removeFolder } from '../../system/remove-folder';
import type { Home } from './home';

const AUTHOR = { NAME: 'Pawl', EMAIL: 'pawl@localhost', DATE: '2000-01-01T00:00:00Z' };

/** `head` is the commit that its repository starts at, if it has one. */
export async function freshWorktree(
  home: Home,
  path: string,
  { coverage, from, start, inRepository }: WorktreeOrder,
): Promise<{ files: Checkpoints; head: string | undefined }> {
  const folderMode = newFolderMode(home.dir);
  if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) rmSync(path, { force: true });
  mkdirSync(path, { recursive: true });
  removeAllBut(path, new Set((await listFiles(home.objects.git, from)).keys()), folderMode);
  resetNote(path, home.dir);
  const files = await openCheckpoints({ store: home.dir, root: path, coverage, lockFds: [home.lock.fd] });
  await putTree(files, await files.snapshot(), from);
  return { files, head: inRepository ? await makeRepository(home, path, start) : undefined };
}

/** `current` is a fresh snapshot. */
export async function putTree(files: Checkpoints, current: string, tree: string): Promise<void> {
  if (current !== tree) await files.restore((await files.prepareRestore(current, tree)).rescue, tree);
}

/** Node has no safe way to read the umask. */
function newFolderMode(parent: string): number {
  const probe = join(parent, 'mode');
  removeFolder(probe);
  mkdirSync(probe);
  return lstatSync(probe).mode & 0o7777;
}

/** A file stays only if a restore can make it exactly as a new one, and a restore keeps modes and hard links. */
function removeAllBut(root: string, files: Set<string>, folderMode: number): void {
  const folders = new Set([...files].flatMap(foldersAbove));
  const fileModes = [folderMode & 0o666, folderMode & 0o777];
  const visit = (folder: string): void => {
    chmodSync(absolutePath(root, folder), folderMode);
    for (const name of readdirSync(absolutePath(root, folder), 'buffer')) {
      const path = folder + escapeBytes(name);
      const stats = lstatSync(absolutePath(root, path));
      const isPlain = stats.isFile() && stats.nlink === 1 && fileModes.includes(stats.mode & 0o7777);
      if (stats.isDirectory() && folders.has(path)) visit(`${path}/`);
      else if (!isPlain || !files.has(path)) removeFolder(absolutePath(root, path));
    }
  };
  visit('');
}

/** A repository of its own, with one commit of the files that the run started with. It borrows the store's objects. */
async function makeRepository({ objects, lock }: Home, path: string, start: string): Promise<string> {
  const variables = Object.fromEntries(
    Object.entries(AUTHOR).flatMap(([key, value]) => [
      [`GIT_AUTHOR_${key}`, value],
      [`GIT_COMMITTER_${key}`, value],
    ]),
  );
  const git = { cwd: path, lockFds: [lock.fd], variables, settings: { 'core.hooksPath': '/dev/null' } };
  await runGit({ ...git, env: { GIT_DEFAULT_REF_FORMAT: 'files' } }, [
    'init',
    '--quiet',
    '--template=',
    '--object-format=sha1',
  ]);
  writeFileSync(join(path, '.git/objects/info/alternates'), `${join(objects.gitDir, 'objects')}\n`);
  const head = await gitLine(git, [
    'commit-tree',
    '--no-gpg-sign',
    '-m',
    'The files that the run started with',
    start,
  ]);
  writeFileSync(join(path, '.git/HEAD'), `${head}\n`);
  await runGit(git, ['read-tree', head]);
  await runGit(git, ['update-index', '-q', '--refresh']);
  return head;
}
