// What has been done in a worktree that checkpoints do not cover, and so would go with it.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Coverage } from '../../core/event-fields';
import { isWithin, splitFields } from '../plumbing/paths';
import { runGit } from '../plumbing/run-git';
import { fileStamp, findRepositories, folderStamp, isUpdatedSubmodule } from './nested-repositories';
import { readNote, searchFolder, updateNote } from './worktrees';

/** A worktree, as its run sees it. */
export interface WorktreeView {
  path: string;
  /** The workspace's path inside it, and the user's workspace. */
  root: string;
  workspace: string;
  coverage: Coverage;
  /** The paths of `isolation.link` and `isolation.copy`, which are never kept. */
  brought: string[];
}

/** All paths start at the top of the worktree. */
export function fromTop({ root }: WorktreeView, path: string): string {
  return posix.join(root, path);
}

export function isBrought(view: WorktreeView, path: string): boolean {
  return view.brought.some((each) => isWithin(path, fromTop(view, each)));
}

/** The repositories that the worktree was given or that checkpoints leave out, with their stamps at its start. */
function knownRepositories(view: WorktreeView): Map<string, string> {
  const empty = view.coverage.nested.map((path) => [fromTop(view, path), ''] as const);
  return new Map([...empty, ...Object.entries(readNote(view.path)?.repositories ?? {})]);
}

/** Those of the known repositories in which something has been edited or committed. */
export async function changedRepositories(view: WorktreeView): Promise<string[]> {
  const changed: string[] = [];
  for (const [path, stamp] of knownRepositories(view)) {
    // One that git cannot read may hold anything.
    if (!isBrought(view, path) && !(await isUnchanged(view, path, stamp).catch(() => false)))
      changed.push(path);
  }
  return changed;
}

async function isUnchanged(view: WorktreeView, path: string, stamp: string): Promise<boolean> {
  if ((await folderStamp(view.path, path)) === stamp) return true;
  // All that `git submodule update` does can be done again.
  const inWorkspace = join(view.workspace, posix.relative(`/${view.root}`, `/${path}`));
  return isUpdatedSubmodule(view.path, path, inWorkspace);
}

/** The repositories that have been made in it. Checkpoints have their files, but not their history. */
export async function newRepositories(view: WorktreeView): Promise<string[]> {
  const root = join(view.path, view.root);
  if (!existsSync(root)) return [];
  const known = [...knownRepositories(view).keys()];
  const found = await findRepositories(root, view.coverage.ignore, searchFolder(view.path));
  if (view.root !== '' && existsSync(join(root, '.git'))) found.unshift('');
  return found
    .map((path) => fromTop(view, path))
    .filter((path) => !known.some((each) => isWithin(path, each)));
}

/** The files that have changed outside the workspace's folder, where that is not the top. */
export async function changedOutside(view: WorktreeView): Promise<string[]> {
  if (view.root === '') return [];
  const { start = 'HEAD', outside = {} } = readNote(view.path) ?? {};
  const list = async (...args: string[]): Promise<string[]> =>
    splitFields(await runGit({ cwd: view.path }, [...args, '--', `:(exclude,literal)${view.root}`]));
  const [changed, added] = await Promise.all([
    list('diff', '-z', '--name-only', '--no-renames', '--ignore-submodules', start),
    list('ls-files', '-z', '--others', '--exclude-standard'),
  ]);
  return [...changed, ...added].filter((path) => outside[path] !== fileStamp(view.path, path));
}

/** Runs a set-up, and notes what it has done, which is nobody's work. What was there before still is. */
export async function notingSetUp<T>(view: WorktreeView, setUp: () => Promise<T>): Promise<T> {
  const find = async (): Promise<[string[], string[]]> => [
    [...(await changedRepositories(view)), ...(await newRepositories(view))],
    await changedOutside(view),
  ];
  const before = new Set((await find()).flat());
  const result = await setUp();
  const [made, written] = await find();
  const { repositories = {}, outside = {} } = readNote(view.path) ?? {};
  for (const path of made.filter((each) => !before.has(each)))
    repositories[path] = await folderStamp(view.path, path);
  for (const path of written.filter((each) => !before.has(each))) outside[path] = fileStamp(view.path, path);
  updateNote(view.path, { repositories, outside });
  return result;
}
