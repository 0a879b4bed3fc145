// Takes a run's stages and files back together.

import { beforeStage, momentsUpTo } from '../core/apply/timeline';
import { branchAct } from '../core/decide/commits';
import { restoreAct } from '../core/decide/restores';
import type { Event, EventOf } from '../core/events';
import type { State } from '../core/state';
import { PawlError, problem } from '../errors';
import type { Branch } from '../owner/acts/act-context';
import { moveBranch } from '../owner/acts/branch';
import { restore } from '../owner/acts/restore';
import type { Sharing } from '../owner/drive-run';
import { syncWorkspace } from '../owner/files/sync-files';
import type { Recorder } from '../owner/recorder';
import { recordInterruptedGitUse, warnOfGitUse } from '../owner/repository/git-watch';
import { openBranch } from '../owner/repository/run-branch';
import { asOwner, tryLocked, withRecorder } from '../owner/run-lock';
import type { LockedWorkspace } from '../owner/workspace-lock';
import { rewindingRun, sharedWorkspace, type Workspace, withRunWorkspace } from '../owner/workspace-lock';
import type { Observer } from '../progress';
import { knownCheckpoint } from '../reading/history';
import { nextStages, pendingRewind } from '../reading/rewinds';
import { summarize } from '../reading/summarize';
import { withHeartbeat } from '../runner/processes/heartbeat';
import type { DirectoryFiles } from '../runner/runner';
import { removeOnceSaved, unusedWorktrees } from '../runner/worktree-removal';
import { ownFolder } from '../store/layout';
import { portable } from '../store/run-location';
import type { RunSummary } from '../summary';
import { knownStage } from './arguments';
import { checkManualEdits, checkRewind, openStoppedRun } from './resuming/manual-edits';
import { opener } from './sharing/opener';

export type Target = { before: string } | { to: string };

/** Leaves the run paused there. It undoes a person's edits only with `discard`. */
export function rewindRun(
  found: string,
  target: Target,
  options: Sharing & { observer?: Observer; discard?: boolean } = {},
): Promise<RunSummary> {
  const { observer, discard } = options;
  const dir = ownFolder(found);
  const goBack = async (recorder: Recorder): Promise<RunSummary> => {
    const event = rewindTo(recorder.state, target);
    await finishOtherRewind(dir, sharedWorkspace(recorder.state), observer);
    return withRunWorkspace(recorder, async (locked) => {
      await recordInterruptedGitUse(recorder, locked.repository);
      await checkRewind(recorder, await openStoppedRun(recorder.state, locked), event, discard);
      await withHeartbeat(dir, () => rewind(recorder, locked, openBranch(recorder.state, locked), event));
      await warnOfGitUse(recorder, locked.repository);
      await removeUnusedWorktrees(recorder, locked);
      return summarize(recorder.state, 'interrupted');
    });
  };
  return asOwner(dir, observer, goBack, opener(found, options));
}

/** The rewound stages will get new ones, and what a person has edited in the old ones is saved and named now. */
async function removeUnusedWorktrees(
  recorder: Recorder,
  { workspace, repository, lockFds }: LockedWorkspace,
): Promise<void> {
  const { state, observer } = recorder;
  const root = repository ? portable(repository.top, workspace) : '';
  const record = (event: Event): void => {
    recorder.record(event);
    recorder.flush();
  };
  for (const id of unusedWorktrees(state))
    await removeOnceSaved({ state, repository, root, lockFds, observer, record }, id);
}

export function rewindTo(state: State, target: Target): EventOf<'run-rewound'> {
  const { id: run, checkpoints } = state;
  if ('before' in target) {
    const point = beforeStage(state, knownStage(state, target.before));
    if (!point) throw problem('not-reached', { run, stage: target.before });
    return { type: 'run-rewound', ...point };
  }
  const { at, tree } = knownCheckpoint(run, checkpoints, target.to);
  return { type: 'run-rewound', to: at, tree };
}

