// The file checkpoints of one workspace.

import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import type { Coverage, Span } from '../../core/event-fields';
import type { Change } from '../../summary';
import { syncFileSystem } from '../../system/files';
import { TaskQueue } from '../../system/queue';
import { excludePaths } from '../coverage/covered-files';
import type { LargeFile } from '../coverage/large-files';
import { statOf, syncPaths } from '../plumbing/file-lookup';
import { IndexFile } from '../plumbing/index-file';
import { indexFolder, ObjectStore } from '../plumbing/object-store';
import { isWithin, quoted } from '../plumbing/paths';
import { GitError, gitFailure } from '../plumbing/run-git';
import { listFiles, patch, pathsAndKinds, type TreeChange, type TreeId } from '../plumbing/trees';
import { type Since, takenBack } from '../repository/taken-back';
import { worktreesFolder } from '../worktrees/worktrees';
import { Comparisons } from './comparisons';
import { mergeChanges } from './merge';
import { saveRescue } from './rescue';
import { applyChanges } from './restore';
import { Snapshots } from './snapshots';
import { UnsavedEdits } from './unsaved-edits';
import { asChanges, type Difference, differences, readTexts, storeText, type Version } from './versions';

export type { TreeId };

/** Methods may be called at the same time, and fail with a GitError. */
export interface Checkpoints {
  /** The covered files as they are now. The tree is on disk when this returns. */
  snapshot(): Promise<TreeId>;
  /** The large files that snapshots have saved, and that no call has given before. */
  takeLargeFiles(): LargeFile[];
  /** When each file changed that only `checkpoint.exclude` leaves out. The coverage must have such globs. */
  excludedFiles(): Promise<Map<string, number | undefined>>;
  changes(from: TreeId, to: TreeId): Promise<Change[]>;
  /** A unified diff for people. */
  patch(from: TreeId, to: TreeId): Promise<string>;
  /** `base`, with each differing path that `pick` accepts as `source` has it. */
  withPathsFrom(base: TreeId, source: TreeId, pick: (path: string) => boolean): Promise<TreeId>;
  /** `base`, with these files as they are now, covered or not. */
  withFilesOnDisk(base: TreeId, paths: string[]): Promise<TreeId>;
  /** What each span changed, with the versions before and after. */
  differences(spans: Span[]): Promise<Difference[][]>;
  paths(tree: TreeId): Promise<string[]>;
  /** Each name is a version's object, or `TREE:PATH`. Undefined for what is missing, no file, or very large. */
  readTexts(names: string[]): Promise<(string | undefined)[]>;
  /** Gives the object, for `withVersions`. */
  storeText(text: string): Promise<string>;
  /** `base`, with these versions. Undefined takes the path out. */
  withVersions(base: TreeId, versions: Map<string, Version | undefined>): Promise<TreeId>;
  /** The changes from `base` to `theirs`, applied to `ours`. It touches no file. */
  merge(base: TreeId, ours: TreeId, theirs: TreeId): Promise<{ tree: TreeId } | { conflicts: string[] }>;
  /** The paths that git has stashed since then, or that are as an older commit has them. */
  takenBack(since: Since): Promise<Set<string>>;
  /** Saves every path that restoring `target` would touch, and touches none. `current` is a fresh snapshot. */
  prepareRestore(current: TreeId, target: TreeId): Promise<{ rescue: TreeId; changes: Change[] }>;
  /** When a path last changed on disk, which for a missing one is when its nearest folder did. */
  stat(path: string): { changedAt: number; empty: boolean };
  /** Puts these paths on disk as they are, so that a power cut cannot take them. With none, its whole disk. */
  sync(paths?: string[]): Promise<void>;
  /**
   * Makes the files match `target`, but for any that has changed since `rescue`, for which it fails with UnsavedEdits.
   * After that, or a kill, start again from a snapshot.
   */
  restore(rescue: TreeId, target: TreeId): Promise<void>;
}

export interface CheckpointOptions {
  store: string;
  root: string;
  coverage: Coverage;
  /** Descriptors of the locks that the caller holds, the workspace's among them. */
  lockFds: number[];
  /** Names an index of the caller's own, for one that only reads the workspace and so has not locked it. */
  index?: string;
}

/** No snapshot holds such a path, but a tree from a damaged or foreign store might. */
const OUT_OF_BOUNDS =
  process.platform === 'win32' ? /[\\:]|(^|\/)(\.git|git~1|)[. ]*(\/|$)/i : /(^|\/)(\.git|\.{0,2})(\/|$)/i;

/** A folder's path in the workspace, if it lies there. */
function pathInside(root: string, folder: string): string | undefined {
  const path = relative(root, folder).split(sep).join('/');
  return isAbsolute(path) || isWithin(path, '..') ? undefined : path;
}

function storeInside(root: string, store: string): string | undefined {
  if (root === store)
    throw new GitError('the store is the workspace itself. Give PAWL_STORE a folder of its own');
  return pathInside(root, store);
}

