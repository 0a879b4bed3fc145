// A restore is recorded as an intent, with its rescue, and then as done. Repeating one is harmless.

import { listSome } from '../../../compiler/reporting/wording';
import type { ActOf } from '../../core/actions';
import type { Tree } from '../../core/event-fields';
import type { Event } from '../../core/events';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { UnsavedEdits } from '../../git/checkpoints/unsaved-edits';
import { protectedBy } from '../../git/plumbing/globs';
import { foldersAbove, isTempFile, isToolCache } from '../../git/plumbing/paths';
import type { DirectoryFiles } from '../../runner/runner';
import type { Change } from '../../summary';
import { hookLogs } from '../files/hook-writes';
import type { Recorder } from '../recorder';

export interface RestorePlan {
  files: Checkpoints;
  target: string;
  rescue: string;
  changes: Change[];
}

interface RestoreContext {
  recorder: Recorder;
  directory: DirectoryFiles;
  quiet?: boolean;
  /** Files that the journal names already. If they are what is found, they need no rescue and no mention. */
  expected?: string;
  /** A snapshot that has only just been taken, which spares another. */
  snapshot?: Tree;
}

/** How often a restore goes back for files that are saved under it, before it gives up. */
const PASSES = 5;

/** Works out what a restore would do to the present files. */
export async function planRestore(
  directory: DirectoryFiles,
  act: ActOf<'restore'>,
  snapshot?: Tree,
): Promise<RestorePlan> {
  const { files } = directory;
  if (!files) throw new Error('A run without file checkpoints has nothing to restore');
  const current = snapshot ?? (await files.snapshot());
  const reaches = await reach(files, directory, act, current);
  // However narrow the restore, what a killed one left must not pass for anybody's work.
  const target = await files.withPathsFrom(current, act.tree, (path) => reaches(path) || isTempFile(path));
  if (target === current) return { files, target, rescue: current, changes: [] };
  return { files, target, ...(await files.prepareRestore(current, target)) };
}

/** Which paths the restore may touch. */
async function reach(
  files: Checkpoints,
  { excludedFromRestore, madeByHooks }: DirectoryFiles,
  act: ActOf<'restore'>,
  current: string,
): Promise<(path: string) => boolean> {
  if (act.from) {
    const merged = new Set((await files.changes(act.from, act.tree)).map(({ path }) => path));
    return (path) => merged.has(path);
  }
  if (act.cause !== 'protect') return (path) => !excludedFromRestore.has(path);
  const covers = protectedBy(act.protect);
  const logs = await hookLogs(files, madeByHooks, act.protect, { from: act.tree, to: current });
  return (path) => covers(path) && !logs.has(path);
}

/**
 * `move` is an event that must share the intent's record, and so comes after the rescue that can undo it.
 * It is `quiet` in a new worktree, which held nothing that anyone would want back.
 */
export async function restore(act: ActOf<'restore'>, context: RestoreContext, move?: Event): Promise<void> {
  const tree = await putFiles(act, context, move);
  context.recorder.record({ type: 'restore-finished', stage: act.stage, tree });
}

/** All of a restore but the record of its end. Gives the files that it leaves. */
export async function putFiles(
  act: ActOf<'restore'>,
  context: RestoreContext,
  move?: Event,
): Promise<string> {
  const first = await planRestore(context.directory, act, context.snapshot);
  await inPasses(first, (plan) => carryOut(act, context, plan, plan === first ? move : undefined));
  return first.target;
}

/** Carries out a plan, and then a new one for any files that were saved under it. */
export async function inPasses(
  first: RestorePlan,
  carry: (plan: RestorePlan) => Promise<void>,
): Promise<void> {
  let plan = first;
  for (let pass = 1; ; pass++) {
    try {
      return await carry(plan);
    } catch (error) {
      if (!(error instanceof UnsavedEdits) || pass === PASSES) throw error;
      plan = await planRemainder(first, error.paths);
    }
  }
}

/** Plans again for the paths where a file was saved meanwhile, so that a rescue of their own holds it. */
async function planRemainder({ files, target }: RestorePlan, paths: string[]): Promise<RestorePlan> {
  const left = new Set(paths);
  const above = new Set(paths.flatMap(foldersAbove));
  const reaches = (path: string): boolean =>
    left.has(path) || above.has(path) || foldersAbove(path).some((folder) => left.has(folder));
  const current = await files.snapshot();
  const rest = await files.withPathsFrom(current, target, reaches);
  return { files, target: rest, ...(await files.prepareRestore(current, rest)) };
}

async function carryOut(
  { stage, cause, from }: ActOf<'restore'>,
  { recorder, quiet, expected }: RestoreContext,
  plan: RestorePlan,
  move: Event | undefined,
): Promise<void> {
  const { files, target, rescue, changes } = plan;
  // A merge into the very files that it was planned on replaces nothing that the journal does not name.
  if (rescue === from) return files.restore(rescue, target);
  if (rescue === expected) {
    if (move) recorder.record(move);
    recorder.flush();
    return files.restore(rescue, target);
  }
  if (changes.length === 0 && !move) return;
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
  const unexpected = expected ? await files.changes(expected, rescue) : undefined;
  const onlyCaches = unexpected?.every(({ path }) => isToolCache(path));
  await restoreAndTell(recorder, plan, (done) => {
    if (!quiet && !onlyCaches)
      recorder.tell({
        type: 'restored',
        run: recorder.state.id,
        stage,
        cause,
        changes: done,
        rescue: checkpoint,
      });
  });
}

/** `tell` is given the changes that were made, also where some files had to be left for another pass. */
export async function restoreAndTell(
  recorder: Recorder,
  { files, target, rescue, changes }: RestorePlan,
  tell: (done: Change[]) => void,
): Promise<void> {
  try {
    await files.restore(rescue, target);
    tell(changes);
  } catch (error) {
    if (error instanceof UnsavedEdits) {
      const left = new Set(error.paths);
      const done = changes.filter(({ path }) => !left.has(path));
      if (done.length > 0) tell(done);
      recorder.notice('warning', `Changed while files were being restored: ${listSome(error.paths)}.`);
    }
    throw error;
  }
}
