// Folders of Pawl's own to work in: git worktrees, or plain folders where there is no repository.

import { randomBytes } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, posix, relative, sep } from 'node:path';
import { syncFileSystem, syncFolder, writeNamedFile } from '../../system/files';
import { removeFolder } from '../../system/remove-folder';
import { syncPaths } from '../plumbing/file-lookup';
import { isWithin } from '../plumbing/paths';
import { askGit, type Git, gitFailure, gitLine, runGit } from '../plumbing/run-git';
import { unlockBranch, usersGit } from '../repository/branches';
import { type Repository, readHead } from '../repository/repository';
import { areSameRules, type CheckoutRules, checkoutSettings } from './checkout-rules';
import { folderStamp } from './nested-repositories';
import { checkOutSubmodules, reconnectSubmodules } from './submodules';
import { type Stamp, stampCheckout } from './untouched';

export interface Worktree {
  path: string;
  /** The folder of the run that it is for. */
  owner: string;
  /** The user's repository. */
  repository: Repository | undefined;
}

export interface Checkout {
  /** Null for a detached head. A branch that exists is checked out where it stands, and never moved. */
  branch: string | null;
  /** Where a new branch or a detached head starts. The user's head stands in for null or a lost commit. */
  commit: string | null;
  /** The workspace's path in the work tree, and the submodules there that the run's checkpoints leave out. */
  covered: { root: string; nested: string[] };
  /** Locks for git to hold, in case it outlives its caller. */
  lockFds: number[];
  /** Given for one whose files may be used again. `from` is a folder with the untouched files of an earlier one, which stays where it is if git would now write them otherwise. */
  reuse?: { from: (CheckedOut & { path: string }) | undefined };
}

/** What git wrote in a worktree, before anyone else did. */
export interface CheckedOut {
  stamp: Stamp;
  index: Buffer;
  rules: CheckoutRules;
}

/** What Pawl knows of a worktree. It is kept beside the folder, out of the work's reach. */
interface Note {
  owner: string;
  ready: boolean;
  /** Whether it has also been given its files and its set-up. */
  prepared?: boolean;
  /** The commit that it began at, where the workspace is not its top. */
  start?: string;
  /** The stamps of the repositories that it was given, and of what set-up wrote outside the workspace's folder. */
  repositories?: Record<string, string>;
  outside?: Record<string, string>;
  /** The stamps of the unignored files that it had before any work, and those that work has written since. */
  unignored?: Record<string, string>;
  unmerged?: string[];
  /** The isolated stage that it is for, and its files after set-up. */
  stage?: string;
  origin?: string | null;
}

const NO_HOOKS = { 'core.hooksPath': '/dev/null' };

/** With a process for each core, and an index in one piece, which the next worktree can be given. */
const CHECKING_OUT = { ...NO_HOOKS, 'checkout.workers': '0', 'core.splitIndex': 'false' };

export function worktreesFolder(): string {
  const state = process.env.XDG_STATE_HOME;
  return join(state && isAbsolute(state) ? state : join(homedir(), '.local', 'state'), 'pawl', 'worktrees');
}

/** A path that no other worktree has. `name` must suit a file and a git ref. */
export function newWorktreePath(name: string): string {
  mkdirSync(worktreesFolder(), { recursive: true, mode: 0o700 });
  return join(realpathSync.native(worktreesFolder()), `${name}-${randomBytes(5).toString('hex')}`);
}

/** The folder of the run in whose worktree this real path lies. */
export function ownerOfFolder(folder: string): string | undefined {
  if (!existsSync(worktreesFolder())) return undefined;
  const home = realpathSync.native(worktreesFolder());
  const [name] = relative(home, folder).split(sep);
  return name && name !== '..' ? readNote(join(home, name))?.owner : undefined;
}

/** The branch that stands in the way of making this one: itself, or one that its name would nest with. */
export async function branchInTheWay({ top }: Repository, branch: string): Promise<string | undefined> {
  const family = `refs/heads/${branch.split('/')[0]}`;
  const names = await gitLine({ cwd: top }, ['for-each-ref', '--format=%(refname:lstrip=2)', family]);
  const nests = (outer: string, inner: string): boolean => `${inner}/`.startsWith(`${outer}/`);
  return names.split('\n').find((name) => nests(name, branch) || nests(branch, name));
}

/**
 * One that was half built is `missing`. A `foreign` one must be left alone: it belongs to the run in
 * another copy of the store, or the repository no longer knows it.
 */
