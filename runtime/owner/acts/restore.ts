// A restore is recorded as an intent, with its rescue, and then as done. Repeating one is harmless.

import type { ActOf } from '../../core/actions';
import type { Event } from '../../core/events';
import type { Checkpoints } from '../../git/checkpoints';
import { protectedBy } from '../../git/globs';
import { isTempFile } from '../../git/paths';
import type { DirectoryFiles } from '../../runner/runner';
import type { Change } from '../../summary';
import type { Recorder } from '../recorder';

export interface RestorePlan {
  files: Checkpoints;
  target: string;
  rescue: string;
  changes: Change[];
}

/** Works out what a restore would do to the present files. */
export async function planRestore(directory: DirectoryFiles, act: ActOf<'restore'>): Promise<RestorePlan> {
  const { files } = directory;
  if (!files) throw new Error('A run without file checkpoints has nothing to restore');
  const current = await files.snapshot();
  const reaches = await reach(files, directory, act);
  // However narrow the restore, what a killed one left must not pass for anybody's work.
  const target = await files.withPathsFrom(current, act.tree, (path) => reaches(path) || isTempFile(path));
  if (target === current) return { files, target, rescue: current, changes: [] };
  return { files, target, ...(await files.prepareRestore(current, target)) };
}

/** Which paths the restore may touch. */
async function reach(
  files: Checkpoints,
  { excludedFromRestore }: DirectoryFiles,
  act: ActOf<'restore'>,
): Promise<(path: string) => boolean> {
  if (act.from) {
    const merged = new Set((await files.changes(act.from, act.tree)).map(({ path }) => path));
    return (path) => merged.has(path);
  }
  const covers = act.cause === 'protect' ? protectedBy(act.protect) : () => true;
  return (path) => covers(path) && !excludedFromRestore.has(path);
}

/**
 * `move` is an event that must share the intent's record, and so comes after the rescue that can undo it.
 * It is `quiet` in a new worktree, which held nothing that anyone would want back.
 */
export async function restore(
  act: ActOf<'restore'>,
  { recorder, directory, quiet }: { recorder: Recorder; directory: DirectoryFiles; quiet?: boolean },
  move?: Event,
): Promise<void> {
  const { stage, cause } = act;
  const { files, target, rescue, changes } = await planRestore(directory, act);
  if (rescue === act.from) {
    // A merge into the very files that it was planned on replaces nothing that the journal does not name.
    await files.restore(rescue, target);
  } else if (changes.length > 0 || move) {
    recorder.record({
      type: 'restore-started',
      stage,
      cause,
      rescue,
      paths: changes.map(({ path }) => path).filter((path) => !isTempFile(path)),
    });
    const checkpoint = recorder.state.checkpoints.at(-1)?.id ?? '';
    if (move) recorder.record(move);
    recorder.flush();
    await files.restore(rescue, target);
    if (!quiet)
      recorder.tell({ type: 'restored', run: recorder.state.id, stage, cause, changes, rescue: checkpoint });
  }
  recorder.record({ type: 'restore-finished', stage, tree: target });
}
