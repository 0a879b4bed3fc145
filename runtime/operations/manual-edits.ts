// Refuses a resume whose restore would undo a person's edits, unless they chose `--restore` or `--keep-files`.

import { pendingRestores } from '../core/decide/restores';
import { problem } from '../errors';
import { changedSince } from '../git/checkpoints';
import { headMovedSince } from '../git/repository';
import { planRestore } from '../owner/acts/restore';
import type { Recorder } from '../owner/recorder';
import type { LockedWorkspace } from '../owner/workspace-lock';
import { lastActive } from '../runner/processes/heartbeat';

export async function checkManualEdits(
  recorder: Recorder,
  locked: LockedWorkspace,
  choice: 'restore' | 'keep' | undefined,
): Promise<void> {
  const { state } = recorder;
  const { workspace, repository } = locked;
  if (choice === 'restore' || locked.rebuilt) return;
  for (const { act, optional } of pendingRestores(state)) {
    if (choice !== 'keep') {
      const { changes } = await planRestore(locked, act);
      if (changes.length === 0) continue;
      const stopped = lastActive(state.dir);
      const paths = changedSince(workspace, changes, stopped);
      const headMoved = repository !== undefined && (await headMovedSince(repository, state.head, stopped));
      if (paths.length === 0 && !headMoved) continue;
      if (!optional) throw problem('files-changed', { run: state.id, paths, headMoved });
    }
    recorder.record({ type: 'restore-waived', stage: act.stage });
  }
}
