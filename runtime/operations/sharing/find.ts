// Finding runs when a remote may have been named.

import { basename, resolve } from 'node:path';
import { isNewer, messageOf, PawlError } from '../../errors';
import { type DamagedRun, listRuns } from '../../reading/runs';
import type { Store } from '../../store/find-store';
import type { RunSummary } from '../../summary';
import type { Looking } from './views';

/** The remote that was given, or else PAWL_REMOTE. A relative path is taken from `folder`. */
export function namedRemote(given: string | undefined, folder: string): string | undefined {
  const remote = given ?? (process.env.PAWL_REMOTE || undefined);
  return remote !== undefined && /^\.\.?([/\\]|$)/.test(remote) ? resolve(folder, remote) : remote;
}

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

async function withRemoteRuns(store: Store, finding: Finding): Promise<Store> {
  const { remote, id, warn } = finding;
  if (remote === undefined) return store;
  const onUnreadable = id === undefined && warn ? ({ message }: PawlError): void => warn(message) : undefined;
  return (await import('./views')).storeWithViews(store, { ...finding, remote, onUnreadable });
}

/** What `find` finds among them all. With the remote out of reach, what it finds in the store alone is given with a warning. */
export async function findWithRemote<T>(
  store: Store,
  finding: Finding,
  find: (store: Store) => T,
): Promise<T> {
  try {
    return find(await withRemoteRuns(store, finding));
  } catch (error) {
    const { isOutOfReach } = await import('../../git/remote/remote');
    const local = isOutOfReach(error) ? unlessRefused(() => find(store)) : undefined;
    if (local === undefined) throw error;
    finding.warn?.(`${messageOf(error)} Only what this clone has is known.`);
    return local;
  }
}

function unlessRefused<T>(find: () => T): T | undefined {
  try {
    return find();
  } catch (error) {
    if (error instanceof PawlError) return undefined;
    throw error;
  }
}
