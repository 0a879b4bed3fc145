// A worktree that holds only what a clone of a tree would, so that checks in it cannot rest on ignored files.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Plan } from '../../compiler/plan';
import type { Coverage } from '../core/event-fields';
import { type Checkpoints, openCheckpoints } from '../git/checkpoints/checkpoints';
import { onlyIncluded } from '../git/coverage/covered-files';
import { ignoredIn } from '../git/coverage/newly-ignored';
import { EMPTY_TREE } from '../git/plumbing/trees';
import { forWorktree } from '../git/repository/inherited-variables';
import { Commands } from './commands';
import { LocalRunner } from './local-runner';
import type { Runner } from './runner';

/** Does what `isolation` asks to a fresh worktree. Gives what went wrong, if anything did. */
export type SetUp = (
  commands: Commands,
  isolation: Plan['isolation'],
  signal: AbortSignal,
) => Promise<string | undefined>;

export interface WorktreeSettings {
  /** The commands of the directory that the worktree is made from. */
  workspace: Commands;
  /** The workspace's path inside a worktree. */
  root: string;
  store: string;
  coverage: Coverage;
  isolation: Plan['isolation'];
  lockFds: number[];
}

export interface CleanWorktree extends WorktreeSettings {
  setUp: SetUp;
  /** Makes a worktree, where it is found again after a kill, and gives its path. */
  add(): Promise<string>;
  remove(): Promise<unknown>;
}

/** Gives `use` a runner in a fresh worktree of the tree, which is gone afterwards. Gives why set-up failed, if it did. */
export async function withCleanWorktree(
  options: CleanWorktree,
  tree: string,
  signal: AbortSignal,
  use: (runner: Runner) => Promise<void>,
): Promise<string | undefined> {
  // A link would lead to the very files that may have been changed unseen.
  const isolation = { ...options.isolation, link: [] };
  try {
    const { files, commands } = await enterWorktree(await options.add(), { ...options, isolation });
    const cloned = await asCloned(files, options, tree);
    await files.restore((await files.prepareRestore(await files.snapshot(), cloned)).rescue, cloned);
    const failure = await options.setUp(commands, isolation, signal);
    if (failure === undefined && !signal.aborted) await use(new LocalRunner(commands, files));
    return failure;
  } finally {
    await options.remove();
  }
}

export async function enterWorktree(
  path: string,
  { workspace, root: inside, store, coverage, isolation, lockFds }: WorktreeSettings,
): Promise<{ files: Checkpoints; commands: Commands }> {
  const { shared, directory } = workspace;
  const root = join(path, inside);
  mkdirSync(root, { recursive: true });
  const files = await openCheckpoints({ store, root, coverage, lockFds });
  const commands = new Commands(
    { ...shared, environment: await forWorktree(shared.environment, root, isolation) },
    root,
    isolation.link.map((each) => join(directory, each)),
  );
  return { files, commands };
}

/** Checkpoints also hold what `checkpoint.include` names, and what has been ignored since the run began. */
async function asCloned(
  files: Checkpoints,
  { workspace, store, coverage }: WorktreeSettings,
  tree: string,
): Promise<string> {
  const paths = await files.paths(tree);
  const ignored = new Set([
    ...(await ignoredIn(store, workspace.directory, tree, paths)),
    ...(await onlyIncluded(coverage, paths)),
  ]);
  return ignored.size > 0 ? files.withPathsFrom(tree, EMPTY_TREE, (path) => ignored.has(path)) : tree;
}
