// Finding runs when a remote may have been named.

import { basename } from 'node:path';
import { isNewer, type PawlError } from '../../errors';
import { type DamagedRun, listRuns, unlessRefused } from '../../reading/runs';
import type { Store } from '../../store/find-store';
import { lockFile } from '../../store/layout';
import { isLocked } from '../../store/lock';
import type { RunSummary } from '../../summary';
import type { Looking } from './views';

export interface Finding extends Omit<Looking, 'remote' | 'onUnreadable'> {
  remote: string | undefined;
  warn?: (message: string) => void;
}

/** The runs of the store and of the remote, newest first, and then those of the remote that cannot be read. */
export async function listWithRemote(
  store: Store,
  { remote, ...finding }: Finding,
): Promise<(RunSummary | DamagedRun)[]> {
  if (remote === undefined) return listRuns(store);
  const damaged: DamagedRun[] = [];
  const onUnreadable = (error: PawlError, dir: string): unknown =>
    damaged.push({ id: basename(dir), dir, status: 'damaged', reason: error.message, newer: isNewer(error) });
  const { storeWithViews } = await import('./views');
  return [...listRuns(await storeWithViews(store, { ...finding, remote, onUnreadable })), ...damaged];
}

async function withRemoteRuns(store: Store, finding: Finding & { remote: string }): Promise<Store> {
  const { id, warn } = finding;
  const onUnreadable = id === undefined && warn ? ({ message }: PawlError): void => warn(message) : undefined;
  return (await import('./views')).storeWithViews(store, { ...finding, onUnreadable });
}

/** What `find` finds among them all. With the remote out of reach, what it finds in the store alone is given with a warning. */
export async function findWithRemote<T>(
  store: Store,
  finding: Finding,
  find: (store: Store) => T,
): Promise<T> {
  if (finding.remote === undefined) return find(store);
  const local = unlessRefused(() => find(store));
  // A run that is live here can be read and cancelled at once, even while its remote hangs.
  if (typeof local === 'string' && isLocked(lockFile(local))) return local;
  try {
    return find(await withRemoteRuns(store, { ...finding, remote: finding.remote }));
  } catch (error) {
    const { isOutOfReach } = await import('../../git/remote/remote');
    if (local === undefined || !isOutOfReach(error)) throw error;
    finding.warn?.(`${error.message} Only what this clone has is known.`);
    return local;
  }
}
