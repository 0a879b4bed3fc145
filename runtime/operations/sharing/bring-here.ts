// Makes the remote's copy of a run this store's own, and puts its files in place, as a load does.

import { hash } from 'node:crypto';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { EventOf } from '../../core/events';
import type { State } from '../../core/state';
import { problem } from '../../errors';
import { withRecorder } from '../../owner/run-lock';
import type { LockedWorkspace } from '../../owner/workspace-lock';
import type { Observer } from '../../progress';
import { Fold } from '../../reading/fold';
import { notedIds } from '../../runner/worktree-notes';
import { removeOnceSaved } from '../../runner/worktree-removal';
import { runEntries } from '../../store/bundle/entries';
import { EffectClaims } from '../../store/effect-claims';
import { draftFolder, journalFile, storeOfRun } from '../../store/layout';
import { portable } from '../../store/run-location';
import { syncFileSystem } from '../../system/files';
import { quoteForSh } from '../../system/shells';
import { findDestination, install, startsWith } from '../bundles/load';
import { clearLeftovers } from '../leftovers';
import type { There } from './elsewhere';
import { withUnpacked } from './views';

export function bringHere(
  { remote, store, folder, pushed }: There,
  dir: string,
  { observer, discard, deciding }: { observer: Observer | undefined; discard?: boolean; deciding?: boolean },
): Promise<void> {
  return withUnpacked(remote, pushed, draftFolder(dir), async (fold, manifest) => {
    const here = existsSync(dir) ? new Fold(dir) : undefined;
    // The effects of a copy that was never shared are in no remote.
    if (here?.state.remote === null && !startsWith(fold, here))
      throw problem('other-shared-run', { run: pushed.id, remote: remote.name });
    const source = { file: `the remote ${remote.name}`, manifest };
    const { workspace } = here ? { workspace: folder } : await findDestination(source, folder);
    if (pushed.running) distrustProbes(dir, fold.state);
    const replace = async (locked: LockedWorkspace): Promise<void> => {
      if (!here) return;
      await removeWorktrees(dir, locked, observer);
      if (!startsWith(fold, new Fold(dir))) keepAside(dir, fold, observer);
    };
    const worktree = !here && fold.state.location.worktree !== undefined;
    await install(
      source,
      { fold, checkpoints: undefined },
      { store, dir, workspace },
      { observer, discard, deciding, worktree, replace },
    );
  });
}

/** The machine that the run is taken from may still be at an effect, which a probe would not find yet. */
export function distrustProbes(dir: string, { id, mark, effects }: State): void {
  const claims = new EffectClaims({ dir, mark });
  for (const [effect, { value }] of effects)
    if (value === undefined) claims.append({ effect, run: id, seed: 'taken over', elsewhere: true });
}

/** Their stages have gone on elsewhere, so their files would pass for a person's edits. */
function removeWorktrees(
  dir: string,
  { repository, workspace, lockFds }: LockedWorkspace,
  observer: Observer | undefined,
): Promise<void> {
  return withRecorder(dir, undefined, async (recorder) => {
    const { state } = recorder;
    await clearLeftovers(state);
    const root = repository ? portable(repository.top, workspace) : '';
    const reasons: string[] = [];
    const hear: Observer = (event) => event.type === 'notice' && reasons.push(event.message);
    const record = (event: EventOf<'worktree-rescued'>): void => {
      recorder.record(event);
      recorder.flush();
      // The record is about to be put aside, so no command of Pawl's will show this checkpoint.
      const show = `git --git-dir=${quoteForSh(join(storeOfRun(dir), 'files.git'))} diff ${event.from} ${event.tree}`;
      const message = `The worktree of stage ${event.of} had changes that were never pushed. To see them: ${show}`;
      observer?.({ type: 'notice', level: 'warning', message });
    };
    for (const id of notedIds(dir)) {
      if (!(await removeOnceSaved({ state, repository, root, lockFds, observer: hear, record }, id)))
        throw problem('worktree-in-the-way', { run: state.id, why: reasons.at(-1) ?? '' });
    }
  });
}

/** Copies the journal that is about to be replaced, with the attempts that the remote has otherwise or not at all. */
function keepAside(dir: string, incoming: Fold, observer: Observer | undefined): void {
  const aside = join(dir, `unpushed-${hash('sha256', readFileSync(journalFile(dir))).slice(0, 8)}`);
  const arriving = new Set([...runEntries(incoming.state.dir)].map((entry) => JSON.stringify(entry)));
  const differing = [...runEntries(dir)].filter((entry) => !arriving.has(JSON.stringify(entry)));
  const paths = new Set([
    'journal.jsonl',
    ...differing.map(({ path }) => path.split('/').slice(0, 2).join('/')),
  ]);
  for (const path of paths) {
    // A copy that a kill cut short is only added to, since some of its files may have been replaced since.
    cpSync(join(dir, path), join(aside, path), { recursive: true, verbatimSymlinks: true, force: false });
  }
  syncFileSystem(aside);
  const message = `Run ${incoming.state.id} went on elsewhere. The records and logs that were never pushed from here are kept in ${aside}.`;
  observer?.({ type: 'notice', level: 'info', message });
}
