// Writes a run, with its logs, artifacts and checkpoints, to one file.

import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { State } from '../core/state';
import { problem } from '../errors';
import { ObjectStore } from '../git/object-store';
import { existingObjects, writePack } from '../git/packs';
import { identifyingCommits } from '../git/same-repository';
import { whileLocked, withRecorder } from '../owner/run-lock';
import { findWorkspace } from '../owner/workspace-lock';
import { Fold } from '../reading/fold';
import { checkStillThere } from '../reading/runs';
import type { Manifest } from '../store/bundle/format';
import { BundleWriter } from '../store/bundle/writer';
import { storeOfRun } from '../store/layout';
import { lockFilesShared } from '../store/lock';
import { idsNamedBy } from '../store/referenced-objects';
import { isInside, portable, resolveLocation } from '../store/run-location';
import { inheritEffects } from './inherited-effects';
import { clearLeftovers } from './leftovers';

export interface Exported {
  id: string;
  file: string;
  bytes: number;
}

export function exportRun(dir: string, destination: string): Promise<Exported> {
  const file = resolve(destination);
  return whileLocked(dir, async () => {
    checkStillThere(dir);
    await addInheritedEffects(dir);
    const { state, reader } = new Fold(dir);
    await clearLeftovers(state);
    await BundleWriter.write(file, await describe(state), async (bundle) => {
      bundle.addRun(dir, reader.cursor.offset);
      if (state.coverage) await addCheckpoints(bundle, state);
    });
    return { id: state.id, file, bytes: statSync(file).size };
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

async function addCheckpoints(bundle: BundleWriter, state: State): Promise<void> {
  const store = storeOfRun(state.dir);
  const lock = await lockFilesShared(store);
  try {
    const objects = await ObjectStore.open(store, store, [lock.fd]);
    const trees = new Set(await existingObjects(objects.git, 'tree', idsNamedBy(state.dir)));
    const lost = treesOf(state).find((tree) => !trees.has(tree));
    if (lost)
      throw problem('store-failed', { cause: `The store has lost the files ${lost} of run ${state.id}.` });
    await writePack(objects, [...trees], async (pack) => {
      for await (const bytes of pack) bundle.bytes(bytes);
    });
  } finally {
    lock.release();
  }
}
