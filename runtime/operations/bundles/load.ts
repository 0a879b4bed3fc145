// Takes a run from a bundle into this store, and its files into this workspace.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { branchAct, reachResult } from '../../core/decide/commits';
import { restoreAct } from '../../core/decide/restores';
import type { LocalRules, Location } from '../../core/event-fields';
import type { Recorded } from '../../core/events';
import { withLocalRules } from '../../core/local-rules';
import type { State } from '../../core/state';
import { problem, storeError } from '../../errors';
import { readLocalRules } from '../../git/coverage/local-rules';
import { briefNames } from '../../git/coverage/newly-ignored';
import { lstatAt } from '../../git/plumbing/file-lookup';
import { isolatedGit, ObjectStore } from '../../git/plumbing/object-store';
import { movePacks } from '../../git/plumbing/packs';
import { foldersAbove } from '../../git/plumbing/paths';
import { EMPTY_TREE } from '../../git/plumbing/trees';
import { committedFiles } from '../../git/repository/repository';
import { isSameRepository, shallowEdge } from '../../git/repository/same-repository';
import { moveBranch } from '../../owner/acts/branch';
import { planRestore, restore } from '../../owner/acts/restore';
import { changedPaths } from '../../owner/files/edits';
import type { Recorder } from '../../owner/recorder';
import { openBranch } from '../../owner/repository/run-branch';
import { checkHasCommit, planWorktree } from '../../owner/repository/run-worktree';
import { afterLastOwner, whileLocked, withRecorder } from '../../owner/run-lock';
import {
  findWorkspace,
  type LockedWorkspace,
  type Workspace,
  withRunWorkspace,
  withWorkspaceLock,
} from '../../owner/workspace-lock';
import type { Observer } from '../../progress';
import { Fold } from '../../reading/fold';
import { summarize } from '../../reading/summarize';
import { withHeartbeat } from '../../runner/processes/heartbeat';
import { installRun } from '../../store/bundle/install';
import { BundleReader } from '../../store/bundle/reader';
import { createStore, locateStore, realPath, repositoryAt, type Store } from '../../store/find-store';
import { Journal } from '../../store/journal';
import { draftFolder, journalFile, loadedMark, runsFolder } from '../../store/layout';
import { lackOfSecretFiles } from '../../store/left-out';
import { holding, lockFilesShared } from '../../store/lock';
import { treesOf } from '../../store/portable-checkpoints';
import { describeLocation, portable, workingFolder } from '../../store/run-location';
import type { RunSummary } from '../../summary';
import { removeFolder } from '../../system/remove-folder';
import { checkId } from '../starting/new-run';
import { type VerifiedBundle, verifyBundle } from './verify-bundle';

interface LoadOptions {
  observer?: Observer;
  /** Whether it may undo changes that no commit has. */
  discard?: boolean;
  /** Puts the files in a worktree of the run's own. */
  worktree?: boolean;
}

interface Installing extends LoadOptions {
  /** The run is taken up for a decision, which needs none of its files. */
  deciding?: boolean;
  /** Lets the run replace a copy that it does not continue. It is called once nothing can refuse that. */
  replace?: (locked: LockedWorkspace) => Promise<void>;
}

/** A bundle, or a remote. */
type Source = Pick<BundleReader, 'file' | 'manifest'>;

interface Destination {
  store: Store;
  dir: string;
  workspace: string;
}

/** `folder` is anywhere in the clone that takes the run. Its status stays as it was, and none of it is run. */
export async function loadRun(file: string, folder: string, options: LoadOptions = {}): Promise<RunSummary> {
  try {
    return await BundleReader.read(resolve(file), async (bundle) => {
      const destination = await findDestination(bundle, folder);
      const draft = draftFolder(destination.dir);
      const discard = (): void => removeFolder(draft);
      createStore(destination.store);
      return whileLocked(destination.dir, async () => {
        discard();
        try {
          return await install(bundle, await verifyBundle(bundle, draft), destination, options);
        } finally {
          discard();
        }
      });
    });
  } catch (error) {
    throw storeError(error, folder);
  }
}

