// Comparing checkpoints, for a reader that has no workspace and holds no lock.
import { join } from 'node:path';
import type { Change } from '../summary';
import { isolatedGit } from './objects';
import { compare, patch, plain, type Tree } from './trees';

export interface Diff {
  changes: Change[];
  /** A unified diff for people. */
  patch: string;
}

export async function readDiff(store: string, from: Tree, to: Tree): Promise<Diff> {
  const git = isolatedGit(join(store, 'files.git'), store);
  return { changes: plain(await compare(git, from, to)), patch: await patch(git, from, to) };
}
