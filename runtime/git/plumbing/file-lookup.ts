// Looking at the files under a root.

import { accessSync, constants, lstatSync, readdirSync, type Stats } from 'node:fs';
import { escapeBytes, unescapeBytes } from '../../system/byte-escapes';
import { errorCode, syncIfAllowed } from '../../system/files';
import { foldersAbove, quoted } from './paths';
import { GitError } from './run-git';

export function absolutePath(root: string, path: string): Buffer {
  return unescapeBytes(`${root}/${path}`);
}

/** Files may lie unseen in a folder, so no snapshot can be taken. */
export class UnreadableFolder extends GitError {
  /** `path` is the folder, or something in it that could not be reached. */
  constructor(root: string, path: string) {
    const folder = foldersAbove(path).find((each) => !mayAccess(root, each, constants.X_OK)) ?? path;
    super(
      `the folder ${quoted(folder.replace(/\/$/, ''))} may not be listed or entered, so its files cannot be seen. ` +
        'Make it readable with "chmod u+rx", or move it elsewhere. To leave it out of new runs, add it to .gitignore',
    );
  }
}

export function mayAccess(root: string, path: string, mode: number): boolean {
  try {
    accessSync(absolutePath(root, path), mode);
    return true;
  } catch {
    return false;
  }
}

/** What is kept of a file's `Stats`, which are too large to keep for every file of a repository. */
export type SizeAndTime = Pick<Stats, 'size' | 'ctimeMs'>;

/** What is at a path. Links in the folders above it are followed. */
export function lstatAt(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(absolutePath(root, path), { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR' || errorCode(error) === 'ELOOP') return undefined;
    throw errorCode(error) === 'EACCES' ? new UnreadableFolder(root, path) : error;
  }
}

/** The outermost folder above a path that is missing, or is a file or a link instead. */
export function brokenFolder(root: string, path: string): string | undefined {
  return foldersAbove(path).find((folder) => !lstatAt(root, folder)?.isDirectory());
}

/** What is at a path that is reached through real folders only. */
export function lstatInside(root: string, path: string): Stats | undefined {
  return brokenFolder(root, path) === undefined ? lstatAt(root, path) : undefined;
}

/** Sockets, pipes and devices have no content to keep. */
export function hasContent(stats: Stats | undefined): boolean {
  return stats !== undefined && (stats.isFile() || stats.isSymbolicLink());
}

export function childrenOf(root: string, folder: string): string[] {
  return readdirSync(absolutePath(root, folder), 'buffer').map((name) => `${folder}/${escapeBytes(name)}`);
}

export function statOf(root: string, path: string): { changedAt: number; empty: boolean } {
  const nearest = brokenFolder(root, path) ?? path;
  const stats = [nearest, ...foldersAbove(nearest).reverse(), ''].reduce<Stats | undefined>(
    (found, candidate) => found ?? lstatAt(root, candidate),
    undefined,
  );
  const empty = nearest === path && stats?.isFile() === true && stats.size === 0;
  return { changedAt: Math.floor(stats?.ctimeMs ?? Number.POSITIVE_INFINITY), empty };
}

/** Syncs files, and the folders that name them or used to. */
export async function syncPaths(root: string, paths: string[]): Promise<void> {
  const all = new Set(paths.flatMap((path) => ['', ...foldersAbove(path), path])).values();
  const worker = async (): Promise<void> => {
    for (const path of all) {
      const stats = lstatInside(root, path);
      if (stats?.isFile() || stats?.isDirectory()) await syncIfAllowed(absolutePath(root, path));
    }
  };
  // Syncs that overlap share one commit of the file system's journal.
  await Promise.all([worker(), worker(), worker(), worker()]);
}
