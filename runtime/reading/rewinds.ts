import type { Restore, State } from '../core/state';
import { PawlError } from '../errors';
import { Fold } from './fold';

/** The restore that a rewind or a fork has recorded, and not finished. */
export function owedRewind({ rest, progress: { restore } }: State): Restore | undefined {
  return !rest && restore?.cause === 'rewind' ? restore : undefined;
}

/** A run that cannot be read is not, since damage harms no other run. */
export function isRewinding(dir: string): boolean {
  try {
    return owedRewind(new Fold(dir).state) !== undefined;
  } catch (error) {
    if (error instanceof PawlError) return false;
    throw error;
  }
}

/** The stages that a resume would take up first. */
export function nextStages({ progress: { list } }: State): string[] {
  return [...list.stopped, ...list.running, ...list.ready].map(({ path }) => path);
}
