// Looking at the files under a root.
import { lstatSync, readdirSync, type Stats } from 'node:fs';
import type { Change } from '../summary';
import { escapeBytes, unescapeBytes } from '../system/byte-escapes';
import { errorCode } from '../system/files';
import { foldersAbove } from './paths';

export function absolutePath(root: string, path: string): Buffer {
  return unescapeBytes(`${root}/${path}`);
}

/** What is at a path. Links in the folders above it are followed. */
export function lstatAt(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(absolutePath(root, path), { throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR' || errorCode(error) === 'ELOOP') return undefined;
    throw error;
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

/** The paths that changed on disk after a time. A missing one is judged by its nearest folder. */
export function changedSince(root: string, changes: Change[], timeMs: number): string[] {
  return changes
    .map((change) => change.path)
    .filter((path) => {
      const broken = brokenFolder(root, path);
      const outward = [broken ?? path, ...foldersAbove(broken ?? path).reverse(), ''];
      for (const candidate of outward) {
        const stats = lstatAt(root, candidate);
        if (stats) return Math.floor(stats.ctimeMs) > timeMs;
      }
      return true;
    });
}
