// Makes copies of checkpoints without their newly ignored files, for a bundle.

import { join } from 'node:path';
import { withScratchFolder } from '../../system/scratch-folder';
import { IndexFile } from '../plumbing/index-file';
import type { ObjectStore } from '../plumbing/object-store';
import { asLines } from '../plumbing/packs';
import { type Git, runGit } from '../plumbing/run-git';
import { filesOf, parseChanges, type TreeChange, type TreeId } from '../plumbing/trees';
import { ignoredBy, isGitignore, untracked } from './newly-ignored';

/**
 * A file counts in every tree, also in those from before it was ignored. But one that the run goes on with, in
 * `current`, is not lost to a rule that has since been taken back. `folder` is where the run works.
 */
export async function newlyIgnored(
  { git }: ObjectStore,
  folder: string,
  trees: TreeId[],
  current: TreeId[],
): Promise<string[]> {
  const paths = new Set<string>();
  const gitignores = new Map<string, TreeChange>();
  const ruleSets = new Map<string, TreeChange[]>();
  for (const changes of await changesThrough(git, trees)) {
    for (const change of changes) {
      paths.add(change.path);
      if (isGitignore(change)) gitignores.set(change.path, change);
      else gitignores.delete(change.path);
    }
    const files = [...gitignores.values()];
    ruleSets.set(String(files.map(({ path, object }) => object + path).sort()), files);
  }

  const ignored = new Set<string>();
  for (const files of ruleSets.values())
    for (const path of await ignoredBy(git, files, [...paths])) ignored.add(path);
  // The workspace comes first, and has the say over a worktree that was made before its latest rules.
  const settled = new Set<string>();
  for (const tree of ignored.size > 0 ? current : []) {
    const files = await filesOf(git, tree);
    const still = await ignoredBy(git, files.filter(isGitignore), [...ignored]);
    for (const path of still) settled.add(path);
    for (const { path } of files) if (!settled.has(path)) ignored.delete(path);
  }
  return untracked(folder, [...ignored]);
}

/** The files of the first tree, and then what each of the others changes. */
export async function changesThrough(git: Git, trees: TreeId[]): Promise<TreeChange[][]> {
  const [first, ...rest] = trees;
  if (!first) return [];
  const pairs = rest.map((tree, index) => `${trees[index]} ${tree}`);
  const steps = await runGit(git, ['diff-tree', '--stdin', '-r', '-z'], asLines(pairs));
  return [await filesOf(git, first), ...splitSteps(steps, pairs)];
}

/** Git repeats each pair that it reads, and follows it with that pair's changes. */
function splitSteps(output: Buffer, pairs: string[]): TreeChange[][] {
  let start = 0;
  return pairs.map((pair, index) => {
    start += pair.length + 1;
    const next = pairs[index + 1];
    const end = next ? output.indexOf(`${next}\n`, start) : output.length;
    const changes = parseChanges(output.subarray(start, end));
    start = end;
    return changes;
  });
}

/** For each tree that has any of the paths, the one without them. */
export async function withoutPaths(
  objects: ObjectStore,
  trees: TreeId[],
  paths: string[],
): Promise<Record<TreeId, TreeId>> {
  const replaced: Record<TreeId, TreeId> = {};
  return withScratchFolder('pawl-', async (folder) => {
    const index = new IndexFile(objects, join(folder, 'index'));
    for (const tree of trees) {
      await index.load(tree);
      await index.remove(paths);
      const left = await index.write();
      if (left !== tree) replaced[tree] = left;
    }
    return replaced;
  });
}
