// The ignored paths, such as node_modules and .env, that a fresh worktree is given.

import { cpSync, existsSync, lstatSync, mkdirSync, realpathSync, statSync, symlinkSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { listSome } from '../../../compiler/reporting/wording';
import { removeFolder } from '../../system/remove-folder';
import { brokenFolder, lstatInside } from '../plumbing/file-lookup';
import { foldersAbove } from '../plumbing/paths';
import { gitFailure } from '../plumbing/run-git';
import { findRepository } from '../repository/repository';
import { copyEntry, entriesUnder, type FolderPair, linkTarget, wayDown } from './copy-entries';
import { hasCounterpart, intoWorktree, isMirror, makeMirrors } from './mirrors';
import { environmentsOnPath, namesCode, retargetVirtualEnv } from './python-installs';

interface Brought extends FolderPair {
  path: string;
  key: 'link' | 'copy';
  /** Null for a file. */
  entries: ReturnType<typeof entriesUnder> | null;
}

/** The files in which Python's installers name the folder of an editable install. */
const EDITABLE = /(^|\/)(site|dist)-packages\/([^/]+\.(pth|egg-link)|__editable__[^/]*\.py)$/;
/** A local package of which pnpm keeps a copy. */
const INJECTED = /(^|\/)\.pnpm\/[^/]*file\+[^/]+(?<!\.tgz|\.gz)$/;

/**
 * A path that the workspace lacks is passed over, since set-up or a stage may be what makes it.
 * Gives a warning for each path through which the worktree still uses the workspace's code.
 */
export function copyIgnored(
  workspace: string,
  worktree: string,
  { link, copy }: { link: string[]; copy: string[] },
): string[] {
  const paths = [...new Set([...copy, ...link])].filter((path) => existsSync(join(workspace, path)));
  if (paths.length === 0) return [];
  try {
    const real = realpathSync.native(workspace);
    const top = findRepository(real)?.top ?? real;
    const tops = { from: top, to: resolve(worktree, relative(real, top)) };
    const brought = paths
      .filter((path) => !link.some((outer) => path.startsWith(`${outer}/`)) && !isBlocked(worktree, path))
      .map((path): Brought => {
        const from = realpathSync.native(join(workspace, path));
        const entries = statSync(from).isDirectory() ? entriesUnder(from, 'skip') : null;
        return { path, key: link.includes(path) ? 'link' : 'copy', from, to: join(worktree, path), entries };
      });
    bringAll(real, tops, brought);
    return brought.flatMap((each) => warningFor(each, tops, brought));
  } catch (error) {
    throw gitFailure(`Cannot bring ${listSome(paths)} into the worktree ${worktree}`, error, worktree);
  }
}

/** Through a link, the path would be the workspace's own. */
function isBlocked(worktree: string, path: string): boolean {
  const above = brokenFolder(worktree, path);
  return above !== undefined && lstatSync(join(worktree, above), { throwIfNoEntry: false }) !== undefined;
}

function bringAll(workspace: string, tops: FolderPair, brought: Brought[]): void {
  // Each is there before any link is moved, since a link in one may lead to another.
  for (const { to } of brought) {
    removeFolder(to);
    mkdirSync(to, { recursive: true });
  }
  const linked = brought.filter(({ key }) => key === 'link');
  const mirrored = foldersToMirror(linked, tops);
  for (const each of brought.filter((one) => !mirrored.includes(one))) {
    const { key, from, to, entries } = each;
    if (key === 'link' || !entries) removeFolder(to);
    if (key === 'link') symlinkSync(from, to, entries ? 'junction' : 'file');
    else if (!entries) cpSync(from, to, { preserveTimestamps: true });
    else {
      const copying = intoWorktree(each, tops);
      for (const path of entriesUnder(from, 'fail').keys()) copyEntry(copying, path, [tops.from]);
      retargetVirtualEnv(to, tops);
    }
  }
  makeMirrors(
    workspace,
    tops,
    mirrored.map(({ to }) => relative(tops.to, to)),
  );
}

function foldersToMirror(linked: Brought[], tops: FolderPair): Brought[] {
  const leadsToCode = (each: Brought): boolean =>
    targetsInWorkspace(each, tops).some((target) => !isIn(linked, target) && hasCounterpart(tops, target));
  if (!linked.some(leadsToCode)) return [];
  // Then so may a link from one folder to another, or Node's search in the folders above a package.
  return linked.filter(
    (each) =>
      each.entries && (basename(each.path) === 'node_modules' || targetsInWorkspace(each, tops).length > 0),
  );
}

/** Where those links lead that leave the folder for another place in the workspace. */
function targetsInWorkspace(folder: Brought, tops: FolderPair): string[] {
  return [...(folder.entries ?? [])]
    .filter(([, entry]) => entry.isSymbolicLink())
    .map(([path]) => linkTarget(folder.from, path, [folder.from, tops.from]))
    .filter((target) => !isIn([folder], target) && wayDown(tops.from, target) !== undefined);
}

function isIn(folders: FolderPair[], path: string): boolean {
  return folders.some(({ from }) => wayDown(from, path) !== undefined);
}

function warningFor(folder: Brought, tops: FolderPair, all: Brought[]): string[] {
  const { key, path, from, entries } = folder;
  const lacking = targetsInWorkspace(folder, tops)
    .filter((target) => !hasCounterpart(tops, target))
    .map((target) => relative(tops.from, target));
  // An activated environment is found by its own path, and not in the worktree.
  const isActivated = environmentsOnPath(process.env).includes(from);
  const used = key === 'copy' && !isActivated ? folder.to : from;
  const own = [tops.to, ...all.map((each) => each.from)];
  const installs = [...(entries ?? [])]
    .filter(([name, entry]) =>
      entry.isFile()
        ? EDITABLE.test(name) && namesCode(join(used, name), tops.from, own)
        : INJECTED.test(name),
    )
    .map(([name]) => basename(name));
  const warning = (cause: string, fix: string): string =>
    `${path} (${key === 'copy' ? 'copied' : '"isolation.link"'}) ${cause}, so checks in a worktree may test the workspace's code and not their own. ${fix}`;
  return [
    installs.length > 0 &&
      warning(
        `holds an install of the workspace's own code (${listSome(installs)})`,
        isActivated
          ? 'Deactivate it, and have the commands name its programs by their paths.'
          : 'Leave it out there, and install with "isolation.setup".',
      ),
    lacking.length > 0 &&
      warning(
        `has links to ${listSome([...new Set(lacking)])}, which a worktree lacks`,
        'Add that to "isolation.copy", or to "isolation.link" if it is meant to be shared.',
      ),
  ].filter((text) => text !== false);
}

/** The linked paths that work has replaced with its own, as `npm ci` does, and that are shared no longer. */
export function replacedLinks(workspace: string, worktree: string, link: string[]): string[] {
  return link.filter((path) => {
    const found = existsSync(join(workspace, path)) && lstatInside(worktree, path);
    const mirrored = [...foldersAbove(path), path].some((each) => isMirror(join(worktree, each)));
    return found && !found.isSymbolicLink() && !mirrored;
  });
}
