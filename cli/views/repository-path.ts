import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { isInside } from '../../runtime/store/run-location';

/** The top of the repository that holds a folder, or else that folder. Code hosts name files from there. */
export function repositoryRoot(folder: string): string {
  for (let place = folder; ; place = dirname(place)) {
    if (existsSync(join(place, '.git'))) return place;
    if (dirname(place) === place) return folder;
  }
}

/** A file's path from `top`, with forward slashes. Undefined for a file outside it. */
export function pathFrom(top: string, file: string): string | undefined {
  const path = resolve(file);
  return isInside(top, path) ? relative(top, path).replaceAll(sep, '/') : undefined;
}
