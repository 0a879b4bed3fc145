// Tells which files of a used worktree are still as git checked them out, so that the next one need not write them.
// Any change to a file, be it to its bytes, mode, times or links, gives it a new ctime, which no program can set.

import type { Stats } from 'node:fs';
import { removeFolder } from '../../system/remove-folder';
import { absolutePath, childrenOf, lstatAt } from '../plumbing/file-lookup';

/** A file or folder as it was checked out. */
export interface Stamp extends Pick<Stats, 'ino' | 'mode' | 'uid' | 'gid' | 'ctimeMs'> {
  /** A folder's entries, by their paths. */
  children?: Map<string, Stamp>;
}

/** `known` is an earlier stamp. Git replaces a file and never edits it, so only changed folders are read again. */
export function stampCheckout(top: string, known?: Stamp, path = ''): Stamp {
  const stats = lstatAt(top, path);
  if (!stats) throw new Error(`${top}/${path} has gone`);
  const { ino, mode, uid, gid, ctimeMs } = stats;
  if (!stats.isDirectory()) return { ino, mode, uid, gid, ctimeMs };
  const same = known?.children && isUnchanged(known, stats) ? known.children : undefined;
  const children = new Map<string, Stamp>();
  for (const child of same?.keys() ?? childrenOf(top, path)) {
    const old = known?.children?.get(child);
    if (child !== '/.git')
      children.set(child, same && old && !old.children ? old : stampCheckout(top, old, child));
  }
  return { ino, mode, uid, gid, ctimeMs, children };
}

/** Removes all that has been added or touched since the stamp. Says whether anything is left. */
export function removeTouched(top: string, stamp: Stamp | undefined, path = ''): boolean {
  const stats = lstatAt(top, path);
  if (!stats) return false;
  const children = stamp?.children;
  const keep =
    stamp &&
    (children
      ? isSameEntry(stamp, stats) &&
        // A folder that is unchanged has gained no entry.
        [...(isUnchanged(stamp, stats) ? children.keys() : childrenOf(top, path))]
          .map((child) => removeTouched(top, children.get(child), child))
          .includes(true)
      : isUnchanged(stamp, stats));
  if (!keep) removeFolder(absolutePath(top, path));
  return keep === true;
}

function isSameEntry(stamp: Stamp, { ino, mode, uid, gid }: Stats): boolean {
  return stamp.ino === ino && stamp.mode === mode && stamp.uid === uid && stamp.gid === gid;
}

/** A file system that keeps whole seconds would hide a change in the second of the checkout. */
function isUnchanged(stamp: Stamp, stats: Stats): boolean {
  return isSameEntry(stamp, stats) && stamp.ctimeMs === stats.ctimeMs && stats.ctimeMs % 1000 !== 0;
}
