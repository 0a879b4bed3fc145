// The two sets of files that `pawl diff` compares.
import { nearest } from '../../compiler/reporting/suggest';
import type { Tree } from '../core/events';
import type { StageState } from '../core/stage-state';
import type { State } from '../core/state';
import { asStoreError, problem } from '../errors';
import {
  compareAll,
  type Diff,
  type PatchForm,
  readDiff,
  type StoredFile,
  storedFile,
  streamPatch,
} from '../git/diff';
import { localDisk } from '../store/disk';
import { repositoryAt } from '../store/find-store';
import { storeOfRun } from '../store/layout';
import { portable, resolveLocation } from '../store/run-location';
import type { Change, Request } from '../summary';
import { Fold } from './fold';
import { knownCheckpoint, traceCheckpoints } from './history';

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
  return { id, from, to, changes };
}

/** Its paths start at the top of the repository, as git's own do, or `git apply` would pass over them. */
export function readPatch(
  dir: string,
  { from, to }: RunDiff,
  binary: boolean,
  read: PatchForm['read'],
): Promise<void> {
  const { workspace } = resolveLocation(dir, new Fold(dir).state.location);
  const folder = portable(repositoryAt(workspace)?.top ?? workspace, workspace);
  return streamPatch(storeOfRun(dir), { from, to }, { folder, binary, read }).catch(asStoreError(dir));
}

/** A file of one of the trees that a diff names. */
export function readRunFile(dir: string, tree: string, path: string): Promise<StoredFile | null> {
  return storedFile(storeOfRun(dir), tree, path).catch(asStoreError(dir));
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

/** What an approver is shown: all that the stage has changed. Null without file checkpoints. */
export async function readReview(dir: string, request: Request): Promise<Diff | null> {
  const node = new Fold(dir).state.progress.byPath.get(request.stage);
  const from = node?.base ?? node?.attempt?.base;
  const to = node?.attempt?.treeAfterChecks;
  if (!from || !to) return null;
  return readDiff(storeOfRun(dir), from, to).catch(asStoreError(dir));
}
