// Takes files from checkpoints into the user's repository as `git add` would, with its filters, modes and line
// endings. They go by way of a scratch work tree and index, since the real ones may have moved on.

import { copyFileSync, mkdirSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import type { Coverage } from '../../core/event-fields';
import { withScratchFolder } from '../../system/scratch-folder';
import { applyChanges } from '../checkpoints/restore';
import { absolutePath, lstatAt } from '../plumbing/file-lookup';
import { isolatedGit } from '../plumbing/object-store';
import { foldersAbove, joinFields, parentOf } from '../plumbing/paths';
import { askGit, type Git, GitError, gitLine, runGit } from '../plumbing/run-git';
import type { Files, TreeChange } from '../plumbing/trees';
import { type HeldRepository, usersGit } from '../repository/branches';

export interface Committer extends HeldRepository {
  store: string;
  /** The workspace's path inside the repository. */
  root: string;
  /** Whether no commit may hold a path of the workspace. */
  isExcluded(path: string): boolean;
  coverage: Coverage | null;
}

export function checkpointsGit({ store, repository, lockFds }: Committer, folder = repository.top): Git {
  return { ...isolatedGit(join(store, 'files.git'), folder), lockFds };
}

export function inRepository({ root }: Committer, path: string): string {
  return root ? `${root}/${path}` : path;
}

/** The files of one name, such as `.gitignore`, in the folders that hold these paths. */
export function filesAbove(files: Files, name: string, paths: string[]): TreeChange[] {
  return namesAbove(name, paths).flatMap((path) => files.get(path) ?? []);
}

function namesAbove(name: string, paths: string[]): string[] {
  return [...new Set(['', ...paths.flatMap(foldersAbove)])].map((folder) => posix.join(folder, name));
}

/** Gives `body` the user's repository with an empty index, and a work tree that has only these files. */
export async function inScratchTree<T>(
  committer: Committer,
  files: TreeChange[],
  body: (git: Git) => Promise<T>,
): Promise<T> {
  const { repository, root } = committer;
  return withScratchFolder('pawl-commit-', async (scratch) => {
    const top = join(scratch, 'files');
    mkdirSync(join(top, root), { recursive: true });
    // No checkpoint has the rules of the folders above the workspace.
    for (const folder of root ? ['', ...foldersAbove(root)] : []) {
      for (const file of ['.gitignore', '.gitattributes'].map((name) => join(folder, name)))
        if (lstatAt(repository.top, file)?.isFile())
          copyFileSync(join(repository.top, file), join(top, file));
    }
    if (files.length > 0) await applyChanges(checkpointsGit(committer, join(top, root)), files);
    const variables = {
      GIT_DIR: repository.gitDir,
      GIT_WORK_TREE: top,
      GIT_INDEX_FILE: join(scratch, 'index'),
      PAWL_WORK_TREE: repository.top,
    };
    const git = usersGit(committer);
    return body({
      ...git,
      cwd: top,
      variables,
      settings: { ...git.settings, ...(await settingsFor(committer)) },
    });
  });
}

const IN_REAL_TREE = 'cd "$PAWL_WORK_TREE" || exit; GIT_WORK_TREE=$PAWL_WORK_TREE; unset GIT_INDEX_FILE; ';
/** It needs nothing of the real work tree, and cuts its input short if the file of that name there is small. */
const GIT_LFS = /\bgit[- ]lfs\b/;

/** Makes the settings that name things in the real work tree mean the same in a scratch one. */
async function settingsFor(committer: Committer): Promise<Record<string, string>> {
  const names = '^(filter\\..*\\.(clean|process)|core\\.(excludes|attributes)file)$';
  const found = await askGit(usersGit(committer), ['config', '-z', '--get-regexp', names]);
  const entries = (found ?? '').split('\0').map((entry) => entry.split('\n'));
  const settings: Record<string, string> = {};
  // The last value of a name counts.
  for (const [name = '', lines] of new Map(entries.map(([name, ...lines]) => [name, lines]))) {
    const value = lines.join('\n');
    if (!value) continue;
    if (name.startsWith('core.')) {
      if (!/^[~%]/.test(value)) settings[name] = resolve(committer.repository.top, value);
      continue;
    }
    if (!GIT_LFS.test(value)) settings[name] = IN_REAL_TREE + value;
    // Otherwise git takes the raw bytes when the filter fails.
    settings[name.replace(/\w+$/, 'required')] = 'true';
  }
  return settings;
}

/**
 * The tree `base` with these changes, under the `.gitattributes` files that `checkpoint` has. Null is empty.
 * Only beside the `latest` checkpoint do those on disk count.
 */
export async function treeWith(
  committer: Committer,
  base: string | null,
  changes: TreeChange[],
  checkpoint: Files,
  { latest } = { latest: true },
): Promise<string | null> {
  if (changes.length === 0) return base;
  const present = new Map(changes.filter(({ kind }) => kind !== 'deleted').map((each) => [each.path, each]));
  // Two spans can leave a file, and a folder, of one name.
  const paths = [...present.keys()].filter((path) => !foldersAbove(path).some((each) => present.has(each)));
  const deleted = changes.map(({ path }) => path).filter((path) => !present.has(path));
  const attributes = filesAbove(checkpoint, '.gitattributes', paths);
  const rules = paths.filter((path) => attributes.some((each) => each.path === path));
  const others = paths.filter((path) => !rules.includes(path));
  const written = (some: string[]): TreeChange[] => some.flatMap((path) => present.get(path) ?? []);

  return inScratchTree(committer, [...attributes, ...written(others)], async (git) => {
    const update = async (some: string[], ...args: string[]): Promise<void> => {
      const input = joinFields(some.map((path) => inRepository(committer, path)));
      if (some.length > 0)
        await runGit(git, ['update-index', ...args, '-z', '--stdin'], input).catch(asUserWroteIt);
    };
    if (latest) copyUncoveredAttributes(committer, git.cwd, others, checkpoint);
    await runGit(git, ['read-tree', base ?? '--empty']);
    await update(deleted, '--force-remove');
    await update(others, '--add', '--replace');
    // Last, since the version to commit may not be the one whose rules hold.
    const replacing = written(rules).map((each): TreeChange => ({ ...each, kind: 'modified' }));
    if (rules.length > 0)
      await applyChanges(checkpointsGit(committer, join(git.cwd, committer.root)), replacing);
    await update(rules, '--add', '--replace');
    return gitLine(git, ['write-tree']);
  });
}

/** Git obeys a `.gitattributes` that is ignored, which no checkpoint has. */
function copyUncoveredAttributes(
  committer: Committer,
  top: string,
  paths: string[],
  checkpoint: Files,
): void {
  const real = committer.repository.top;
  for (const path of namesAbove('.gitattributes', paths).filter((each) => !checkpoint.has(each))) {
    const file = inRepository(committer, path);
    if (lstatAt(real, file)?.isFile() && lstatAt(top, parentOf(file)) && !lstatAt(top, file))
      copyFileSync(absolutePath(real, file), absolutePath(top, file));
  }
}

/** Git quotes the command of a filter that failed. */
function asUserWroteIt({ message, status, path }: GitError): never {
  throw new GitError(message.replaceAll(IN_REAL_TREE, ''), status, path);
}
