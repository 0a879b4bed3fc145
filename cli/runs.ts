import { findRun } from '../runtime/reading/runs';
import { locateStore } from '../runtime/store/locate';

/** The folder of the run that a command names, or else of the latest in this workspace. */
export function namedRun(id: string | undefined): string {
  const folder = process.cwd();
  return findRun(locateStore(folder), id, folder);
}
