// A run's checkpoints as they go to another store: without the files that have been ignored since it started.

import { hash } from 'node:crypto';
import type { State } from '../core/state';
import { problem } from '../errors';
import { includedBy } from '../git/coverage/chosen-files';
import { newlyIgnored, withoutPaths } from '../git/coverage/leave-out';
import type { ObjectStore } from '../git/plumbing/object-store';
import { existingObjects } from '../git/plumbing/packs';
import type { LeftOut } from './left-out';
import { existingWorkingFolder } from './run-location';

/** The trees without which a run cannot go on, or go back. */
export function treesOf({ checkpoints, progress }: State): string[] {
  return [...checkpoints, progress.workspace, progress.restore].flatMap((holder) => holder?.tree ?? []);
}

export interface Portable {
  objects: ObjectStore;
  trees: string[];
  /** The one that has the workspace's files. */
  latest: string | null;
  leftOut: LeftOut | undefined;
}

/** `ids` are all that its records name. A caller that asks again and again keeps `standIns` for the next time. */
export async function portableCheckpoints(
  objects: ObjectStore,
  { state, leftOut: before }: { state: State; leftOut: LeftOut | undefined },
  ids: string[],
  standIns = new Map<string, string>(),
): Promise<Portable> {
  const { progress } = state;
  const named = new Set(ids.map((id) => before?.trees[id] ?? id));
  const stored = new Set(await existingObjects(objects.git, 'tree', [...named]));
  const lost = treesOf(state).find((tree) => !stored.has(tree));
  if (lost)
    throw problem('store-failed', { cause: `The store has lost the files ${lost} of run ${state.id}.` });

  const trees = [...stored];
  const latest = progress.workspace.tree;
  const directories = new Set([
    progress.workspace,
    ...[...progress.running].map(({ directory }) => directory),
  ]);
  const current = [...directories].flatMap(({ tree }) => tree ?? []);
  const paths = await ignoredSinceStart(objects, state, trees, current);
  if (paths.length === 0) return { objects, trees, latest, leftOut: before };

  const key = hash('sha1', JSON.stringify(paths.toSorted()));
  const fresh = trees.filter((tree) => !standIns.has(key + tree));
  const made = await withoutPaths(objects, fresh, paths);
  for (const tree of fresh) standIns.set(key + tree, made[tree] ?? tree);
  const whole = { objects, trees, latest, leftOut: before };
  return withStandIns(whole, (tree) => standIns.get(key + tree) ?? tree, { paths });
}

/** The files of the trees that the run has come to ignore. `current` are the trees that it goes on with. */
export async function ignoredSinceStart(
  objects: ObjectStore,
  { dir, location, coverage }: State,
  trees: string[],
  current: string[],
): Promise<string[]> {
  const folder = existingWorkingFolder(dir, location);
  const included = coverage && includedBy(coverage);
  return (await newlyIgnored(objects, folder, trees, current)).filter((path) => !included?.(path));
}

/** The last argument names what the stand-ins lack. */
export function withStandIns(
  { objects, trees, latest, leftOut: before }: Portable,
  replace: (tree: string) => string,
  { paths = [], secretFiles = [] }: Partial<LeftOut>,
): Portable {
  const replaced = trees.filter((tree) => replace(tree) !== tree).map((tree) => [tree, replace(tree)]);
  const earlier = Object.entries(before?.trees ?? {}).map(([tree, standIn]) => [tree, replace(standIn)]);
  const held = [...new Set([...(before?.secretFiles ?? []), ...secretFiles])].sort();
  const leftOut = {
    paths: [...new Set([...(before?.paths ?? []), ...paths])].sort(),
    ...(held.length > 0 && { secretFiles: held }),
    trees: Object.fromEntries([...replaced, ...earlier]),
  };
  return { objects, trees: [...new Set(trees.map(replace))], latest: latest && replace(latest), leftOut };
}
