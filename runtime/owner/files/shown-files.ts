// A decision is about the files that a person was shown. It needs a flag once those have become something else.

import { listSome } from '../../../compiler/reporting/wording';
import { mayRestore } from '../../core/decide/restores';
import type { Ruling } from '../../core/event-fields';
import type { StageState } from '../../core/stage-state';
import type { State } from '../../core/state';
import { problem } from '../../errors';
import { headMovedSince, type Repository } from '../../git/repository/repository';
import { changedPaths, type Edits, type OpenDirectory } from './edits';
import { changesAreGone, finishedChangesAreGone } from './gone-changes';

export type FilesChoice = 'restore' | 'keep' | undefined;

/** Whether git's head has left the one that the run was last taken up at, and moved after a time. */
export type HeadMoved = (timeMs: number) => Promise<boolean>;

export function watchHead(state: State, repository: Repository | undefined): HeadMoved {
  return async (timeMs) => repository !== undefined && headMovedSince(repository, state.head, timeMs);
}

export interface NewDecision {
  node: StageState;
  kind: Ruling['kind'];
  reviewed?: Reviewed;
}

/** The files that an approval is of: a review's tree, or `unedited` for those that the run last saved. */
export type Reviewed = string;

/** Refuses an approval of other files than `now`, which is the snapshot that the run would go on with. */
export async function checkReviewed(
  state: State,
  node: StageState,
  { files, directory }: OpenDirectory,
  now: string,
  reviewed: Reviewed,
): Promise<void> {
  if (now === (reviewed === 'unedited' ? directory.tree : reviewed)) return;
  const edited = await changedPaths(files, directory.tree ?? now, now);
  throw problem('files-unseen', { run: state.id, stage: node.path, edited });
}

/** Refuses the decision, unless the edits since the run asked for it are plain ones. */
export async function checkShownFiles(
  state: State,
  { node, kind }: NewDecision,
  open: OpenDirectory,
  edits: Edits,
  headMovedAfter: HeadMoved,
): Promise<void> {
  const { files, directory, excludedFromRestore } = open;
  const paths = edits.paths.filter((path) => !excludedFromRestore.has(path));
  if (paths.length === 0) return;
  const ownStart = node.directory === directory && node.base !== edits.from ? node.base : null;
  // A stage that changed nothing asks about the work before it.
  const start = ownStart ?? directory.worktree?.origin ?? state.checkpoints[0]?.tree ?? edits.from;
  const gone =
    (await changesAreGone(state, open, start, edits)) || (await finishedChangesAreGone(state, open, edits));
  const headMoved = !directory.worktree && (await headMovedAfter(directory.savedAt));
  const edited = new Set(paths);
  const discarded =
    kind === 'reject' &&
    mayRestore(node) &&
    (await changedPaths(files, start, edits.from)).some((path) => edited.has(path));
  if (gone || headMoved || discarded)
    throw problem('files-changed', {
      run: state.id,
      paths,
      headMoved,
      decision: { stage: node.path, gone, discarded },
    });
}

export function describeEdits({ paths }: Edits): string {
  return `These files were edited while the run waited, and it goes on with them: ${listSome(paths)}.`;
}
