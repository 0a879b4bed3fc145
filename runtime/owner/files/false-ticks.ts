// The ticks that no pass stands behind, in a run that is not going on.

import { existsSync } from 'node:fs';
import { listSome } from '../../../compiler/reporting/wording';
import { hasTicks } from '../../core/ticks';
import { PawlError } from '../../errors';
import type { Checkpoints } from '../../git/checkpoints/checkpoints';
import { lastStop } from '../../runner/processes/heartbeat';
import { workingFolder } from '../../store/run-location';
import type { Recorder } from '../recorder';
import { withRunWorkspace } from '../workspace-lock';
import { changedPaths } from './edits';
import { tickedBoxes, withoutOwnTicks } from './ticked-trees';

/** For a run whose owner was killed. A list that has changed since then may have a person's ticks, and is left. */
export async function takeBackKilledTicks(recorder: Recorder): Promise<void> {
  const { dir, location, progress, rest } = recorder.state;
  const killed = [...progress.running].filter(
    ({ stage, attempt, directory }) => hasTicks(stage) && attempt?.live && !directory.worktree,
  );
  if (rest || killed.length === 0) return;
  // A worktree that is gone has no ticks, and would be built again.
  if (!existsSync(workingFolder(dir, location))) return;
  const stop = lastStop(dir);
  const warn = (paths: string[], why: string): void =>
    recorder.notice(
      'warning',
      `Check the ticks in ${listSome(paths)}, which killed work may have made. ${why}`,
    );
  try {
    await withRunWorkspace(recorder, async ({ files }) => {
      if (!files) return;
      for (const node of killed) {
        const now = await files.snapshot();
        const cleared = await withoutOwnTicks(files, node, now);
        const paths = await changedPaths(files, now, cleared);
        const edited = paths.filter((path) => files.stat(path).changedAt > stop.time);
        const taken = paths.filter((path) => !edited.includes(path));
        await files.restore(now, await files.withPathsFrom(now, cleared, (path) => taken.includes(path)));
        if (taken.length > 0) recorder.notice('info', `Took back the ticks in ${listSome(taken)}.`);
        if (edited.length > 0) warn(edited, 'They stay, as there have been edits since the run stopped.');
      }
    });
  } catch (error) {
    // A workspace that is busy must not keep the run from being cancelled.
    if (!(error instanceof PawlError)) throw error;
    warn(
      killed.flatMap(({ stage }) => Object.keys(stage.ticks)),
      error.message,
    );
  }
}

/** A tick from before the run is a person's, so a failure does not clear it. */
export async function warnOfStandingTicks(recorder: Recorder, files: Checkpoints | null): Promise<void> {
  const { list, workspace } = recorder.state.progress;
  if (!files || !workspace.tree) return;
  for (const { path, stage, status } of list.members.values()) {
    if (status !== 'failed') continue;
    for (const [file, names] of Object.entries(stage.ticks)) {
      const boxes = await tickedBoxes(files, workspace.tree, file);
      const standing = names.filter((name) => boxes.get(name));
      if (standing.length > 0)
        recorder.notice(
          'warning',
          `Stage ${path} failed, but boxes that were ticked before it began stay so, in ${file}: ${listSome(standing)}.`,
        );
    }
  }
}
