// Writes a run, with its logs, artifacts and checkpoints, to one file.

import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { State } from '../core/state';
import { problem } from '../errors';
import { includedBy } from '../git/coverage/chosen-files';
import { newlyIgnored, withoutPaths } from '../git/coverage/leave-out';
import { ObjectStore } from '../git/plumbing/object-store';
import { existingObjects, writePack } from '../git/plumbing/packs';
import { identifyingCommits } from '../git/repository/same-repository';
import { whileLocked, withRecorder } from '../owner/run-lock';
import { findWorkspace } from '../owner/workspace-lock';
import { Fold } from '../reading/fold';
import { checkStillThere } from '../reading/runs';
import type { Manifest } from '../store/bundle/format';
import { BundleWriter } from '../store/bundle/writer';
import { storeOfRun } from '../store/layout';
import type { LeftOut } from '../store/left-out';
import { holding, type Lock, lockFilesShared } from '../store/lock';
import { idsNamedBy } from '../store/referenced-objects';
import { isInside, portable, resolveLocation, workingFolder } from '../store/run-location';
import { inheritEffects } from './inherited-effects';
import { clearLeftovers } from './leftovers';

export interface Exported {
  id: string;
  file: string;
  bytes: number;
  /** The ignored files that its checkpoints lack. */
  leftOut: string[];
}

export function exportRun(dir: string, destination: string): Promise<Exported> {
  const file = resolve(destination);
  return whileLocked(dir, async () => {
    checkStillThere(dir);
    await addInheritedEffects(dir);
    const fold = new Fold(dir);
    const { state, reader } = fold;
    await clearLeftovers(state);
    const write = async (checkpoints?: Portable): Promise<Exported> => {
      const fill = async (bundle: BundleWriter): Promise<void> => {
        bundle.addRun(dir, reader.cursor.offset);
        if (!checkpoints) return;
        await writePack(checkpoints.objects, checkpoints.trees, async (pack) => {
          for await (const bytes of pack) bundle.bytes(bytes);
        });
      };
      await BundleWriter.write(file, await describe(state), fill, checkpoints?.leftOut);
      return { id: state.id, file, bytes: statSync(file).size, leftOut: checkpoints?.leftOut?.paths ?? [] };
    };
    if (!state.coverage) return write();
    const lock = await lockFilesShared(storeOfRun(dir));
    return holding(lock, async () => write(await portableCheckpoints(fold, lock)));
  });
}

/** Where the bundle is loaded, nothing else can tell what the run's family has done. */
function addInheritedEffects(dir: string): Promise<void> {
  return withRecorder(dir, undefined, async (recorder) => {
    const { length } = recorder.state;
    inheritEffects(recorder);
    if (recorder.state.length > length) recorder.flush();
  });
}

async function describe({ id, dir, location }: State): Promise<Manifest> {
  // A run with a worktree of its own is loaded in the workspace that the worktree stands for.
  const { workspace, pipeline } = resolveLocation(dir, location);
  const { repository } = findWorkspace(workspace);
  const top = repository?.top ?? (isInside(dirname(pipeline), workspace) ? dirname(pipeline) : workspace);
  return { run: id, commits: await identifyingCommits(repository), workspace: portable(top, workspace) };
}

/** The trees without which a run cannot go on, or go back. */
export function treesOf({ checkpoints, progress }: State): string[] {
  return [...checkpoints, progress.workspace, progress.restore].flatMap((holder) => holder?.tree ?? []);
}

interface Portable {
  objects: ObjectStore;
  trees: string[];
  leftOut: LeftOut | undefined;
}

/** The run's checkpoints without the files that have been ignored since it started. */
async function portableCheckpoints({ state, leftOut: before }: Fold, lock: Lock): Promise<Portable> {
  const { dir, location, progress } = state;
  const store = storeOfRun(dir);
  const objects = await ObjectStore.open(store, store, [lock.fd]);
  const named = new Set(idsNamedBy(dir).map((id) => before?.trees[id] ?? id));
  const stored = new Set(await existingObjects(objects.git, 'tree', [...named]));
  const lost = treesOf(state).find((tree) => !stored.has(tree));
  if (lost)
    throw problem('store-failed', { cause: `The store has lost the files ${lost} of run ${state.id}.` });

  const trees = [...stored];
  const directories = new Set([
    progress.workspace,
    ...[...progress.running].map(({ directory }) => directory),
  ]);
  const current = [...directories].flatMap(({ tree }) => tree ?? []);
  const working = workingFolder(dir, location);
  const folder = existsSync(working) ? working : resolveLocation(dir, location).workspace;
  const included = state.coverage && includedBy(state.coverage);
  const paths = (await newlyIgnored(objects, folder, trees, current)).filter((path) => !included?.(path));
  if (paths.length === 0) return { objects, trees, leftOut: before };
  const replaced = await withoutPaths(objects, trees, paths);
  const replace = (tree: string): string => replaced[tree] ?? tree;
  const earlier = Object.entries(before?.trees ?? {}).map(([tree, standIn]) => [tree, replace(standIn)]);
  const leftOut = {
    paths: [...new Set([...(before?.paths ?? []), ...paths])].sort(),
    trees: { ...replaced, ...Object.fromEntries(earlier) },
  };
  return { objects, trees: [...new Set(trees.map(replace))], leftOut };
}
