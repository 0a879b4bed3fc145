// After a power cut, a file may be empty, old or missing, although a checkpoint has it whole.

import { keepsFiles } from '../core/conversation';
import { stoppedWhileWriting } from '../core/decide/restores';
import type { State } from '../core/state';
import type { OpenDirectory } from '../owner/edits';
import type { lastStop } from '../runner/processes/heartbeat';
import type { Change } from '../summary';

/** `now`, with each path that has lost its writes as the directory's last checkpoint has it. */
export async function withoutLostWrites(
  state: State,
  { files, directory }: OpenDirectory,
  now: string,
  stop: ReturnType<typeof lastStop>,
): Promise<string> {
  const saved = directory.tree ?? now;
  // A run syncs what it changed before it rests, so there only the plainest damage is taken for such.
  const synced = state.rest !== null && !stop.unclean;
  // An agent keeps what it wrote after its last checkpoint, but only if that is sure to be whole.
  const agentStopped =
    stop.unclean && [...directory.holders.keys()].some(({ attempt }) => attempt && keepsFiles(attempt));
  const untouchedSince = agentStopped ? Math.max(stop.time, directory.savedAt) : directory.savedAt;
  const writing = stoppedWhileWriting(state, directory) && !agentStopped;
  const isLost = ({ path, kind }: Change): boolean => {
    const { changedAt, empty } = files.stat(path);
    // It differs from the checkpoint, and yet nobody has touched it since that was taken.
    const untouched = changedAt <= untouchedSince;
    // Files keep their times when a person moves their folder.
    if (kind === 'added') return untouched && stop.unclean;
    if (synced) return untouched && empty;
    return untouched || (stop.unclean && !writing && (empty || kind === 'deleted'));
  };
  const lost = new Set((await files.changes(saved, now)).filter(isLost).map(({ path }) => path));
  return lost.size === 0 ? now : files.withPathsFrom(now, saved, (path) => lost.has(path));
}