/** One record both moves the stages and makes the restore pending, so a kill cannot part the two. */
export async function rewind(
  recorder: Recorder,
  directory: DirectoryFiles,
  branch: Branch | null,
  event: EventOf<'run-rewound'>,
): Promise<void> {
  if (event.tree) {
    await restore(restoreAct(null, { cause: 'rewind', tree: event.tree }), { recorder, directory }, event);
  } else {
    const rescue: Event = { type: 'restore-started', stage: null, cause: 'rewind', rescue: null, paths: [] };
    for (const each of [rescue, event]) recorder.record(each);
    recorder.notice(
      'warning',
      'This run has no file checkpoints, so only its stages move. Its files stay as they are.',
    );
    const { id: run } = recorder.state;
    recorder.tell({
      type: 'restored',
      run,
      stage: null,
      cause: 'rewind',
      changes: [],
      rescue: ownRescue(recorder.state) ?? '',
    });
  }
  await pauseThere(recorder, directory, branch);
}

async function pauseThere(
  recorder: Recorder,
  { files }: DirectoryFiles,
  branch: Branch | null,
): Promise<void> {
  const { state } = recorder;
  const move = branchAct(state);
  if (move) await moveBranch(move, { recorder, world: { branch } });
  await syncWorkspace(state, files);
  const cause = ownRescue(state) ? 'It was rewound.' : `It is a fork of ${state.ancestors.at(-1)}.`;
  const next = nextStages(state);
  const reason = next.length > 0 ? `${cause} It goes on with ${next.join(', ')}.` : cause;
  recorder.record({ type: 'run-rested', status: 'paused', reason });
  recorder.flush();
}

/** Finishes a rewind or a fork that was killed before its files were in place. Any other run is left alone. */
export async function finishRewind(dir: string, observer?: Observer): Promise<void> {
  await tryLocked(dir, () =>
    withRecorder(dir, observer, async (recorder) => {
      const { state } = recorder;
      if (!pendingRewind(state)) return;
      // The rewind's own rescue has the files from before it, and was never reported.
      const rescue = ownRescue(state);
      await putFilesInPlace(recorder);
      recorder.notice(
        'info',
        rescue
          ? `Finished the interrupted rewind of run ${state.id}. To undo it: pawl rewind ${state.id} --to ${rescue}`
          : `Finished making the fork ${state.id}, which was interrupted.`,
      );
    }),
  );
}

/** Finishes another run's rewind in this workspace, so that `dir` does not start from half-restored files. */
export async function finishOtherRewind(
  dir: string,
  workspace: Workspace | undefined,
  observer?: Observer,
): Promise<void> {
  const other = workspace && rewindingRun(dir, workspace);
  try {
    if (other) await finishRewind(other, observer);
  } catch (error) {
    // Locking the workspace is refused next, with an error that names the run.
    if (!(error instanceof PawlError)) throw error;
  }
}

/** Restores the files of a rewind that is already recorded, and leaves the run paused. */
export function putFilesInPlace(recorder: Recorder): Promise<void> {
  const { state } = recorder;
  return withRunWorkspace(recorder, async (locked) => {
    await checkManualEdits(recorder, await openStoppedRun(state, locked), undefined);
    await withHeartbeat(state.dir, () => completeRewind(recorder, locked, openBranch(state, locked)));
    await removeUnusedWorktrees(recorder, locked);
  });
}

export async function completeRewind(
  recorder: Recorder,
  directory: DirectoryFiles,
  branch: Branch | null,
): Promise<void> {
  const pending = pendingRewind(recorder.state);
  if (pending) await restore(restoreAct(null, pending), { recorder, directory });
  await pauseThere(recorder, directory, branch);
}

/** The rescue checkpoint that the latest rewind made. A fork's rewind makes none. */
function ownRescue({ tip, checkpoints }: State): string | undefined {
  const rewound = momentsUpTo(tip).findLast(({ event }) => event.type === 'run-rewound');
  return checkpoints.findLast(({ kind, at }) => kind === 'rescue' && at + 1 === rewound?.position)?.id;
}
