// A run that is killed while its guard checks other files leaves those in the workspace.

import type { State } from '../core/state';
import { PawlError } from '../errors';
import { isInside, workingFolder } from '../store/run-location';
import { Fold } from './fold';

/** For a run that has no owner. */
export function swappedFilesNote({ id, progress }: State): string | undefined {
  const [node] = [...progress.workspace.holders.keys()].filter(
    ({ attempt, directory }) => attempt?.restore?.cause === 'swap' && directory === progress.workspace,
  );
  if (!node && progress.restore?.cause !== 'swap') return undefined;
  return `The guard of ${node?.path ?? 'the last recheck'} had other files in place, so some tests or code in the workspace are not the work's. To get the work's back: pawl resume ${id}`;
}

/** For another run that starts in the same workspace. A damaged run has nothing to say. */
export function swappedFilesWarnings(dir: string | undefined, folder: string): string[] {
  if (!dir) return [];
  try {
    const { state } = new Fold(dir);
    const note = isInside(folder, workingFolder(dir, state.location)) && swappedFilesNote(state);
    return note ? [`Run ${state.id} was interrupted here. ${note}`] : [];
  } catch (error) {
    if (error instanceof PawlError) return [];
    throw error;
  }
}