export async function findDestination({ file, manifest }: Source, folder: string): Promise<Destination> {
  checkId(manifest.run);
  const repository = repositoryAt(folder);
  const top = repository?.top ?? realPath(folder);
  if (!(await isSameRepository(repository, manifest.commits)))
    throw problem('foreign-bundle', { file, folder: top, shallow: shallowEdge(repository).length > 0 });
  const blocked = foldersAbove(`${manifest.workspace}/`).find(
    (path) => lstatAt(top, path)?.isDirectory() === false,
  );
  if (blocked) throw problem('workspace-blocked', { path: join(top, blocked) });
  const store = locateStore(folder);
  return { store, dir: join(runsFolder(store.dir), manifest.run), workspace: join(top, manifest.workspace) };
}

export async function install(
  { file }: Source,
  { fold, checkpoints }: VerifiedBundle,
  destination: Destination,
  { observer, discard, worktree, replace, deciding }: Installing,
): Promise<RunSummary> {
  const { dir, store } = destination;
  const { location: old } = fold.state;
  const here = existsSync(dir) ? new Fold(dir) : undefined;
  const continues = !here || replace !== undefined || startsWith(fold, here);
  // A load that was killed before the files were in place is finished by the same command.
  const unfinished = here !== undefined && !replace && isLoading(here.state) && startsWith(here, fold);
  if (!continues && !unfinished) throw problem('bundle-diverges', { run: fold.state.id, file });

  const location = here ? { ...here.state.location, sources: old.sources } : relocate(old, destination);
  if (worktree && here && !location.worktree) throw problem('no-worktree', { run: fold.state.id });
  if (worktree && !here) await installInWorktree({ fold, checkpoints }, destination, location);
  if (here ? location.worktree && !continues : worktree)
    return warnOfLeftOut(fold, await fillWorktree(fold, dir, observer), observer);
  const workspace = workingFolder(dir, location);
  if (!here) mkdirSync(workspace, { recursive: true });
  // The pipeline's files are left as they are, as in any restore, but a clone that lacks them gets them.
  const sources = [
    ...old.sources.filter((path) => lstatAt(workspace, path)),
    ...(replace ? [] : [portable(workspace, realPath(file))]),
  ];
  const found = findWorkspace(workspace);
  const localRules = await localRulesFor(
    fold.state,
    found,
    checkpoints?.gitDir ?? join(store.dir, 'files.git'),
  );
  const coverage = withLocalRules(fold.state.coverage, localRules);
  return withWorkspaceLock(dir, found, { coverage, sources }, async (locked) => {
    if (continues && checkpoints)
      await movePacks(checkpoints, await ObjectStore.open(store.dir, workspace, locked.lockFds));
    await keepLeftOut(fold, locked);
    if (continues) {
      if (!discard && !unfinished) await checkLoad(fold.state, here?.state, locked, deciding);
      await replace?.(locked);
      // Before the run appears, so that it never stands here with the paths that the bundle gave it.
      recordLocation(fold, location, localRules);
      installRun(fold.state.dir, dir);
    }
    const run = await withRecorder(dir, observer, (recorder) => restoreFiles(recorder, locked));
    return warnOfLeftOut(fold, run, observer);
  });
}

async function localRulesFor(
  state: State,
  workspace: Workspace,
  gitDir: string,
): Promise<LocalRules | undefined> {
  if (!state.coverage) return undefined;
  return readLocalRules(workspace, state.coverage, isolatedGit(gitDir, gitDir), [...new Set(treesOf(state))]);
}

/** The person's files are not read, so another run may be working among them. */
async function installInWorktree(
  { fold, checkpoints }: Pick<VerifiedBundle, 'fold' | 'checkpoints'>,
  { dir, store, workspace }: Destination,
  location: Location,
): Promise<void> {
  if (!fold.state.coverage)
    throw problem('no-file-checkpoints', {
      run: fold.state.id,
      lack: 'a worktree would have none of its files',
    });
  const { path, repository } = findWorkspace(workspace);
  await checkHasCommit(repository, 'load');
  const worktree = await planWorktree(fold.state.id, path, repository);
  const shared = await lockFilesShared(store.dir);
  await holding(shared, async () => {
    if (checkpoints) await movePacks(checkpoints, await ObjectStore.open(store.dir, path, [shared.fd]));
    recordLocation(fold, { ...location, worktree });
    installRun(fold.state.dir, dir);
  });
}

/** What is here under a left-out name stays. A file that no longer holds a secret's value has come with the rest. */
async function keepLeftOut(
  { leftOut, state }: Fold,
  { files, excludedFromRestore }: LockedWorkspace,
): Promise<void> {
  const { tree } = state.progress.workspace;
  const lacking = new Set(leftOut?.secretFiles);
  if (lacking.size > 0 && files && tree)
    for (const { path } of await files.changes(EMPTY_TREE, tree)) lacking.delete(path);
  for (const path of [...(leftOut?.paths ?? []), ...lacking]) excludedFromRestore.add(path);
}

