// A mirror stands in for a link to a folder that holds links into the workspace, as a monorepo's node_modules
// does. Programs follow links before they look for a package, so even third-party ones must lie in the worktree.
// Its files are hard links, and what either side adds, replaces or deletes is carried to the other.
import { existsSync, mkdirSync, readFileSync, realpathSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { errorCode, rename } from '../../system/files';
import { absolutePath, lstatAt, lstatInside } from '../plumbing/file-lookup';
import { foldersAbove, tempFileOf } from '../plumbing/paths';
import { gitFailure } from '../plumbing/run-git';
import { type Copying, copyEntry, entriesUnder, type FolderPair, readLink, retargetBy } from './copy-entries';
import { mirrorsFile } from './worktrees';

/** Tells a mirror from a folder that work has put in its place, which is the work's own. No listing here has it. */
const MARK = tempFileOf('mirror');

interface Mirror {
  /** From the top of the work tree. */
  path: string;
  /** Each entry, and its stamps in the workspace and the worktree when they last agreed. */
  agreed: [path: string, shared: string, own: string][];
}

interface Mirrors {
  /** The process that wrote this. */
  pid: number;
  /** From the workspace up to the top of its work tree. */
  up: string;
  mirrors: Mirror[];
}

/** Whether the worktree has the top folder of a path, and so a link to that path can lead to its own files. */
export function hasCounterpart(tops: FolderPair, target: string): boolean {
  const [first = ''] = relative(tops.from, target).split(/[\\/]/);
  return lstatAt(tops.to, first) !== undefined;
}

/** How the entries of a folder in the workspace are put in the worktree. */
export function intoWorktree(folder: FolderPair, tops: FolderPair): Copying {
  const retarget = (target: string, link: string): string =>
    retargetBy(hasCounterpart(tops, target) ? [folder, tops] : [folder], target, link);
  return { ...folder, retarget };
}

/** `paths` start at the top of the work tree, and are empty folders in the worktree. */
export function makeMirrors(workspace: string, tops: FolderPair, paths: string[]): void {
  rmSync(mirrorsFile(tops.to), { force: true });
  if (paths.length === 0) return;
  for (const path of paths) writeFileSync(join(tops.to, path, MARK), '');
  const mirrors = paths.map((path) => ({ path, agreed: [] }));
  syncAll(workspace, tops.to, { pid: process.pid, up: relative(workspace, tops.from), mirrors });
}

/** Brings a worktree's mirrors, if it has any, and the workspace's folders into agreement. */
export function syncMirrors(workspace: string, worktree: string): void {
  if (!existsSync(mirrorsFile(worktree))) return;
  try {
    syncAll(workspace, worktree, JSON.parse(readFileSync(mirrorsFile(worktree), 'utf8')));
  } catch (error) {
    throw gitFailure(`Cannot share the "isolation.link" folders of ${worktree} with the workspace`, error);
  }
}

function syncAll(workspace: string, worktree: string, { pid, up, mirrors }: Mirrors): void {
  const tops = { from: realpathSync.native(resolve(workspace, up)), to: worktree };
  let changed = pid !== process.pid;
  for (const mirror of mirrors) {
    const [shared, to] = [join(tops.from, mirror.path), join(worktree, mirror.path)];
    if (!isMirror(to)) continue;
    mkdirSync(shared, { recursive: true });
    const folder = { from: realpathSync.native(shared), to };
    changed = sync(mirror, folder, tops, pid === process.pid) || changed;
  }
  const file = mirrorsFile(worktree);
  if (!changed && existsSync(file)) return;
  writeFileSync(`${file}.new`, JSON.stringify({ pid: process.pid, up, mirrors }), { flush: true });
  rename(`${file}.new`, file);
}

/**
 * Says whether anything had changed. Unless the mirror is `trusted`, a power cut may have dropped or emptied its
 * files, and that must not reach the workspace.
 */
function sync(mirror: Mirror, folder: FolderPair, tops: FolderPair, trusted: boolean): boolean {
  const reversed = (pair: FolderPair): FolderPair => ({ from: pair.to, to: pair.from });
  const pull = { ...intoWorktree(folder, tops), share: true };
  const push: Copying = {
    ...reversed(folder),
    share: true,
    retarget: (target, link) => retargetBy([folder, tops].map(reversed), target, link),
  };
  const [shared, own] = [stampsUnder(folder.from, 'skip'), stampsUnder(folder.to, 'fail')];
  const agreed = new Map(mirror.agreed.map(([path, ...stamps]) => [path, stamps]));
  const moves: [path: string, Copying][] = [];
  for (const path of [...new Set([...shared.keys(), ...own.keys()])].sort()) {
    const [sharedWas, ownWas] = agreed.get(path) ?? [];
    const [pulled, pushed] = [shared.get(path) !== sharedWas, own.get(path) !== ownWas];
    if (!pulled && !pushed) continue;
    const [theirs, ours] = [lstatAt(folder.from, path), lstatAt(folder.to, path)];
    const lost = !trusted && theirs && (!ours || (ours.isFile() && ours.size === 0));
    // Where both changed, the later write stands, as it would in one folder.
    const later = ours && (!theirs || ours.mtimeMs > theirs.mtimeMs);
    moves.push([path, pushed && !lost && (!pulled || later) ? push : pull]);
  }

  const there = ([path, side]: (typeof moves)[number]): boolean => (side === push ? own : shared).has(path);
  for (const [path, { to }] of moves.filter((move) => !there(move)).reverse()) remove(to, path);
  for (const [path, side] of moves.filter(there)) {
    if (shared.get(path) === own.get(path) && shared.get(path)?.startsWith('file')) continue;
    const top = side === push ? tops.to : tops.from;
    // The other side may have deleted a folder above it, or put a link there.
    for (const above of foldersAbove(path))
      if (!lstatAt(side.to, above)?.isDirectory()) copyEntry(side, above, [top]);
    copyEntry(side, path, [top]);
  }
  for (const [path] of moves) {
    shared.set(path, stampOf(folder.from, path));
    own.set(path, stampOf(folder.to, path));
  }
  const before = mirror.agreed.length;
  mirror.agreed = [...shared].flatMap(([path, stamp]): Mirror['agreed'] => {
    const ours = own.get(path);
    return stamp && ours ? [[path, stamp, ours]] : [];
  });
  return moves.length > 0 || mirror.agreed.length !== before;
}

/** A folder stays while the other side has added something to it. */
function remove(root: string, path: string): void {
  try {
    const stats = lstatInside(root, path);
    if (stats) (stats.isDirectory() ? rmdirSync : rmSync)(absolutePath(root, path));
  } catch (error) {
    if (errorCode(error) !== 'ENOTEMPTY') throw error;
  }
}

function stampsUnder(root: string, unreadable: 'skip' | 'fail'): Map<string, string | undefined> {
  const stamps = [...entriesUnder(root, unreadable).keys()].map(
    (path) => [path, stampOf(root, path)] as const,
  );
  return new Map(stamps.filter(([, stamp]) => stamp));
}

/** Changes whenever the entry does. Sockets and pipes have none. */
function stampOf(root: string, path: string): string | undefined {
  const stats = lstatAt(root, path);
  if (stats?.isFile()) return `file ${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.mode}`;
  if (stats?.isSymbolicLink()) return `link ${readLink(root, path)}`;
  return stats?.isDirectory() ? 'folder' : undefined;
}

export function isMirror(folder: string): boolean {
  return lstatAt(folder, MARK) !== undefined;
}
