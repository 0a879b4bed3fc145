import type { Restore, State } from '../core/state';
import { PawlError } from '../errors';
import { isInside, workingFolder } from '../store/location';
import { Fold } from './fold';

/** The restore that a rewind or a fork has recorded, and not finished. */
export function owedRewind({ rest, progress: { restore } }: State): Restore | undefined {
  return !rest && restore?.cause === 'rewind' ? restore : undefined;
}

/** Whether a run owes one, inside that folder if one is given. Damage to it must harm no other run. */
export function isRewinding(dir: string, folder?: string): boolean {
  try {
    const { state } = new Fold(dir);
    if (!owedRewind(state)) return false;
    return folder === undefined || isInside(folder, workingFolder(dir, state.location));
  } catch (error) {
    if (error instanceof PawlError) return false;
    throw error;
  }
}

/** The stages that a resume would take up first. */
export function nextStages({ progress: { list } }: State): string[] {
  return [...list.stopped, ...list.running, ...list.ready].map(({ path }) => path);
}
