// Copies files, folders and links between a workspace and a worktree, so that no link leads back to the other.
import {
  constants,
  copyFileSync,
  type Dirent,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmdirSync,
  rmSync,
  statSync,
  symlinkSync,
  unlinkSync,
  utimesSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { escapeBytes, unescapeBytes } from '../../system/byte-escapes';
import { errorCode, rename } from '../../system/files';
import { absolutePath, lstatAt } from '../plumbing/file-lookup';
import { isTempFile, tempFileOf } from '../plumbing/paths';

/** A folder, and the one that stands for it on the other side. */
export interface FolderPair {
  from: string;
  to: string;
}

export interface Copying extends FolderPair {
  /** What a link leads to from its new place, which is `link`. */
  retarget(target: string, link: string): string;
  /** Whether a file is hard-linked, where the disk allows that. */
  share?: boolean;
}

/** Everything in a folder, each folder before what it holds. */
export function entriesUnder(root: string, unreadable: 'skip' | 'fail'): Map<string, Dirent<Buffer>> {
  const found = new Map<string, Dirent<Buffer>>();
  const visit = (folder: string): void => {
    let entries: Dirent<Buffer>[] = [];
    try {
      entries = readdirSync(absolutePath(root, folder), { withFileTypes: true, encoding: 'buffer' });
    } catch (error) {
      if (errorCode(error) !== 'ENOENT' && (errorCode(error) !== 'EACCES' || unreadable === 'fail'))
        throw error;
    }
    for (const entry of entries) {
      const path = folder + escapeBytes(entry.name);
      if (!isTempFile(path)) found.set(path, entry);
      if (entry.isDirectory()) visit(`${path}/`);
    }
  };
  visit('');
  return found;
}

/** The way from a folder down to a path, if the path lies there. */
export function wayDown(folder: string, path: string): string | undefined {
  const way = relative(folder, path);
  return way === '..' || way.startsWith(`..${sep}`) || isAbsolute(way) ? undefined : way;
}

export function readLink(root: string, path: string): string {
  return escapeBytes(readlinkSync(absolutePath(root, path), 'buffer'));
}

/** Where a link leads, as an absolute path. One that gets into `folders` by another name is given by theirs. */
export function linkTarget(root: string, path: string, folders: string[]): string {
  const target = resolve(dirname(join(root, path)), readLink(root, path));
  const inside = (each: string): boolean => folders.some((folder) => wayDown(folder, each) !== undefined);
  if (inside(target) || !existsSync(target)) return target;
  const real = realpathSync.native(target);
  return inside(real) ? real : target;
}

/** Moves a target by the first pair that holds it. Any other stays where it is. */
export function retargetBy(pairs: FolderPair[], target: string, link: string): string {
  for (const { from, to } of pairs) {
    const way = wayDown(from, target);
    if (way !== undefined) return relative(dirname(link), join(to, way)) || '.';
  }
  return target;
}

/** Puts one entry in place of whatever file, link or empty folder is there. `tops` are where links may lead. */
export function copyEntry(copying: Copying, path: string, tops: string[]): void {
  const { from, to } = copying;
  const [stats, old] = [lstatAt(from, path), lstatAt(to, path)];
  const [source, destination] = [absolutePath(from, path), absolutePath(to, path)];
  if (!stats || (stats.isDirectory() && old?.isDirectory())) return;
  if (old?.isDirectory()) rmdirSync(destination);
  else if (old && !stats.isFile()) unlinkSync(destination);
  if (stats.isDirectory()) {
    mkdirSync(destination, { mode: stats.mode | 0o700 });
  } else if (stats.isSymbolicLink()) {
    const target = copying.retarget(linkTarget(from, path, [from, ...tops]), join(to, path));
    const folder = process.platform === 'win32' && existsSync(source) && statSync(source).isDirectory();
    symlinkSync(unescapeBytes(target), destination, folder ? 'junction' : 'file');
  } else if (stats.isFile() && !(copying.share && !old && hardLink(source, destination))) {
    // By way of another name, so that a kill leaves no half of a file, and no hard link is written through.
    const draft = absolutePath(to, tempFileOf(path));
    rmSync(draft, { force: true });
    if (!(copying.share && hardLink(source, draft))) {
      copyFileSync(source, draft, constants.COPYFILE_FICLONE);
      utimesSync(draft, stats.atimeMs / 1000, stats.mtimeMs / 1000);
    }
    rename(draft, destination);
  }
}

/** False between two disks, or for another user's file. */
function hardLink(source: Buffer, destination: Buffer): boolean {
  try {
    linkSync(source, destination);
    return true;
  } catch {
    return false;
  }
}