/** Pawl's worktrees lie in a workspace that holds the home folder, and are no part of its files. */
function worktreesInside(root: string): string | undefined {
  const folder = worktreesFolder();
  return pathInside(root, existsSync(folder) ? realpathSync.native(folder) : folder) || undefined;
}

async function open({ store, root, coverage, lockFds, index }: CheckpointOptions): Promise<Checkpoints> {
  const ownFolder = storeInside(root, store);
  const objects = await ObjectStore.open(store, root, lockFds);
  const { git } = objects;
  const folder = indexFolder(objects, index ?? root);
  mkdirSync(folder, { recursive: true });
  const pawlFolders = [ownFolder, worktreesInside(root)].filter((path) => path !== undefined);
  const snapshots = new Snapshots(objects, folder, excludePaths(coverage, pawlFolders));
  // Other trees are built apart, so that the kept index never holds an uncovered file.
  const scratch = new IndexFile(objects, join(folder, 'scratch'));

  const queue = new TaskQueue();
  const comparisons = new Comparisons(git);

  function inTurn<T>(doing: string, work: () => Promise<T>): Promise<T> {
    return queue.run(work).catch((error: unknown) => {
      throw gitFailure(`Cannot ${doing} the files in ${root}`, error);
    });
  }

  async function restorable(from: TreeId, to: TreeId): Promise<TreeChange[]> {
    const changes = await comparisons.between(from, to);
    const barred = changes.find(
      ({ path }) =>
        OUT_OF_BOUNDS.test(path) || (ownFolder && (isWithin(path, ownFolder) || isWithin(ownFolder, path))),
    );
    if (barred)
      throw new GitError(`the checkpoint names ${quoted(barred.path)}, which a restore may not touch`);
    await comparisons.requireContent(changes);
    return changes;
  }

  async function changed(base: TreeId, changes: TreeChange[]): Promise<TreeId> {
    if (changes.length === 0) return base;
    await scratch.load(base);
    await scratch.apply(changes);
    return scratch.write();
  }

  return {
    stat: (path) => statOf(root, path),
    sync: async (paths) => (paths ? syncPaths(root, paths) : syncFileSystem(root)),
    snapshot: () => inTurn('save', () => snapshots.take()),
    takeLargeFiles: () => snapshots.largeFiles.takeNew(),
    excludedFiles: () => inTurn('list', () => snapshots.excludedFiles()),
    changes: (from, to) => inTurn('compare', async () => pathsAndKinds(await comparisons.between(from, to))),
    patch: (from, to) => inTurn('compare', () => patch(git, from, to)),
    withPathsFrom: (base, source, pick) =>
      inTurn('save', async () => {
        const all = await comparisons.between(base, source);
        const picked = all.filter((change) => pick(change.path));
        return picked.length === all.length ? source : changed(base, picked);
      }),
    withFilesOnDisk: (base, paths) =>
      inTurn('save', async () => {
        await scratch.load(base);
        await scratch.add(paths);
        return scratch.write();
      }),
    differences: (spans) => inTurn('compare', () => differences(git, spans)),
    paths: (tree) => inTurn('list', async () => [...(await listFiles(git, tree)).keys()]),
    readTexts: (names) => inTurn('read', () => readTexts(git, names)),
    storeText: (text) => inTurn('save', () => storeText(git, text)),
    withVersions: (base, versions) => inTurn('save', () => changed(base, asChanges(versions))),
    merge: (base, ours, theirs) =>
      inTurn('merge', async () => {
        if (ours === base) return { tree: theirs };
        const merged = await mergeChanges(git, base, ours, theirs);
        return 'conflicts' in merged ? merged : { tree: await changed(ours, merged.changes) };
      }),
    takenBack: (since) => inTurn('compare', () => takenBack(root, since)),
    prepareRestore: (current, target) =>
      inTurn('restore', async () => {
        const changes = await restorable(current, target);
        const rescue = await saveRescue(scratch, current, changes, snapshots.isExcluded);
        return {
          rescue,
          changes: pathsAndKinds(rescue === current ? changes : await comparisons.between(rescue, target)),
        };
      }),
    async restore(rescue, target) {
      const unsaved = await inTurn('restore', async () =>
        applyChanges(git, await restorable(rescue, target)),
      );
      if (unsaved.length > 0) throw new UnsavedEdits(root, unsaved);
    },
  };
}

/** The caller holds the workspace lock. */
export async function openCheckpoints(options: CheckpointOptions): Promise<Checkpoints> {
  try {
    mkdirSync(options.store, { recursive: true });
    return await open({
      ...options,
      store: realpathSync.native(options.store),
      root: realpathSync.native(options.root),
    });
  } catch (error) {
    throw gitFailure(`Cannot open the file checkpoints in ${options.store}`, error);
  }
}
