// What a bundle left out of a run's checkpoints. The journal stays as it was written, so that a run can come back
// to the copy that it continues. Its trees are replaced as it is read.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { problem } from '../errors';
import { briefNames } from '../git/coverage/newly-ignored';

export const LEFT_OUT_FILE = 'left-out.json';

export interface LeftOut {
  paths: string[];
  /** The files and artifacts that a push left out, wherever they held a secret's value. */
  secretFiles?: string[];
  /** For each tree that had any of them, the one that stands for it. */
  trees: Record<string, string>;
}

export function readLeftOut(runDir: string): LeftOut | undefined {
  const file = join(runDir, LEFT_OUT_FILE);
  if (!existsSync(file)) return undefined;
  try {
    const { paths, secretFiles, trees }: LeftOut = JSON.parse(readFileSync(file, 'utf8'));
    const ids = Object.entries(trees).flat();
    const lists = [paths, secretFiles ?? []];
    if (
      lists.every((list) => list.every((path) => typeof path === 'string')) &&
      ids.every((id) => /^[0-9a-f]{40}$/.test(id))
    )
      return { paths, ...(secretFiles && { secretFiles }), trees };
  } catch {
    // It is refused below, like one with the wrong content.
  }
  throw problem('store-failed', { cause: `${file} is damaged. Remove the run, and load its bundle again.` });
}

export function lackOfSecretFiles(leftOut: LeftOut | undefined): string | undefined {
  if (!leftOut?.secretFiles?.length) return undefined;
  return (
    `This copy of the run came without these, wherever they held a secret's value: ${briefNames(leftOut.secretFiles).join(', ')}. ` +
    'So stages that passed with them were proven on other files than it has. Put them in place, or rewind to the stage that writes them.'
  );
}

export function withTreesReplaced<T>(value: T, { trees }: LeftOut): T {
  return JSON.parse(JSON.stringify(value).replace(/(?<=")[0-9a-f]{40}(?=")/g, (id) => trees[id] ?? id));
}
