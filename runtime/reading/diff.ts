// The two sets of files that `pawl diff` compares.
import { lstat, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { nearest } from '../../compiler/reporting/suggest';
import type { Tree } from '../core/event-fields';
import type { StageState } from '../core/stage-state';
import type { State } from '../core/state';
import { asStoreError, problem } from '../errors';
import {
  compareAll,
  type PatchForm,
  type StoredFile,
  storedFile,
  streamPatch,
} from '../git/checkpoints/diff';
import { localDisk } from '../store/disk';
import { repositoryAt } from '../store/find-store';
import { storeOfRun } from '../store/layout';
import { portable, resolveLocation } from '../store/run-location';
import type { Change } from '../summary';
import { unescapeBytes } from '../system/byte-escapes';
import { Fold } from './fold';
import { knownCheckpoint, traceCheckpoints } from './history';
import { ignoredAmong } from './ignored';
import { withScratchStore } from './scratch-store';

/** With neither, the whole run. */
export interface DiffScope {
  stage?: string;
  checkpoint?: string;
}

export interface RunDiff {
  id: string;
  from: string;
  to: string;
  changes: Change[];
  /** The changed files whose content is not to be shown. */
  ignored: string[];
}

interface Span {
  state: State;
  from: Tree;
  to: Tree;
}

export async function readRunDiff(dir: string, scope: DiffScope = {}): Promise<RunDiff> {
  const { state, from, to } = spanOf(dir, scope);
  const { id } = state;
  if (!from || !to) throw problem('no-file-checkpoints', { run: id, lack: 'there is nothing to compare' });
  const [changes] = await compareAll(storeOfRun(dir), [{ from, to }]).catch(asStoreError(dir));
  if (!changes) throw problem('files-gone', { run: id });
  const ignored = await ignoredAmong(state, storeOfRun(dir), [to], changes).catch(asStoreError(dir));
  return { id, from, to, changes, ignored };
}

/** Its paths start at the top of the repository, as git's own do, or `git apply` would pass over them. */
export function readPatch(
  dir: string,
  { from, to, ignored }: RunDiff,
  binary: boolean,
  read: PatchForm['read'],
): Promise<void> {
  const { location, coverage } = new Fold(dir).state;
  const { workspace } = resolveLocation(dir, location);
  const folder = portable(repositoryAt(workspace)?.top ?? workspace, workspace);
  const form = { folder, binary, read };
  if (!coverage || ignored.length === 0)
    return streamPatch(storeOfRun(dir), { from, to }, form).catch(asStoreError(dir));
  const hidden = new Set(ignored);
  return withScratchStore(dir, null, coverage, async ({ store, files }) =>
    streamPatch(store, { from, to: await files.withPathsFrom(to, from, (path) => hidden.has(path)) }, form),
  ).catch(asStoreError(dir));
}

/** A file of one of the trees that a diff names. */
export function readRunFile(dir: string, tree: string, path: string): Promise<StoredFile | null> {
  return storedFile(storeOfRun(dir), tree, path).catch(asStoreError(dir));
}

/** A file as a tree would have it, for an edit that no tree has yet. */
export async function fileOnDisk(folder: string, path: string): Promise<StoredFile | null> {
  const file = unescapeBytes(join(folder, path));
  const stats = await lstat(file).catch(() => null);
  if (stats?.isSymbolicLink()) return { size: stats.size, read: () => readlink(file, 'buffer') };
  return stats?.isFile() ? { size: stats.size, read: () => readFile(file) } : null;
}

function spanOf(dir: string, { stage, checkpoint }: DiffScope): Span {
  if (stage !== undefined) return spanOfStage(dir, stage);
  if (checkpoint !== undefined) {
    const { state, traced } = traceCheckpoints(dir);
    const { from, tree } = knownCheckpoint(state.id, traced, checkpoint);
    return { state, from, to: tree };
  }
  const { state } = new Fold(dir);
  return { state, from: state.checkpoints[0]?.tree ?? null, to: state.progress.workspace.tree };
}

/** To where its latest attempt left the files, whatever a restore or a rewind has made of them since. */
function spanOfStage(dir: string, stage: string): Span {
  let node: StageState | undefined;
  const { state } = new Fold(dir, localDisk, (_event, { progress }) => {
    const present = progress.byPath.get(stage);
    if (present?.attempt) node = present;
  });
  if (node?.attempt) {
    const { work, ending, treeAfterChecks, resumeTree } = node.attempt;
    return { state, from: node.base, to: work || ending ? treeAfterChecks : resumeTree };
  }
  const { byPath } = state.progress;
  throw byPath.has(stage)
    ? problem('no-attempt', { run: state.id, stage })
    : problem('unknown-stage', { stage, near: nearest(stage, byPath.keys()) });
}
