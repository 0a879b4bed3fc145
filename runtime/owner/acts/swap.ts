// Runs something with other files in place of the work's. It is a restore each way, so a kill loses nothing.

import { restoreAct } from '../../core/decide/restores';
import type { Tree } from '../../core/event-fields';
import type { StageState } from '../../core/stage-state';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { msToNextSecond } from '../../system/timers';
import { type ActContext, runnerOf } from './act-context';
import { putFiles, restore } from './restore';

const NEVER = new AbortController().signal;

/**
 * The work's files are back when this returns, also where `body` was stopped.
 * If `body` ends with a snapshot, `snapshotIn` takes that from its result, so that the restore needs no other.
 */
export async function withFilesOf<T>(
  tree: string,
  node: StageState,
  context: ActContext,
  body: () => Promise<T>,
  snapshotIn?: (result: T) => Tree | undefined,
): Promise<T> {
  const { recorder, world } = context;
  const directory = runnerOf(world, node.directory);
  const own = node.directory.tree;
  if (!own || !directory.files || tree === own) return body();
  const paths = (await directory.files.changes(own, tree)).map(({ path }) => path);

  await nextSecond(directory.files, paths, context);
  const swapped = { type: 'files-swapped', stage: node.path, tree } as const;
  await putFiles(restoreAct(node, { cause: 'swap', tree }), { recorder, directory, expected: own }, swapped);
  const result = await body();
  await nextSecond(directory.files, paths, context);
  await restore(restoreAct(node, { cause: 'swap', tree: own }), {
    recorder,
    directory,
    expected: tree,
    snapshot: snapshotIn?.(result),
  });
  // Or a power cut could leave the other files, with nothing to say that they are not the work's.
  await directory.files.sync(paths);
  return result;
}

/** Waits until a tool that goes by whole seconds would see a new write to these files. */
export async function nextSecond(
  files: Checkpoints,
  paths: string[],
  { recorder, world }: ActContext,
): Promise<void> {
  const ms = msToNextSecond(
    paths.map((path) => files.stat(path).changedAt),
    recorder.now(),
  );
  if (ms > 0) await world.sleep(ms, NEVER);
}