function warnOfLeftOut({ leftOut }: Fold, run: RunSummary, observer: Observer | undefined): RunSummary {
  // A shared run says this whenever it goes on.
  const lack = !run.remote && lackOfSecretFiles(leftOut);
  if (lack) observer?.({ type: 'notice', level: 'warning', message: lack });
  if (leftOut?.paths.length) {
    const message = `${run.remote ? 'What was shared' : 'The bundle'} leaves out ignored files, so the run has only those that were already here: ${briefNames(leftOut.paths).join(', ')}.`;
    observer?.({ type: 'notice', level: 'warning', message });
  }
  return run;
}

function isLoading({ progress, location, branch }: State): boolean {
  return progress.restore?.cause === 'load' || (location.worktree !== undefined && branch?.at === null);
}

export function startsWith(whole: Fold, start: Fold): boolean {
  const bytesOf = ({ state }: Fold): Buffer =>
    readFileSync(journalFile(state.dir)).subarray(0, start.reader.cursor.offset);
  return bytesOf(whole).equals(bytesOf(start));
}

export function relocate(
  { pipeline, sources }: Location,
  { store, workspace }: Omit<Destination, 'dir'>,
): Location {
  const within = (path: string): string => resolve(workspace, path);
  return describeLocation(store, workspace, within(pipeline), sources.map(within));
}

function recordLocation({ reader, state, leftOut }: Fold, location: Location, localRules?: LocalRules): void {
  writeFileSync(loadedMark(state.dir), '');
  const journal = Journal.continue<Recorded>(reader, () => {});
  try {
    journal.append(
      afterLastOwner(state, {
        type: 'workspace-replaced',
        location,
        ...(leftOut && { leftOut: true }),
        ...(localRules && { localRules }),
      }),
    );
    // Damage to the last record passes for a torn write, which would bring the old paths back.
    journal.append([]);
  } finally {
    journal.close();
  }
}

function fillWorktree(fold: Fold, dir: string, observer: Observer | undefined): Promise<RunSummary> {
  // A new worktree held nothing that anyone would want back.
  const quiet: Observer = (event) => (event.type === 'restored' ? undefined : observer?.(event));
  return withRecorder(dir, quiet, (recorder) =>
    withRunWorkspace(recorder, async (locked) => {
      await keepLeftOut(fold, locked);
      return restoreFiles(recorder, locked);
    }),
  );
}

async function restoreFiles(recorder: Recorder, locked: LockedWorkspace): Promise<RunSummary> {
  const { state } = recorder;
  const pending = state.progress.restore;
  if (pending)
    await withHeartbeat(state.dir, () => restore(restoreAct(null, pending), { recorder, directory: locked }));
  else if (!state.coverage)
    recorder.notice('warning', 'This run has no file checkpoints, so the files here stay as they are.');
  // No resume would make the branch of a run that has passed.
  const passed = state.rest?.status === 'passed';
  const result = passed && reachResult(state);
  if (result) recorder.record(result.event);
  const move = (state.location.worktree || (passed && state.remote)) && branchAct(state);
  if (move) await moveBranch(move, { recorder, world: { branch: openBranch(state, locked) } });
  recorder.flush();
  return summarize(state, 'interrupted');
}

/** Refuses to replace changes that are in no commit, and that the run's own copy here did not make. */
async function checkLoad(
  { id, progress }: State,
  here: State | undefined,
  locked: LockedWorkspace,
  deciding: boolean | undefined,
): Promise<void> {
  const { files, repository, workspace } = locked;
  const { tree } = progress.workspace;
  if (!files || !tree) return;
  const { rescue, changes } = await planRestore(locked, restoreAct(null, { cause: 'load', tree }));
  const own = here?.progress.workspace.tree;
  const edited = own && new Set(await changedPaths(files, own, rescue));
  const committed = repository && (await committedFiles(workspace));
  const paths = changes
    .filter(({ path, kind }) => kind !== 'added' && !committed?.has(path) && (!edited || edited.has(path)))
    .map(({ path }) => path);
  if (paths.length > 0)
    throw problem('would-discard', { doing: `Loading run ${id}`, paths, stage: null, deciding });
}
