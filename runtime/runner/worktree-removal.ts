// Removes the worktrees that isolated stages no longer need. What only they hold is saved first, or else they stay.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listSome } from '../../compiler/reporting/wording';
import type { Tree } from '../core/event-fields';
import type { EventOf } from '../core/events';
import type { State } from '../core/state';
import { messageOf } from '../errors';
import { type Checkpoints, openCheckpoints } from '../git/checkpoints/checkpoints';
import { dropIndex } from '../git/checkpoints/kept-indexes';
import type { Repository } from '../git/repository/repository';
import { syncMirrors } from '../git/worktrees/mirrors';
import { isPlainClone } from '../git/worktrees/nested-repositories';
import {
  changedOutside,
  changedRepositories,
  newRepositories,
  type WorktreeView,
} from '../git/worktrees/uncovered-work';
import { inspectWorktree, mayHoldWork, readNote, type Worktree } from '../git/worktrees/worktrees';
import type { Observer } from '../progress';
import { storeOfRun } from '../store/layout';
import { quoteForSh } from '../system/shells';
import type { SpareFiles } from './spare-files';
import { unmergedFiles } from './unignored-work';
import { noted, notedIds, removeNoted, viewOf } from './worktree-notes';

export interface Removal {
  state: State;
  repository: Repository | undefined;
  /** The workspace's path inside a worktree. */
  root: string;
  lockFds: number[];
  observer: Observer;
  /** The event is on disk when this returns. */
  record(event: EventOf<'worktree-rescued'>): void;
  spares?: SpareFiles;
}

/** Those that no running stage has. */
export function unusedWorktrees({ dir, progress }: State): number[] {
  const used = new Set([...progress.running].map(({ directory }) => directory.worktree?.id));
  return notedIds(dir).filter((id) => !used.has(id));
}

/** Says whether it went. `open` is its files, if the caller has opened them. */
export async function removeOnceSaved(removal: Removal, id: number, open?: Checkpoints): Promise<boolean> {
  const { state, repository, root, lockFds, observer } = removal;
  const worktree = noted(state.dir, id, repository);
  if (worktree && mayHoldWork(worktree)) {
    const view = viewOf(state, worktree.path, root);
    const options = {
      store: storeOfRun(state.dir),
      root: join(view.path, root),
      coverage: view.coverage,
      lockFds,
    };
    const save = async (): Promise<string | undefined> => {
      if (existsSync(options.root)) await rescue(removal, worktree, open ?? (await openCheckpoints(options)));
      return whatOnlyItHolds(view, true);
    };
    const reason = await save().catch(unreadable);
    if (reason) {
      const stage = readNote(worktree.path)?.stage;
      const message = `Kept the worktree ${worktree.path}${stage ? ` of stage ${stage}` : ''}, since ${reason}. ${howToRemove(worktree)}`;
      observer({ type: 'notice', level: 'warning', message });
      return false;
    }
  }
  try {
    if (worktree) removal.spares?.keep(worktree);
    if (worktree) dropIndex(storeOfRun(state.dir), join(worktree.path, root));
    removeNoted(state.dir, id, repository);
    return true;
  } catch (error) {
    // Such as files that a container has given to another user. They are no reason to stop a run.
    const message = `Could not remove the worktree ${worktree?.path}: ${messageOf(error)}`;
    observer({ type: 'notice', level: 'warning', message });
    return false;
  }
}

export function unreadable(error: unknown): string {
  return `Pawl cannot tell that all in it is saved (${messageOf(error)})`;
}

export function howToRemove(worktree: Worktree): string {
  const { path, repository } = worktree;
  const command =
    repository && inspectWorktree(worktree) === 'ready' ? 'git worktree remove --force' : 'rm -rf';
  return `Take what you need from it, and then: ${command} ${quoteForSh(path)}`;
}

/** What no checkpoint can hold, as a reason to keep the worktree. What it wrote in linked folders is shared first. */
export async function whatOnlyItHolds(view: WorktreeView, outsideToo: boolean): Promise<string | undefined> {
  syncMirrors(view.workspace, view.path);
  const changed = await changedRepositories(view);
  if (changed.length > 0) return `it has edits or commits in the nested repository ${listSome(changed)}`;
  for (const path of await newRepositories(view))
    if (!(await isPlainClone(view.path, path)))
      return `the history of its repository ${path} is nowhere else`;
  const unmerged = unmergedFiles(view);
  if (unmerged.length > 0) return `no checkpoint holds ${listSome(unmerged)}`;
  const outside = outsideToo ? await changedOutside(view) : [];
  return outside.length > 0
    ? `it has changes outside the workspace's folder, to ${listSome(outside)}`
    : undefined;
}

async function rescue(
  { state, record, observer }: Removal,
  { path }: Worktree,
  files: Checkpoints,
): Promise<void> {
  const tree = await files.snapshot();
  const { stage = null, origin = state.progress.workspace.tree } = readNote(path) ?? {};
  const node = state.progress.byPath.get(stage ?? '');
  const merged = node?.status === 'passed' && node.directory.tree === tree;
  if (merged || tree === origin || treesOnShow(state, stage).has(tree)) return;
  record({ type: 'worktree-rescued', of: stage, from: origin, tree });
  const id = state.checkpoints.at(-1)?.id;
  const message =
    `The worktree of ${stage ? `stage ${stage}` : 'an isolated stage'} had changes that were in no checkpoint. ` +
    `They are kept in checkpoint ${id}. To see them: pawl diff ${state.id} --checkpoint ${id}`;
  observer({ type: 'notice', level: 'warning', message });
}

/** The files that a checkpoint holds, or that are only what work and its checks left. */
function treesOnShow({ checkpoints, moments }: State, stage: string | null): Set<Tree | undefined> {
  const trees = new Set(checkpoints.map(({ isolated }) => isolated));
  for (const { event } of moments.values()) {
    // From here on, the stage's trees have a person's edits in them too.
    if (event.type === 'edits-found' && stage !== null && event.stage === stage) break;
    if (event.type === 'work-finished' || event.type === 'restore-finished') trees.add(event.tree);
    else if (event.type === 'failed-first') trees.add(event.after);
    else if (event.type === 'verdict-given' && trees.has(event.tree)) trees.add(event.after);
    else if (event.type === 'worktree-opened' && 'built' in event) trees.add(event.built?.tree);
  }
  return trees;
}
