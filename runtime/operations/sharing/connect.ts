// Opening a store's remote, and fetching runs from it.

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { storeError } from '../../errors';
import { ObjectStore } from '../../git/plumbing/object-store';
import type { Patience } from '../../git/remote/network-git';
import { type Refs, Remote } from '../../git/remote/remote';
import { createStore } from '../../store/find-store';
import { runsFolder, viewsFolder } from '../../store/layout';
import { holding, lockFilesShared } from '../../store/lock';
import { decisionRefs, RUN_REFS, runRef } from '../../store/shared/format';
import { readRemoteNote } from '../../store/shared/note';
import { namesIn } from '../../system/list-folder';

/** `folder` is in the repository whose remotes and settings count. Nothing that is fetched is freed meanwhile. */
export async function withRemote<T>(
  store: string,
  given: string,
  folder: string,
  use: (remote: Remote) => Promise<T>,
): Promise<T> {
  try {
    createStore({ dir: store, home: null });
    const lock = await lockFilesShared(store);
    return await holding(lock, async () => {
      const objects = await ObjectStore.open(store, store, [lock.fd]);
      return use(await Remote.open(given, nearestFolder(folder), objects));
    });
  } catch (error) {
    throw storeError(error, store);
  }
}

/** A run's workspace may be gone, or may not be in this clone yet. */
function nearestFolder(path: string): string {
  return existsSync(path) ? path : nearestFolder(dirname(path));
}

/** The refs of one run, or of all, with those of their decisions. */
export function fetchRuns(remote: Remote, id: string | undefined, patience: Patience = {}): Promise<Refs> {
  const store = dirname(remote.objects.gitDir);
  const have = [runsFolder(store), viewsFolder(store)].flatMap((folder) =>
    namesIn(folder).flatMap((name) => readRemoteNote(join(folder, name))?.push?.commit ?? []),
  );
  return remote.fetch(
    [id === undefined ? `${RUN_REFS}*` : runRef(id), `${decisionRefs(id)}*`],
    have,
    patience,
  );
}