export function inspectWorktree(worktree: Worktree): 'ready' | 'missing' | 'foreign' {
  const { path, repository } = worktree;
  if (!isOwn(worktree)) return 'foreign';
  if (!existsSync(path) || !readNote(path)?.ready) return 'missing';
  const linked =
    !repository || [join(registration(repository, path), 'HEAD'), join(path, '.git')].every(existsSync);
  return linked ? 'ready' : 'foreign';
}

/** Builds a worktree from nothing, which also recovers from a kill half way. */
export async function createWorktree(
  worktree: Worktree,
  checkout: Checkout,
): Promise<CheckedOut | undefined> {
  const { path, owner, repository } = worktree;
  try {
    removeWorktree(worktree);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeNote(path, { owner, ready: false });
    const checkedOut = repository && (await addToRepository(repository, path, checkout));
    if (repository) await syncGitFiles(repository, path);
    else mkdirSync(path);
    const { root, nested } = checkout.covered;
    // Where checkpoints have the files of a submodule's folder, they are what the worktree gets.
    const wanted = (each: string): boolean =>
      (root !== '' && !isWithin(each, root)) || nested.includes(posix.relative(`/${root}`, `/${each}`));
    const git = { cwd: path, lockFds: checkout.lockFds, settings: NO_HOOKS };
    const submodules = repository && (await checkOutSubmodules(repository.top, git, wanted));
    const repositories: Record<string, string> = {};
    for (const each of submodules ?? []) repositories[each] = await folderStamp(path, each);
    const start = repository && root !== '' ? await readHead({ ...repository, top: path }) : null;
    // After a power cut, checkpoints bring back the workspace's files, but not these others.
    if (repository && (root !== '' || submodules?.length))
      for (const each of [path, repository.commonDir]) syncFileSystem(each);
    writeNote(path, { owner, ready: true, repositories, start: start ?? undefined });
    return checkedOut;
  } catch (error) {
    throw gitFailure(`Cannot make the worktree ${path}`, error);
  }
}

/** Ties a ready worktree to its run and its repository again, if those have moved. */
export function reconnectWorktree({ path, owner, repository }: Worktree): void {
  const link = repository && `gitdir: ${registration(repository, path).replaceAll(sep, '/')}\n`;
  // `git worktree repair` would also redirect the user's own worktrees.
  const old = link && readFileSync(join(path, '.git'), 'utf8');
  const note = readNote(path);
  if (repository && link && old && old !== link) {
    const oldCommonDir = dirname(dirname(old.slice('gitdir: '.length)));
    reconnectSubmodules(path, Object.keys(note?.repositories ?? {}), oldCommonDir, repository.commonDir);
    replaceFile(join(path, '.git'), link);
  }
  if (note?.owner !== owner) writeNote(path, { ...note, owner, ready: true });
}

export function isPrepared({ path }: Pick<Worktree, 'path'>): boolean {
  return readNote(path)?.prepared === true;
}

export function markPrepared(
  { path, owner }: Pick<Worktree, 'path' | 'owner'>,
  more: Partial<Note> = {},
): void {
  updateNote(path, { ...more, owner, ready: true, prepared: true });
}

/** Whether an isolated stage's worktree is there, is this run's to remove, and got far enough for anyone to work in. */
export function mayHoldWork(worktree: Worktree): boolean {
  return isOwn(worktree) && isPrepared(worktree) && existsSync(worktree.path);
}

/** Removes a worktree, but not its branch, and not a folder that is another run's. */
export function removeWorktree(worktree: Worktree): void {
  const { path, owner } = worktree;
  const own = isOwn(worktree);
  // First, so that what a kill leaves of it is never taken for a whole one.
  if (own && existsSync(path)) writeNote(path, { owner, ready: false });
  forgetWorktree(worktree);
  if (!own) return;
  for (const folder of [path, searchFolder(path)]) removeFolder(folder);
  for (const file of [mirrorsFile(path), noteFile(path)])
    for (const each of [`${file}.new`, file]) rmSync(each, { force: true });
  // Or a power cut could bring it back once its run has forgotten it.
  if (existsSync(dirname(path))) syncFolder(dirname(path));
}

/** Moves a worktree's folder to a path that is as a half-built one's. Says whether the folder was there to move. */
export function moveFiles({ path, owner }: Worktree, to: string): boolean {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return false;
  for (const each of [path, to]) writeNote(each, { owner, ready: false });
  renameSync(path, to);
  return true;
}

/** Takes a worktree off the repository's list. Git's own commands refuse an entry that a kill left half written. */
export function forgetWorktree({ path, repository }: Worktree): void {
  if (!repository || !/-[0-9a-f]{10}$/.test(path)) return;
  // Git passes over an entry that lacks this file.
  rmSync(join(registration(repository, path), 'gitdir'), { force: true });
  removeFolder(registration(repository, path));
}

