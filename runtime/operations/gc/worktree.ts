// What becomes of a removed run's worktrees. Its checkpoints go with it, so they save nothing.
import { existsSync, readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { listSome } from '../../../compiler/reporting/wording';
import { stoppedWhileWriting } from '../../core/decide/restores';
import type { State } from '../../core/state';
import { openCheckpoints } from '../../git/checkpoints/checkpoints';
import { absolutePath, hasContent, lstatAt } from '../../git/plumbing/file-lookup';
import { splitFields } from '../../git/plumbing/paths';
import { runGit } from '../../git/plumbing/run-git';
import { EMPTY_TREE } from '../../git/plumbing/trees';
import { readLink } from '../../git/worktrees/copy-entries';
import { fromTop, isBrought, type WorktreeView } from '../../git/worktrees/uncovered-work';
import {
  inspectWorktree,
  isOwn,
  mayHoldWork,
  removeWorktree,
  type Worktree,
} from '../../git/worktrees/worktrees';
import { lastStop } from '../../runner/processes/heartbeat';
import { noted, notedIds, viewOf } from '../../runner/worktree-notes';
import { howToRemove, unreadable, whatOnlyItHolds } from '../../runner/worktree-removal';
import { repositoryAt } from '../../store/find-store';
import { storeOfRun } from '../../store/layout';
import { holding, lockFilesShared } from '../../store/lock';
import { idsNamedBy } from '../../store/referenced-objects';
import { isInside, portable, resolveLocation } from '../../store/run-location';
import type { StoredRun } from './retention';

export interface Release {
  /** Whether the user named the run, and so has given up its own files. */
  named: boolean;
  /** Other runs' workspaces. */
  inUse: string[];
}

/** Removes each unless something would be lost. Gives a note for each that it left. */
export async function releaseWorktrees({ id, dir, state }: StoredRun, release: Release): Promise<string[]> {
  const workspace = state && resolveLocation(dir, state.location).workspace;
  const repository = workspace === undefined ? undefined : repositoryAt(workspace);
  const notes: string[] = [];
  const settle = async (worktree: Worktree, whyKeep: () => Promise<string | undefined>): Promise<void> => {
    const reason = await whyKeep().catch(unreadable);
    if (!reason) removeWorktree(worktree);
    else
      notes.push(
        `Left the worktree ${worktree.path} of run ${id}, since ${reason}. ${howToRemove(worktree)}`,
      );
  };

  for (const each of notedIds(dir)) {
    const worktree = noted(dir, each, repository);
    const root = repository && workspace ? portable(repository.top, workspace) : '';
    if (worktree)
      await settle(worktree, async () => {
        if (!mayHoldWork(worktree)) return undefined;
        return state
          ? whyKeepIsolated(state, viewOf(state, worktree.path, root), each)
          : 'the run cannot be read';
      });
  }
  if (state?.location.worktree) {
    const { path, root } = state.location.worktree;
    const worktree = { path, owner: dir, repository };
    if (!isOwn(worktree))
      return [...notes, `Left the worktree ${path}, which is that of another copy of run ${id}.`];
    await settle(worktree, async () => {
      const found = existsSync(path) ? inspectWorktree(worktree) : 'missing';
      if (found === 'missing') return undefined;
      if (found === 'foreign') return 'git no longer knows it';
      if (release.inUse.some((other) => isInside(path, other))) return 'another run works in it';
      return whyKeepOwn(state, viewOf(state, path, root), release.named);
    });
  }
  return notes;
}

async function whyKeepIsolated(state: State, view: WorktreeView, id: number): Promise<string | undefined> {
  const reason = await whatOnlyItHolds(view, true);
  const directory = [...state.progress.running].find((node) => node.directory.worktree?.id === id)?.directory;
  const writing = directory && stoppedWhileWriting(state, directory) ? directory.tree : null;
  return (
    reason ?? ((await hasOwnFiles(state, view, writing)) ? undefined : 'it has edits that are nowhere else')
  );
}

async function whyKeepOwn(state: State, view: WorktreeView, named: boolean): Promise<string | undefined> {
  const reason = await whatOnlyItHolds(view, false);
  if (reason) return reason;
  const { workspace } = state.progress;
  const isGivenUp = async (paths: string[] = []): Promise<boolean> =>
    named &&
    !wasEdited(state, view, paths) &&
    hasOwnFiles(state, view, stoppedWhileWriting(state, workspace) ? workspace.tree : null, paths);
  if (!existsSync(join(view.path, '.git')))
    return (await isGivenUp()) ? undefined : 'its files are nowhere else';

  const unreachable = [
    'rev-list',
    '-1',
    '--ignore-missing',
    'HEAD',
    '--not',
    '--branches',
    '--tags',
    '--remotes',
  ];
  if ((await runGit({ cwd: view.path }, unreachable)).length > 0)
    return 'it has commits that are on no branch';
  const paths = await uncommittedFiles(view);
  if (paths.length === 0 || (await isGivenUp(paths))) return undefined;
  return `it has changes that are in no commit, to ${listSome(paths)}`;
}

/** Whether a person edited any of these while the run had them. A fork's earlier events are its parent's. */
function wasEdited({ moments, started }: State, view: WorktreeView, paths: string[]): boolean {
  const uncommitted = new Set(paths);
  return [...moments.values()].some(
    ({ event }) =>
      event.type === 'edits-found' &&
      event.time >= started &&
      event.paths.some((path) => uncommitted.has(fromTop(view, path))),
  );
}

/** Less those that the workspace has too, such as the ones that the run was started with. */
async function uncommittedFiles(view: WorktreeView): Promise<string[]> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '-uall', '--ignore-submodules'];
  const top = resolve(view.workspace, relative(join(view.path, view.root), view.path));
  return splitFields(await runGit({ cwd: view.path }, status))
    .map((line) => line.slice('XY '.length))
    .filter((path) => !isBrought(view, path) && !isSameFile(view.path, top, path));
}

function isSameFile(first: string, second: string, path: string): boolean {
  const [a, b] = [lstatAt(first, path), lstatAt(second, path)];
  if (!a || !b) return a === b;
  if (a.isSymbolicLink() && b.isSymbolicLink()) return readLink(first, path) === readLink(second, path);
  if (!a.isFile() || !b.isFile() || a.size !== b.size) return false;
  return readFileSync(absolutePath(first, path)).equals(readFileSync(absolutePath(second, path)));
}

/**
 * Whether the files are as the run left them, which only a checkpoint that covers `paths` can tell.
 * `writing` is the last checkpoint of work that was cut short there.
 */
async function hasOwnFiles(
  { dir }: State,
  view: WorktreeView,
  writing: string | null,
  paths: string[] = [],
): Promise<boolean> {
  const [store, root] = [storeOfRun(dir), join(view.path, view.root)];
  if (!existsSync(root)) return paths.length === 0;
  const lock = await lockFilesShared(store);
  return holding(lock, async () => {
    const files = await openCheckpoints({ store, root, coverage: view.coverage, lockFds: [lock.fd] });
    const tree = await files.snapshot();
    const present = paths.filter((path) => hasContent(lstatAt(view.path, path)));
    const all = present.length > 0 ? await files.changes(EMPTY_TREE, tree) : [];
    const covered = new Set(all.map(({ path }) => fromTop(view, path)));
    if (!present.every((path) => covered.has(path))) return false;
    if (idsNamedBy(dir).includes(tree)) return true;
    if (writing === null) return false;
    const { time } = lastStop(dir);
    return (await files.changes(writing, tree)).every(({ path }) => files.stat(path).changedAt <= time);
  });
}
