// Removes a run from a remote, with its decisions and what its workers left.

import { join } from 'node:path';
import { PawlError, problem } from '../../errors';
import type { Remote } from '../../git/remote/remote';
import type { Store } from '../../store/find-store';
import { runsFolder } from '../../store/layout';
import {
  claimsRef,
  decisionRefs,
  isRunningElsewhere,
  RUN_REFS,
  runRef,
  workRefs,
} from '../../store/shared/format';
import { type PushedRun, readPush } from '../../store/shared/reader';
import { type Collection, collectGarbage } from '../gc/gc';
import { readStoredRuns } from '../gc/retention';
import { checkId } from '../starting/new-run';
import { fetchRuns, withRemote } from './connect';

interface Removing {
  remove: string;
  /** By default, the one through which this store's copy is shared. */
  remote?: string;
  folder: string;
  takeOver?: boolean;
  dryRun?: boolean;
}

/** And from the store, if it is there too. */
export async function removeSharedRun(store: Store, options: Removing): Promise<Collection> {
  const { remove: id, dryRun } = options;
  checkId(id);
  const dir = join(runsFolder(store.dir), id);
  const stored = readStoredRuns(store);
  const own = stored.find((run) => run.id === id);
  const given = options.remote ?? own?.state?.remote;
  if (!given)
    throw problem('invalid-argument', { flaw: `Say which remote has run ${id}: --remote NAME-OR-URL.` });
  // Whatever would refuse it here does so before the remote is changed.
  if (own) await collectGarbage(store, { remove: id, dryRun: true });

  const note = await withRemote(store.dir, given, options.folder, async (remote) => {
    const all = await remote.list('refs/pawl/');
    const prefixes = [decisionRefs(id), workRefs(id)];
    const refs = new Map(
      [...all].filter(([ref]) => ref === runRef(id) || prefixes.some((each) => ref.startsWith(each))),
    );
    if (refs.size === 0 && !own) throw problem('unknown-run', { id, near: [] });
    if (refs.size === 0) return `${remote.name} did not have run ${id}.`;

    const runs = await readPushes(remote);
    const pushed = runs.get(id);
    if (pushed && own?.state && own.state.seed !== pushed.seed)
      throw problem('other-shared-run', { run: id, remote: remote.name });
    if (pushed && !options.takeOver && (own ? isRunningElsewhere(dir, pushed) : pushed.running))
      throw problem('running-elsewhere', { ...pushed, run: id });
    const marks = [
      ...[...runs].filter(([other]) => other !== id).map(([, run]) => run?.mark),
      ...stored.filter((run) => run !== own).map(({ state }) => state?.mark),
    ];
    // The family's claims outlast the run that made them. A run that cannot be read may be of that family.
    const claims = pushed && marks.every((mark) => mark && mark !== pushed.mark) && claimsRef(pushed.mark);
    if (claims && all.has(claims)) refs.set(claims, all.get(claims) ?? '');
    if (dryRun) return `It would go from ${remote.name}.`;
    const cause = `it has just been pushed to ${remote.name}`;
    if ((await remote.remove(refs)) === 'lost')
      throw problem('swap-lost', { run: id, remote: remote.name, cause });
    return `Removed it from ${remote.name}.`;
  });
  const local = own
    ? await collectGarbage(store, { remove: id, dryRun })
    : { removed: [id], kept: stored.map((run) => run.id), freedBytes: dryRun ? null : 0, notes: [] };
  return { ...local, notes: [...local.notes, note] };
}

/** A run that is damaged has no push to read, and must not keep itself or another from being removed. */
async function readPushes(remote: Remote): Promise<Map<string, PushedRun | undefined>> {
  const unlessDamaged = (error: unknown): undefined => {
    if (!(error instanceof PawlError) || !/damaged/.test(error.code)) throw error;
  };
  const runs = new Map<string, PushedRun | undefined>();
  for (const [ref, commit] of (await fetchRuns(remote, undefined).catch(unlessDamaged)) ?? []) {
    const id = ref.slice(RUN_REFS.length);
    if (ref.startsWith(RUN_REFS)) runs.set(id, await readPush(remote, id, commit).catch(unlessDamaged));
  }
  return runs;
}
