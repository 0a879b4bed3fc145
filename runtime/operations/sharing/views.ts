// Reading a remote's runs from any clone. Nothing here touches the checkout, or a run of this store's own.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { same } from '../../core/plan-diff';
import { PawlError } from '../../errors';
import type { Patience } from '../../git/remote/network-git';
import type { Refs, Remote } from '../../git/remote/remote';
import { decisionEvent } from '../../owner/person-decisions';
import { Recorder } from '../../owner/recorder';
import { awaitsAny, takeDecisions } from '../../owner/sharing/decisions';
import { Fold } from '../../reading/fold';
import { Secrets } from '../../runner/secrets/secrets';
import type { Manifest } from '../../store/bundle/format';
import { installRun } from '../../store/bundle/install';
import { BundleReader } from '../../store/bundle/reader';
import { realPath, repositoryAt, type Store } from '../../store/find-store';
import { Journal } from '../../store/journal';
import { draftFolder, journalFile, loadedMark, lockFile, ownFolder, viewsFolder } from '../../store/layout';
import { holding, isLocked, lockView } from '../../store/lock';
import { decisionRefs, isRunningElsewhere, RUN_REFS } from '../../store/shared/format';
import { readRemoteNote, writeRemoteNote } from '../../store/shared/note';
import { damagedRun, holdsAllOf, type PushedRun, readPush, writeAsBundle } from '../../store/shared/reader';
import { removeFolder } from '../../system/remove-folder';
import { relocate } from '../bundles/load';
import { verifyFetched } from '../bundles/verify-bundle';
import { checkId } from '../starting/new-run';
import { fetchRuns, withRemote } from './connect';

export interface Looking extends Patience {
  remote: string;
  /** Anywhere in this clone. */
  folder: string;
  /** Only this run is fetched. */
  id?: string;
  /** Hears why a run of the remote cannot be read, which harms no other. Without it, that is thrown. */
  onUnreadable?: (error: PawlError, dir: string) => void;
}

/** The store, in which each run that the remote has more of is now found as its view. */
export function storeWithViews(store: Store, looking: Looking): Promise<Store> {
  const { id: only, folder, onUnreadable } = looking;
  if (only !== undefined) checkId(only);
  return withRemote(store.dir, looking.remote, folder, async (remote) => {
    const refs = await fetchRuns(remote, only, looking);
    const views = new Set<string>();
    for (const [ref, commit] of refs) {
      if (!ref.startsWith(RUN_REFS)) continue;
      const id = ref.slice(RUN_REFS.length);
      const dir = join(viewsFolder(store.dir), id);
      try {
        checkId(id);
        const pushed = await readPush(remote, id, commit);
        if (isCurrent(ownFolder(dir), pushed, refs)) continue;
        await withView(remote, { store, folder }, pushed, refs, async () => views.add(id));
      } catch (error) {
        if (!onUnreadable || !(error instanceof PawlError) || error.kind !== 'refused') throw error;
        onUnreadable(error, dir);
      }
    }
    return { ...store, views };
  });
}

/** Whether the store's own copy says all that a view would. */
function isCurrent(dir: string, pushed: PushedRun, refs: Refs): boolean {
  if (!existsSync(journalFile(dir)) || !holdsAllOf(dir, pushed)) return false;
  if (isLocked(lockFile(dir))) return true;
  if (isRunningElsewhere(dir, pushed)) return false;
  return decisionsOf(pushed, refs).length === 0 || !awaitsAny(new Fold(dir).state, refs);
}

function decisionsOf({ id }: PushedRun, refs: Refs): string[] {
  return [...refs].flatMap(([ref, commit]) => (ref.startsWith(decisionRefs(id)) ? commit : []));
}

/** Brings a run's view up to date, and keeps it so while `use` runs. */
export async function withView<T>(
  remote: Remote,
  { store, folder }: { store: Store; folder: string },
  pushed: PushedRun,
  refs: Refs,
  use: (dir: string) => Promise<T>,
): Promise<T> {
  const { id, commit, machine, time, running } = pushed;
  const dir = join(viewsFolder(store.dir), id);
  const top = repositoryAt(folder)?.top ?? store.home ?? realPath(folder);
  const wanted = { remote: remote.name, running, top, decisions: decisionsOf(pushed, refs) };
  return holding(await lockView(dir), async () => {
    const { push, view } = readRemoteNote(dir) ?? {};
    if (push?.commit === commit && same(view, { ...view, ...wanted })) return use(dir);
    await withUnpacked(remote, pushed, draftFolder(dir), async (fold, manifest) => {
      const { state } = fold;
      const location = relocate(state.location, { store, workspace: join(top, manifest.workspace) });
      await addDecisions(remote, fold, refs);
      writeFileSync(loadedMark(state.dir), '');
      // With no commit until all is in place, so that a view which a kill left half replaced is made again.
      const note = { push: null, problem: null, view: { ...wanted, location } };
      for (const each of [state.dir, dir].filter(existsSync)) writeRemoteNote(each, note);
      installRun(state.dir, dir);
      writeRemoteNote(dir, { ...note, push: { commit, machine, time } });
    });
    return use(dir);
  });
}

/** A view shows them as the next owner will record them. */
async function addDecisions(remote: Remote, { state, reader }: Fold, refs: Refs): Promise<void> {
  const recorder = new Recorder(
    state,
    Journal.continue(reader, () => {}),
    () => state.updated,
  );
  // They were sealed where they were made, and the journal's env files are another machine's.
  state.sealer = new Secrets(state.plan, state.mark, {});
  try {
    await takeDecisions(remote, state, refs, (decision) => recorder.record(decisionEvent(state, decision)));
    recorder.flush();
  } finally {
    recorder.close();
  }
}

/** Unpacks a fetched run inside `draft`, and checks all of it. The caller holds the lock of that folder. */
export async function withUnpacked<T>(
  remote: Remote,
  pushed: PushedRun,
  draft: string,
  use: (fold: Fold, manifest: Manifest) => Promise<T>,
): Promise<T> {
  const file = join(draft, 'bundle');
  const damage = (cause: string): PawlError => damagedRun(remote, pushed.id, cause);
  removeFolder(draft);
  mkdirSync(draft, { recursive: true });
  try {
    await writeAsBundle(remote, pushed, file);
    const read = async (bundle: BundleReader): Promise<[Fold, Manifest]> => [
      await verifyFetched(bundle, draft, remote.objects),
      bundle.manifest,
    ];
    const [fold, manifest] = await BundleReader.read(file, read, damage);
    if (fold.reader.cursor.sum !== pushed.journal.sum || fold.state.remote === null)
      throw damage('its journal is not the one that was pushed');
    return await use(fold, manifest);
  } finally {
    removeFolder(draft);
  }
}
