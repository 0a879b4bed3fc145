import type { Restore } from '../core/attempt-parts';
import type { State } from '../core/state';
import { PawlError } from '../errors';
import { isInside, workingFolder } from '../store/run-location';
import { Fold } from './fold';

/** The restore that a rewind or a fork has recorded, and not finished. */
export function pendingRewind({ rest, progress: { restore } }: State): Restore | undefined {
  return !rest && restore?.cause === 'rewind' ? restore : undefined;
}

/** Whether a run has an unfinished rewind, inside `folder` if that is given. A damaged run has none. */
export function isRewinding(dir: string, folder?: string): boolean {
  try {
    const { state } = new Fold(dir);
    if (!pendingRewind(state)) return false;
    return folder === undefined || isInside(folder, workingFolder(dir, state.location));
  } catch (error) {
    if (error instanceof PawlError) return false;
    throw error;
  }
}

const MOST_NEXT = 20;

/** The innermost stages that a resume would take up first. There may be thousands, so it names only some. */
export function nextStages({ progress }: State): string[] {
  const running = [...progress.running];
  const lists = [
    progress.list,
    ...running.flatMap(({ attempt }) => (attempt?.ending ? [] : (attempt?.inside?.list ?? []))),
  ];
  const ready = lists.flatMap(({ ready }) =>
    Object.values(ready).flatMap(({ nodes, head }) => nodes.slice(head, head + MOST_NEXT)),
  );
  const own = running.filter(({ attempt }) => !attempt?.inside?.list.remaining || attempt.ending);
  const next = [...progress.stopped, ...own, ...ready.filter(({ status }) => status === 'pending')];
  return next.slice(0, MOST_NEXT).map(({ path }) => path);
}
