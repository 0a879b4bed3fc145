// The worktree in which `pawl check` runs commands on other files than the workspace's, or without ignored ones.

import { mkdirSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { State } from '../../core/state';
import { problem } from '../../errors';
import { type Checkpoints, openCheckpoints } from '../../git/checkpoints/checkpoints';
import { isWithin } from '../../git/plumbing/paths';
import { type BaseCommit, ignoredPaths } from '../../git/repository/base-commit';
import type { Repository } from '../../git/repository/repository';
import type { FolderPair } from '../../git/worktrees/copy-entries';
import { copyIgnored } from '../../git/worktrees/copy-ignored';
import { createWorktree } from '../../git/worktrees/worktrees';
import { Hooks } from '../../owner/hooks';
import { enterWorktree, type SetUp, withCleanWorktree } from '../../runner/clean-worktree';
import type { Commands } from '../../runner/commands';
import { LocalRunner } from '../../runner/local-runner';
import { realPath } from '../../store/find-store';
import { isInside, portable } from '../../store/run-location';
import { sleep } from '../../system/timers';
import { wayToPresentCode } from './baseline';
import type { CheckOptions } from './result';
import { type LeftOut, type SavedFiles, saveFiles } from './saved-files';
import { withWorktreePath } from './worktree-paths';

export interface ScratchWorktree {
  runner: LocalRunner;
  /** Runs something with the base's files in place of the present ones. */
  atBase(body: () => Promise<void>): Promise<void>;
  /** Why a command may run the present code even there. */
  doubt: string | undefined;
}

export interface Source {
  /** Its `dir` is the check's own. */
  state: State;
  /** The workspace's. */
  commands: Commands;
  repository: Repository | undefined;
  saved: SavedFiles;
  base: BaseCommit | null;
}

/** Python and some build tools take a file for unchanged if it has the same size and was written in the same second. */
const SECOND_MS = 1020;

export function withScratchWorktree(
  source: Source,
  { plan, clean, signal }: CheckOptions,
  use: (worktree: ScratchWorktree) => Promise<void>,
  side: 'present' | 'base' = 'present',
): Promise<void> {
  const { state, commands: workspace, repository, saved, base } = source;
  const { store, coverage } = saved;
  const top = repository?.top ?? workspace.directory;
  const root = portable(top, workspace.directory);
  const fromTop = (paths: string[]): string[] => paths.map((each) => posix.join(root, each));
  const isolation = { link: fromTop(plan.isolation.link), copy: fromTop(plan.isolation.copy) };
  return withWorktreePath(state.dir, repository, async (worktree) => {
    const { path } = worktree;
    await createWorktree(worktree, {
      branch: null,
      commit: null,
      covered: { root, nested: coverage.nested },
      lockFds: [],
    });
    // A workspace's checks may use the packages beside it, so all of the work tree is brought over.
    const whole =
      root === '' ? saved : await saveFiles(store, top, { checkpoint: { exclude: [] }, isolation }, base);
    const putWhole = async (tree: string): Promise<void> => {
      await put(
        await openCheckpoints({
          store,
          root: path,
          coverage: whole.coverage,
          lockFds: [],
          index: `${path} top`,
        }),
        tree,
      );
      mkdirSync(join(path, root), { recursive: true });
    };
    await putWhole(whole[side]);

    const atBase = async (body: () => Promise<void>): Promise<void> => {
      await sleep(SECOND_MS - (Date.now() % 1000), signal);
      await putWhole(whole.base);
      await body();
      await sleep(SECOND_MS - (Date.now() % 1000), signal);
      await putWhole(whole.present);
    };
    const settings = { workspace, root, store, coverage, isolation: plan.isolation, lockFds: [] };
    const doubtOf = (paths: string[]): string | undefined =>
      base
        ? wayToPresentCode({
            from: top,
            to: path,
            paths,
            named: [...isolation.link, ...isolation.copy],
            environment: workspace.shared.environment,
          })
        : undefined;
    if (!clean) {
      const { files, commands } = await enterWorktree(path, settings);
      const paths = await bringIgnored(source, { from: top, to: path }, isolation);
      return use({ runner: new LocalRunner(commands, files), atBase, doubt: doubtOf(paths) });
    }

    const location = { ...state.location, workspace: workspace.directory };
    let fresh = workspace;
    const setUp: SetUp = (commands, unlinked, stop) => {
      fresh = commands;
      return new Hooks({ ...state, location }, commands).setUp(stop, unlinked);
    };
    const steps = { setUp, add: async () => path, remove: async () => {} };
    const cause = await withCleanWorktree({ ...settings, ...steps }, saved[side], signal, ({ files }) =>
      use({ runner: new LocalRunner(fresh, files), atBase, doubt: doubtOf(isolation.copy) }),
    );
    if (cause !== undefined) throw problem('check-setup-failed', { cause });
  });
}

async function put(files: Checkpoints, tree: string): Promise<void> {
  await files.restore((await files.prepareRestore(await files.snapshot(), tree)).rescue, tree);
}

/**
 * They are copied, unless `isolation.link` says that they may be shared. Through a link, a build of the base or of
 * the accepted checks would land in the workspace. A monorepo's links to its own packages lead to the worktree's.
 * Gives the paths that the worktree got.
 */
async function bringIgnored(
  { commands, saved }: Source,
  { from: top, to: path }: FolderPair,
  { link, copy: named }: LeftOut['isolation'],
): Promise<string[]> {
  const isCopied = (each: string): boolean => {
    const stats = statSync(join(top, each), { throwIfNoEntry: false });
    if (!(stats?.isFile() || stats?.isDirectory()) || link.some((shared) => isWithin(each, shared)))
      return false;
    // A folder that holds Pawl's own would be copied into itself.
    return ![path, saved.store, top].some((own) => isInside(realPath(join(top, each)), own));
  };
  const copy = [...new Set([...(await ignoredPaths(top)).filter(isCopied), ...named])];
  const warnings = copyIgnored(top, path, { link, copy });
  for (const message of warnings) commands.shared.observer({ type: 'notice', level: 'warning', message });
  return [...copy, ...link];
}
