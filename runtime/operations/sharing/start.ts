// Shares a new run from its first record.

import { PawlError } from '../../errors';
import { isRemoteFailure, type Remote } from '../../git/remote/remote';
import type { Recorder } from '../../owner/recorder';
import { removeRun } from '../../store/layout';
import { runRef } from '../../store/shared/format';
import { readRemoteNote } from '../../store/shared/note';
import type { RunSummary } from '../../summary';
import { whileShared } from './take-up';

/** A run that the remote does not take is removed again, since nothing of it has started. */
export async function startShared(
  recorder: Recorder,
  remote: Remote,
  signal: AbortSignal | undefined,
  drive: () => Promise<RunSummary>,
): Promise<RunSummary> {
  const { id, dir, location } = recorder.state;
  try {
    return await whileShared(recorder, remote, { signal }, async (share) => {
      await share.start(signal);
      return drive();
    });
  } catch (error) {
    if (!recorder.share?.started) removeRun(dir);
    // The caller removes a run that its `start` hook refused.
    const pushed = readRemoteNote(dir)?.push;
    if (error instanceof PawlError && error.code === 'start-hook-failed' && !location.worktree && pushed)
      await remote.remove(new Map([[runRef(id), pushed.commit]])).catch((failure) => {
        if (!isRemoteFailure(failure)) throw failure;
      });
    throw error;
  }
}
