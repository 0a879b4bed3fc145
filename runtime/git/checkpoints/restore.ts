// Making the files on disk match a tree. Every step leaves a state from which a new restore finishes the job.

import {
  chmodSync,
  closeSync,
  fchmodSync,
  fchownSync,
  mkdirSync,
  openSync,
  rmdirSync,
  type Stats,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { errorCode, rename } from '../../system/files';
import { absolutePath, childrenOf, hasContent, lstatAt, lstatInside } from '../plumbing/file-lookup';
import { foldersAbove, parentOf, quoted, tempFileOf } from '../plumbing/paths';
import { readContents } from '../plumbing/read-blobs';
import { type Git, gitFailure } from '../plumbing/run-git';
import type { TreeChange } from '../plumbing/trees';
import { isSaved } from './unsaved-edits';

const LINK = '120000';
const EXECUTABLE = '100755';
const PERMISSIONS = 0o7777;

/** Changes an entry of a folder, which is made writable for that long if it is not. */
function editing<T>(root: string, path: string, edit: (file: Buffer) => T): T {
  const folder = parentOf(path);
  const mode = (lstatAt(root, folder)?.mode ?? 0o700) & PERMISSIONS;
  if (mode & 0o200) return edit(absolutePath(root, path));
  chmodSync(absolutePath(root, folder), mode | 0o200);
  try {
    return edit(absolutePath(root, path));
  } finally {
    chmodSync(absolutePath(root, folder), mode);
  }
}

/** Deletes a file, and the folders that this empties unless they are `needed` again. Says whether it was free to. */
function remove(root: string, { path, oldObject }: TreeChange, needed: Set<string>): boolean {
  if (!lstatInside(root, path)) return true;
  if (!isSaved(root, path, oldObject)) return false;
  editing(root, path, unlinkSync);
  for (const folder of foldersAbove(path).reverse()) {
    if (needed.has(folder)) break;
    try {
      editing(root, folder, rmdirSync);
    } catch {
      // It holds something, or is a mount point. Either way it stays.
      break;
    }
  }
  return true;
}

/** Frees a path of what has no content: empty folders, sockets and pipes. Anything else is not in the rescue. */
function vacate(root: string, path: string): boolean {
  const stats = lstatAt(root, path);
  if (!stats) return true;
  if (hasContent(stats) || path.endsWith('/.git')) return false;
  if (stats.isDirectory() && !childrenOf(root, path).every((child) => vacate(root, child))) return false;
  editing(root, path, stats.isDirectory() ? rmdirSync : unlinkSync);
  return true;
}

function makeFolders(root: string, path: string): boolean {
  for (const folder of foldersAbove(path)) {
    if (lstatAt(root, folder)?.isDirectory()) continue;
    if (!vacate(root, folder)) return false;
    editing(root, folder, mkdirSync);
  }
  return true;
}

/** A tree knows only the executable bit. The rest comes from the file that is replaced. */
function inherit(descriptor: number, old: Stats, executable: boolean): void {
  try {
    fchownSync(descriptor, old.uid, old.gid);
  } catch (error) {
    // Only root may give a file away, and only to a user that its container knows.
    if (errorCode(error) !== 'EPERM' && errorCode(error) !== 'EINVAL') throw error;
  }
  const mode = old.mode & 0o777;
  const flipped = executable ? mode | 0o100 | ((mode & 0o044) >> 2) : mode & ~0o111;
  fchmodSync(descriptor, Boolean(mode & 0o100) === executable ? mode : flipped);
}

/** Writes beside the path and renames, so that no link, hard or soft, is written through. Says whether it was free to. */
async function write(root: string, change: TreeChange, content: AsyncIterable<Buffer>): Promise<boolean> {
  const { path, kind, mode, oldObject } = change;
  if (!makeFolders(root, path) || (kind === 'added' && !vacate(root, path))) {
    await finished(Readable.from(content).resume());
    return false;
  }
  const old = lstatAt(root, path);
  const draft = tempFileOf(path);
  const discard = (): void => lstatAt(root, draft) && editing(root, draft, unlinkSync);
  discard();
  try {
    if (mode === LINK) {
      const target = await buffer(content);
      editing(root, draft, (file) => symlinkSync(target, file));
    } else {
      const fresh = mode === EXECUTABLE ? 0o777 : 0o666;
      const descriptor = editing(root, draft, (file) => openSync(file, 'wx', old?.isFile() ? 0o600 : fresh));
      try {
        if (old?.isFile()) inherit(descriptor, old, mode === EXECUTABLE);
        for await (const chunk of content) writeFileSync(descriptor, chunk);
      } finally {
        closeSync(descriptor);
      }
    }
    const free = isSaved(root, path, oldObject);
    if (free) editing(root, path, (file) => rename(absolutePath(root, draft), file));
    else discard();
    return free;
  } catch (error) {
    discard();
    throw error;
  }
}

/** Gives the paths that it left alone, because something was saved there that is not in the rescue. */
export async function applyChanges(git: Git, changes: TreeChange[]): Promise<string[]> {
  const root = git.cwd;
  const unsaved: string[] = [];
  async function apply(path: string, step: () => boolean | Promise<boolean>): Promise<void> {
    try {
      if (!(await step())) unsaved.push(path);
    } catch (error) {
      throw gitFailure(quoted(path), error, root);
    }
  }

  const written = changes.filter((change) => change.kind !== 'deleted');
  const needed = new Set(written.flatMap((change) => foldersAbove(change.path)));
  for (const change of changes) {
    if (change.kind === 'deleted') await apply(change.path, () => remove(root, change, needed));
  }
  await readContents(git, written, (change, content) =>
    apply(change.path, () => write(root, change, content)),
  );
  return unsaved;
}