export function isOwn({ path, owner }: Worktree): boolean {
  const note = readNote(path);
  if (!note) return !existsSync(path);
  // A run that is no longer where the note says has moved with its repository.
  return note.owner === owner || (basename(note.owner) === basename(owner) && !existsSync(note.owner));
}

/** Git names the entry after the folder, whose random part keeps it from adding a number. */
function registration({ commonDir }: Repository, path: string): string {
  return join(commonDir, 'worktrees', basename(path));
}

async function addToRepository(
  repository: Repository,
  path: string,
  checkout: Checkout,
): Promise<CheckedOut | undefined> {
  const { branch, commit, lockFds, reuse } = checkout;
  const git: Git = { cwd: repository.top, lockFds, settings: NO_HOOKS };
  const find = (name: string | null): Promise<string | undefined> | undefined =>
    name === null ? undefined : askGit(git, ['rev-parse', '--quiet', '--verify', `${name}^{commit}`]);
  const ref = `refs/heads/${branch}`;
  if (branch) unlockBranch(repository, branch);
  const standing = await find(branch && ref);
  const start = standing ?? (await find(commit)) ?? (await readHead(repository));
  if (branch && start && !standing)
    await runGit(usersGit({ repository, lockFds }), ['update-ref', ref, start, '']);

  const at = start ?? (await emptyCommit(git));
  const head = branch && start ? [path, branch] : ['--detach', path, at];
  const [settings] = await Promise.all([
    reuse && checkoutSettings(repository).catch(() => undefined),
    runGit(git, ['worktree', 'add', '--quiet', '--no-checkout', ...head]),
  ]);
  const rules = settings === undefined ? undefined : { settings, commit: at };
  const fits = rules && reuse?.from && (await areSameRules(repository, reuse.from.rules, rules));
  const spare = fits ? reuse.from : undefined;
  if (spare) {
    renameSync(join(path, '.git'), join(spare.path, '.git'));
    renameSync(spare.path, path);
    // With it, git writes only the files that are missing, or that differ in this commit.
    writeFileSync(join(registration(repository, path), 'index'), spare.index);
  }
  const inside = { ...git, cwd: path, settings: CHECKING_OUT };
  if (branch && !start) await runGit(inside, ['symbolic-ref', 'HEAD', ref]);
  else await runGit(inside, ['reset', '--quiet', '--hard', '--no-recurse-submodules']);
  if (!rules) return undefined;
  const index = readFileSync(join(registration(repository, path), 'index'));
  return { stamp: stampCheckout(path, spare?.stamp), index, rules };
}

/** Git syncs none of these, and one that a power cut has emptied fails git commands in every work tree. */
async function syncGitFiles(repository: Repository, path: string): Promise<void> {
  const entry = `worktrees/${basename(path)}`;
  const names = readdirSync(registration(repository, path), { recursive: true, encoding: 'utf8' });
  await Promise.all([
    syncPaths(path, ['.git']),
    syncPaths(
      repository.commonDir,
      names.map((name) => `${entry}/${name.replaceAll(sep, '/')}`),
    ),
  ]);
}

/** Before git 2.42 a worktree can only start from a commit. No ref keeps this one. */
async function emptyCommit(git: Git): Promise<string> {
  const author = {
    ...git,
    settings: { ...git.settings, 'user.name': 'Pawl', 'user.email': 'pawl@localhost' },
  };
  return gitLine(author, ['commit-tree', '--no-gpg-sign', '-m', 'Empty', await gitLine(git, ['mktree'])]);
}

/** Where the search for repositories in a worktree keeps its files. */
export function searchFolder(path: string): string {
  return `${path}.search`;
}

export function mirrorsFile(path: string): string {
  return `${path}.mirrors`;
}

function noteFile(path: string): string {
  return `${path}.json`;
}

export function readNote(path: string): Note | undefined {
  try {
    return JSON.parse(readFileSync(noteFile(path), 'utf8'));
  } catch {
    return undefined;
  }
}

export function updateNote(path: string, change: Partial<Note>): void {
  const note = readNote(path);
  if (note) writeNote(path, { ...note, ...change });
}

/** For a plain folder that other work has used, and that has been cleared. */
export function resetNote(path: string, owner: string): void {
  writeNote(path, { owner, ready: true });
}

function writeNote(path: string, note: Note): void {
  replaceFile(noteFile(path), JSON.stringify(note));
}

function replaceFile(file: string, text: string): void {
  writeNamedFile(`${file}.new`, text, { flush: true });
  renameSync(`${file}.new`, file);
  syncFolder(dirname(file));
}
