// Names a person's uncommitted changes that work has thrown away, as `git checkout .` and `git clean` do.
import { join } from 'node:path';
import { listSome } from '../../../compiler/reporting/wording';
import { momentsUpTo } from '../../core/apply/timeline';
import type { Checkpoint, Moment, State } from '../../core/state';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { isolatedGit } from '../../git/plumbing/object-store';
import { GitError } from '../../git/plumbing/run-git';
import { compare, listFiles, type TreeChange } from '../../git/plumbing/trees';
import { committedFiles, readHead } from '../../git/repository/repository';
import { storeOfRun } from '../../store/layout';
import { portable } from '../../store/run-location';
import type { Recorder } from '../recorder';
import type { LockedWorkspace } from '../workspace-lock';
import { changedPaths } from './edits';

/** For a run that comes to rest. One with a worktree has left the person's own files alone. */
export async function warnOfDiscardedEdits(recorder: Recorder, locked: LockedWorkspace): Promise<void> {
  const { state } = recorder;
  const now = state.progress.workspace.tree;
  if (!now || !locked.files || state.location.worktree) return;
  const git = isolatedGit(join(storeOfRun(state.dir), 'files.git'), locked.workspace);
  const line = momentsUpTo(state.tip);
  const superseded = new Set<string>();
  for (const moment of line.toReversed()) {
    const { event } = moment;
    const edits = event.type === 'edits-found' && event.stage === null ? event : undefined;
    const tree = event.type === 'run-started' ? event.tree : edits?.to;
    if (!tree) continue;
    const edited = edits && new Set(edits.paths);
    const changes = await compare(git, tree, now);
    // What was only moved is still there.
    const present = new Set(changes.map(({ object }) => object));
    const replaced = changes.filter(
      ({ path, kind, oldObject = '' }) =>
        kind !== 'added' && !present.has(oldObject) && !superseded.has(path) && (edited?.has(path) ?? true),
    );
    for (const path of edited ?? []) superseded.add(path);
    const paths = await uncommittedAmong(state, locked, replaced).catch(unlessBroken);
    const holder = paths.length > 0 && (await lastHolding(state, locked.files, line, moment, tree, paths));
    if (holder)
      recorder.notice(
        'warning',
        `The run has removed changes that you had not committed, in ${listSome(paths)}. They are kept in checkpoint ${holder.id}. To get them back: pawl rewind ${state.id} --to ${holder.id}`,
      );
  }
}

/** Work may have broken its repository, which is no reason to lose its result. */
function unlessBroken(error: unknown): string[] {
  if (error instanceof GitError) return [];
  throw error;
}

/** Those that are gone and were in no commit, or are back to the commit that the run started from. */
async function uncommittedAmong(
  { moments }: State,
  { repository, workspace }: LockedWorkspace,
  changes: TreeChange[],
): Promise<string[]> {
  const started = moments.get(0)?.event;
  if (!repository || changes.length === 0 || started?.type !== 'run-started') return [];
  const [git, root] = [{ cwd: repository.top }, portable(repository.top, workspace)];
  const first = await listFiles(git, started.head, root);
  const suspects = changes.filter(({ path, oldObject }) => first.get(path)?.object !== oldObject);
  if (suspects.length === 0) return [];
  // Filters and line endings come between a file and its commit, so only git can say that the two agree.
  const [latest, clean] = await Promise.all([
    readHead(repository).then((head) => listFiles(git, head, root)),
    committedFiles(workspace),
  ]);
  return suspects
    .filter(({ path, kind }) =>
      kind === 'deleted'
        ? !first.has(path) && !latest.has(path)
        : clean.has(path) && latest.get(path)?.object === first.get(path)?.object,
    )
    .map(({ path }) => path);
}

/** A late checkpoint that has the paths as `tree` does, so that a rewind to it undoes little. */
async function lastHolding(
  { checkpoints }: State,
  files: Checkpoints,
  line: Moment[],
  since: Moment,
  tree: string,
  paths: string[],
): Promise<Checkpoint | undefined> {
  const positions = new Set(line.map(({ position }) => position));
  let candidates = checkpoints.filter(
    ({ at, kind }) => kind !== 'rescue' && at >= since.position && positions.has(at),
  );
  let found: Checkpoint | undefined;
  while (candidates.length > 0) {
    const middle = candidates.length >> 1;
    const changed = new Set(await changedPaths(files, tree, candidates[middle]?.tree ?? tree));
    const holds = !paths.some((path) => changed.has(path));
    if (holds) found = candidates[middle];
    candidates = holds ? candidates.slice(middle + 1) : candidates.slice(0, middle);
  }
  return found;
}
