// Unpacks a bundle beside the runs, and checks all of it before any of it counts.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { State } from '../../core/state';
import { isNewer, messageOf, problem } from '../../errors';
import { ObjectStore } from '../../git/plumbing/object-store';
import { existingObjects, verifyPack } from '../../git/plumbing/packs';
import { GitError } from '../../git/plumbing/run-git';
import { Fold } from '../../reading/fold';
import { summarize } from '../../reading/summarize';
import { staysInside } from '../../store/bundle/format';
import type { BundleReader } from '../../store/bundle/reader';
import { treesOf } from '../../store/portable-checkpoints';
import { checkId } from '../starting/new-run';

export interface VerifiedBundle {
  fold: Fold;
  /** The bundle's checkpoints, kept apart from the store's until the load goes ahead. */
  checkpoints: ObjectStore | undefined;
}

/** Everything is made inside `draft`. */
export async function verifyBundle(bundle: BundleReader, draft: string): Promise<VerifiedBundle> {
  const dir = join(draft, 'run', bundle.manifest.run);
  const pack = join(draft, 'pack');
  mkdirSync(dir, { recursive: true });
  const hasPack = bundle.unpack(dir, pack);
  const fold = readJournal(bundle, dir, () => problem('newer-bundle', { file: bundle.file }));
  const { state } = fold;
  if (hasPack !== Boolean(state.coverage)) throw bundle.damage('its checkpoints do not fit its journal');
  if (!hasPack) return { fold, checkpoints: undefined };

  const checkpoints = await ObjectStore.open(draft, draft, []);
  await verifyPack(checkpoints, pack).catch((error: unknown) => {
    throw error instanceof GitError && !error.diskFull ? bundle.damage(error.message) : error;
  });
  await checkTrees(bundle, state, checkpoints);
  return { fold, checkpoints };
}

/** For a run from a remote, whose checkpoints were checked as they were fetched into `objects`. */
export async function verifyFetched(
  bundle: BundleReader,
  draft: string,
  objects: ObjectStore,
): Promise<Fold> {
  const dir = join(draft, 'run', bundle.manifest.run);
  mkdirSync(dir, { recursive: true });
  if (bundle.unpack(dir, join(draft, 'pack'))) throw bundle.damage('its files do not fit their sizes');
  const fold = readJournal(bundle, dir, (error) => error);
  await checkTrees(bundle, fold.state, objects);
  return fold;
}

async function checkTrees(bundle: BundleReader, state: State, { git }: ObjectStore): Promise<void> {
  const trees = treesOf(state);
  if ((await existingObjects(git, 'tree', trees)).length < trees.length)
    throw bundle.damage('it lacks the files of a checkpoint');
}

function readJournal(bundle: BundleReader, dir: string, asNewer: (error: unknown) => unknown): Fold {
  try {
    const fold = new Fold(dir);
    if (fold.reader.torn) throw new Error('its journal ends in half a record');
    checkNames(fold.state, bundle.manifest.run);
    summarize(fold.state, 'interrupted');
    return fold;
  } catch (error) {
    if (isNewer(error)) throw asNewer(error);
    throw bundle.damage(messageOf(error).replaceAll(join(dir, '/'), '').replace(/\.$/, ''));
  }
}

/** Checks each value of the journal that becomes a path or an argument to git. Stages' names never do. */
function checkNames(state: State, run: string): void {
  const { id, ancestors, coverage, location } = state;
  if (id !== run) throw new Error('its journal is of another run than its manifest');
  for (const ancestor of ancestors) checkId(ancestor);
  if (![location.pipeline, ...location.sources].every((path) => typeof path === 'string'))
    throw new Error("its pipeline's path is not valid");
  if (coverage && ![...coverage.tracked, ...coverage.nested].every(staysInside))
    throw new Error('it covers files outside its workspace');
  if (!treesOf(state).every((tree) => /^[0-9a-f]{40}$/.test(tree)))
    throw new Error("a checkpoint's id is not valid");
}
