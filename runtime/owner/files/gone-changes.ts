// Whether a person's edits have taken a run's changes away, rather than built on them.

import { momentsUpTo } from '../../core/apply/timeline';
import type { Moment, State } from '../../core/state';
import { isWithin } from '../../git/plumbing/paths';
import { changedPaths, type Edits, type OpenDirectory } from './edits';

/** Whether the changes from `start` to the files before the edits are gone. With `only`, just those paths count. */
export async function changesAreGone(
  state: State,
  open: OpenDirectory,
  start: string,
  edits: Edits,
  only?: Set<string>,
): Promise<boolean> {
  const work = (await open.files.changes(start, edits.from)).filter(
    ({ path }) => !open.excludedFromRestore.has(path) && (only?.has(path) ?? true),
  );
  const edited = new Set(edits.paths);
  // A plain `git stash` takes the changes to old files, and leaves the new ones.
  const suspects = [work, work.filter(({ kind }) => kind !== 'added')]
    .map((some) => some.map(({ path }) => path))
    .filter((paths) => paths.length > 0 && paths.every((path) => edited.has(path)));
  if (suspects.length === 0) return false;
  const undone = await undonePaths(state, open, start, edits, suspects.flat());
  return suspects.some((paths) => paths.every((path) => undone.has(path)));
}

/** A file may hold other edits as well, so a change is undone when taking it out again would do nothing. */
async function undonePaths(
  state: State,
  { files, directory }: OpenDirectory,
  start: string,
  { from, to }: Edits,
  paths: string[],
): Promise<Set<string>> {
  const takeOut = async (some: Set<string>): ReturnType<typeof files.merge> =>
    files.merge(from, to, await files.withPathsFrom(from, start, (path) => some.has(path)));
  const undone = new Set(paths);
  let merged = await takeOut(undone);
  const conflicts = 'conflicts' in merged ? merged.conflicts : [];
  const unclear = paths.filter((path) => conflicts.some((each) => isWithin(path, each)));
  for (const path of unclear) undone.delete(path);
  if (unclear.length > 0) merged = await takeOut(undone);
  for (const path of 'tree' in merged ? await changedPaths(files, to, merged.tree) : paths)
    undone.delete(path);
  if (unclear.length === 0) return undone;
  // Where the same lines have been changed again, only git can tell a rewrite from a removal.
  const taken = await files.takenBack({ timeMs: directory.savedAt, head: state.head });
  for (const path of unclear) if (taken.has(path)) undone.add(path);
  return undone;
}

/** Whether the workspace has lost the changes of the work that the run will not do again. */
export async function finishedChangesAreGone(
  state: State,
  open: OpenDirectory,
  edits: Edits,
): Promise<boolean> {
  if (open.stage !== null || edits.paths.length === 0) return false;
  const moments = momentsUpTo(state.tip);
  const finished = moments.slice(0, moments.findLastIndex((moment) => finishesWork(state, moment)) + 1);
  const [start, end] = [moments[0]?.tree, finished.at(-1)?.tree];
  if (!start || !end) return false;
  // What a person changed along the way is theirs to take back.
  const earlier = finished.flatMap(({ event }) =>
    event.type === 'edits-found' && event.stage === null ? event : [],
  );
  const paths = new Set<string>();
  let from = start;
  for (const edit of [...earlier, { from: end, to: end }]) {
    for (const path of await changedPaths(open.files, from, edit.from)) paths.add(path);
    from = edit.to;
  }
  return changesAreGone(state, open, start, edits, paths);
}

function finishesWork({ progress }: State, { event }: Moment): boolean {
  if (event.type === 'stage-finished') return event.status === 'passed';
  if (event.type !== 'work-finished' || event.failure) return false;
  return progress.byPath.get(event.stage)?.stage.effect === 'once';
}
