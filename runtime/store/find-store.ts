// Which store a folder or a pipeline uses.
import { existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { storeError } from '../errors';
import { findRepository, type Repository } from '../git/repository/repository';
import { ownerOfFolder } from '../git/worktrees/worktrees';
import { syncFolder } from '../system/files';
import { runsFolder, storeOfRun } from './layout';

export interface Store {
  dir: string;
  /** The folder that the store moves with. Null for one that PAWL_STORE names. */
  home: string | null;
  /** The ids of the runs that are to be read from their views, since a remote has more of them. */
  views?: ReadonlySet<string>;
}

/** The store that commands use from this folder. */
export function locateStore(folder: string): Store {
  const here = realPath(folder);
  return (
    named() ?? ofWorktree(here) ?? inRepository(repositoryAt(here)) ?? beside(nearestWithStore(here) ?? here)
  );
}

/** Where a pipeline's runs go. `repository` is its workspace's, for a caller that has found it already. */
export function storeOfPipeline(file: string, root: string, repository?: Repository): Store {
  const folder = realPath(dirname(resolve(file)));
  const workspace = resolve(folder, root);
  return (
    named() ??
    inRepository(repository ?? repositoryAt(workspace)) ??
    inRepository(workspace === folder ? undefined : repositoryAt(folder)) ??
    beside(folder)
  );
}

export function createStore({ dir }: Store): void {
  if (mkdirSync(runsFolder(dir), { recursive: true }) === undefined) return;
  // A store may end up inside a work tree, and must not be committed with it.
  if (!existsSync(join(dir, '.gitignore'))) writeFileSync(join(dir, '.gitignore'), '*\n');
  syncFolder(dir);
  syncFolder(dirname(dir));
}

export function repositoryAt(folder: string): Repository | undefined {
  try {
    return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? findRepository(folder) : undefined;
  } catch (error) {
    throw storeError(error, folder);
  }
}

/** The path with its links followed and its letters in the disk's own case, as far as it exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}

function named(): Store | undefined {
  const dir = process.env.PAWL_STORE;
  return dir ? { dir: realPath(dir), home: null } : undefined;
}

/** A worktree of Pawl's may be a plain folder, from which nothing else leads to the store. */
function ofWorktree(folder: string): Store | undefined {
  const run = ownerOfFolder(folder);
  return run && existsSync(run) ? { dir: storeOfRun(run), home: null } : undefined;
}

function inRepository(repository: Repository | undefined): Store | undefined {
  return repository && { dir: join(repository.commonDir, 'pawl'), home: dirname(repository.commonDir) };
}

function beside(folder: string): Store {
  return { dir: join(folder, '.pawl'), home: folder };
}

function nearestWithStore(folder: string): string | undefined {
  if (existsSync(runsFolder(beside(folder).dir))) return folder;
  return dirname(folder) === folder ? undefined : nearestWithStore(dirname(folder));
}
