// How a work tree differs from the commit that its branch left another at. The user's repository is only read.

import { mkdirSync, readlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { listFolder } from '../../system/list-folder';
import { foldersAbove, joinFields, splitFields } from '../plumbing/paths';
import { askGit, type Git, gitLine, runGit } from '../plumbing/run-git';
import { wayDown } from '../worktrees/copy-entries';
import type { Repository } from './repository';

const LINK = '120000';
const REPOSITORY = '160000';
const MOST_LINKS = 40;

/** Paths start at the top of the work tree. */
export interface BaseCommit {
  commit: string;
  top: string;
  /** The mode of each path in the commit. */
  modes: Map<string, string>;
  /** Those of them that the work tree has changed or deleted. */
  changed: Set<string>;
  /** The work tree's other files, less the ignored ones. */
  added: Set<string>;
  /** Holds the changed paths, as a checkout of the commit would. */
  folder: string;
}

export type MergeBase = { commit: string } | { lacks: 'commit' | 'history'; shallow: boolean };

export async function findMergeBase({ top }: Repository, rev: string): Promise<MergeBase> {
  const git = { cwd: top };
  const find = (name: string): Promise<string | undefined> =>
    askGit(git, ['rev-parse', '--quiet', '--verify', name]).catch(() => undefined);
  // Git would take these for an option, and for a commit to leave out.
  const object = /^([-^]|$)/.test(rev) ? undefined : await find(rev);
  const named = object && (await find(`${object}^{commit}`));
  const commit = named && (await find('HEAD')) && (await askGit(git, ['merge-base', named, 'HEAD']));
  if (commit) return { commit };
  const shallow = (await gitLine(git, ['rev-parse', '--is-shallow-repository'])) === 'true';
  return { lacks: named ? 'history' : 'commit', shallow };
}

/** It uses an index of its own in `scratch`, since the user's may say that a changed file is unchanged. */
export async function readBaseCommit(
  { top }: Repository,
  commit: string,
  scratch: string,
): Promise<BaseCommit> {
  const folder = join(scratch, 'base');
  mkdirSync(folder);
  const own: Git = {
    cwd: top,
    variables: { GIT_INDEX_FILE: join(scratch, 'base-index') },
    settings: {
      'core.splitIndex': 'false',
      'core.sparseCheckout': 'false',
      'core.ignoreStat': 'false',
      'core.hooksPath': '/dev/null',
    },
  };
  const list = async (git: Git, ...args: string[]): Promise<string[]> => splitFields(await runGit(git, args));
  await runGit(own, ['read-tree', commit]);
  await runGit(own, ['update-index', '-q', '--ignore-submodules', '--refresh']);
  const entries = await list(own, 'ls-files', '-z', '--stage');
  const modes = new Map(entries.map((line) => [line.slice(line.indexOf('\t') + 1), line.slice(0, 6)]));
  const differing = await list(own, 'diff-files', '-z', '--name-only', '--ignore-submodules');
  const changed = differing.filter((path) => modes.get(path) !== REPOSITORY);
  await runGit(own, ['checkout-index', `--prefix=${folder}/`, '-z', '--stdin'], joinFields(changed));
  const present = await list({ cwd: top }, 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  const added = new Set(present.filter((path) => !modes.has(path)));
  return { commit, top, modes, changed: new Set(changed), added, folder };
}

/** Whether the work tree's file, if it has one, is not the commit's. */
export function differsFromBase({ modes, changed }: BaseCommit, path: string): boolean {
  return changed.has(path) || !modes.has(path);
}

/** Where to read a file as the commit has it, through the commit's links. What git does not track is read in place. */
export function fileAtBase(base: BaseCommit, file: string, links = 0): string {
  const path = wayDown(base.top, file)?.replaceAll('\\', '/');
  if (path === undefined || links > MOST_LINKS) return file;
  const placeOf = (each: string): string =>
    join(base.changed.has(each) || base.added.has(each) ? base.folder : base.top, each);
  const link = [...foldersAbove(path), path].find((each) => base.modes.get(each) === LINK);
  if (link === undefined) return placeOf(path);
  const target = resolve(dirname(join(base.top, link)), readlinkSync(placeOf(link)));
  return fileAtBase(base, target + path.slice(link.length), links + 1);
}

/** A folder's entries, less those that the work tree has added and with those that it has deleted. */
export function folderAtBase(base: BaseCommit, folder: string): ReturnType<typeof listFolder> {
  const path = folder === base.top ? '' : wayDown(base.top, folder)?.replaceAll('\\', '/');
  if (path === undefined) return listFolder(folder);
  const isAdded = (name: string): boolean => base.added.has(path ? `${path}/${name}` : name);
  const [present, changed] = [listFolder(folder), listFolder(join(base.folder, path))];
  if (!present && !changed) return undefined;
  const entries = [...(present ?? []).filter(({ name }) => !isAdded(name)), ...(changed ?? [])];
  return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
}

/** The ignored files and folders of a work tree, none of them inside another. */
export async function ignoredPaths(top: string): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const paths = new Set(splitFields(await runGit({ cwd: top }, args)).map((path) => path.replace(/\/$/, '')));
  return [...paths].filter((path) => !foldersAbove(path).some((folder) => paths.has(folder)));
}
