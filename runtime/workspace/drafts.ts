// The files that a restore writes beside their paths and then renames. A kill can leave one behind.
import { hash } from 'node:crypto';
import { posix } from 'node:path';
import { parentOf } from './paths';

/** The name is always the same, so the next restore clears up after one that was killed. */
export function draftOf(path: string): string {
  return posix.join(parentOf(path), `.pawl-${hash('sha1', path)}`);
}

export function isDraft(path: string): boolean {
  return /(^|\/)\.pawl-[0-9a-f]{40}$/.test(path);
}
