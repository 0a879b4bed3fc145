// A run's paths, stored so that they still hold after its repository is moved.
import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Location } from '../core/event-fields';
import type { Store } from './find-store';
import { storeOfRun } from './layout';

export function describeLocation(
  store: Store,
  workspace: string,
  pipeline: string,
  sources: string[],
): Location {
  const moves = store.home !== null && isInside(store.home, workspace);
  return {
    workspace: moves ? portable(store.dir, workspace) : workspace,
    pipeline: portable(workspace, pipeline),
    sources: sources.map((source) => portable(workspace, source)),
  };
}

export function resolveLocation(runDir: string, location: Location): { workspace: string; pipeline: string } {
  const workspace = resolve(storeOfRun(runDir), location.workspace);
  return { workspace, pipeline: resolve(workspace, location.pipeline) };
}

/** Where the run's stages work: its own worktree if it has one. */
export function workingFolder(runDir: string, location: Location): string {
  const { worktree } = location;
  return worktree ? resolve(worktree.path, worktree.root) : resolveLocation(runDir, location).workspace;
}

/** The same, or the workspace once that worktree is gone. */
export function existingWorkingFolder(runDir: string, location: Location): string {
  const working = workingFolder(runDir, location);
  return existsSync(working) ? working : resolveLocation(runDir, location).workspace;
}

/** A relative path with forward slashes, on any system. */
export function portable(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, '/');
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
