// After a power cut, a file may be empty, old or missing, although a checkpoint has it whole.

import { listSome } from '../../../compiler/reporting/wording';
import { keepsFiles } from '../../core/conversation';
import { hasStarted } from '../../core/decide/once-effects';
import { stoppedWhileWriting } from '../../core/decide/restores';
import type { Event } from '../../core/events';
import type { State } from '../../core/state';
import { changedPaths, type OpenDirectory } from '../../owner/files/edits';
import type { Stop } from '../../runner/processes/heartbeat';
import type { Change } from '../../summary';

/** `now`, with each path that has lost its writes as the directory's last checkpoint has it. */
export async function withoutLostWrites(
  state: State,
  { files, directory }: OpenDirectory,
  now: string,
  stop: Stop,
): Promise<string> {
  const saved = directory.tree ?? now;
  // A run syncs what it changed before it rests, so there only the plainest damage is taken for such.
  const synced = state.rest !== null && !stop.unclean;
  // An agent keeps what it wrote after its last checkpoint, but only if that is sure to be whole.
  const agentStopped =
    stop.unclean && [...directory.holders.keys()].some(({ attempt }) => attempt && keepsFiles(attempt));
  const untouchedSince = agentStopped ? Math.max(stop.time, directory.savedAt) : directory.savedAt;
  // Work that was only killed may itself have emptied or deleted a file.
  const writing = stoppedWhileWriting(state, directory) && !agentStopped && !stop.powerCut;
  const isLost = ({ path, kind }: Change): boolean => {
    const { changedAt, empty } = files.stat(path);
    // It differs from the checkpoint, and yet nobody has touched it since that was taken.
    const untouched = changedAt <= untouchedSince;
    // Files keep their times when a person moves their folder.
    if (kind === 'added') return (untouched && stop.unclean) || (agentStopped && empty);
    if (synced) return untouched && empty;
    return untouched || (stop.unclean && !writing && (empty || kind === 'deleted'));
  };
  const lost = new Set((await files.changes(saved, now)).filter(isLost).map(({ path }) => path));
  return lost.size === 0 ? now : files.withPathsFrom(now, saved, (path) => lost.has(path));
}

/**
 * `once` work that was cut short keeps its files if its probe finds the effect, and no checkpoint has those.
 * So where they may have lost writes, a person is asked in the probe's place.
 */
export async function doubtOnceWork(
  state: State,
  { files, directory }: OpenDirectory,
  now: string,
  stop: Stop,
): Promise<Event[]> {
  const [node] = [...directory.holders.keys()].filter(
    ({ stage, attempt, identity }) =>
      stage.effect === 'once' &&
      attempt?.restore?.cause === 'resume' &&
      !attempt.work &&
      !attempt.request &&
      attempt.probed?.found !== 'unknown' &&
      !attempt.redo.includes(identity) &&
      hasStarted(state, identity),
  );
  if (!node || !stop.unclean || !directory.tree) return [];
  const damaged = (await changedPaths(files, directory.tree, now)).filter((path) => {
    const { changedAt, empty } = files.stat(path);
    return empty && changedAt > directory.savedAt;
  });
  if (!stop.powerCut && damaged.length === 0) return [];
  const message = [
    'After what may have been a power cut, the files that it wrote can be empty, old or missing.',
    ...(damaged.length > 0 ? [`These were found empty: ${listSome(damaged)}.`] : []),
    'If it took effect, its files stand as they are, so mend them first.',
  ].join(' ');
  return [{ type: 'probe-finished', stage: node.path, found: 'unknown', message, damaged }];
}

/** The files of doubted `once` work that a person was asked to mend. */
export function filesToMend({ directory }: OpenDirectory): Set<string> {
  return new Set(
    [...directory.holders.keys()].flatMap(({ attempt }) =>
      attempt?.work ? [] : (attempt?.probed?.damaged ?? []),
    ),
  );
}
