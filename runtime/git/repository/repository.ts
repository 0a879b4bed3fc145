// The user's repository, which is only ever read.

import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { splitFields } from '../plumbing/paths';
import { askGit, GitError, gitFailure, runGit, runGitSync } from '../plumbing/run-git';

/** Absolute, real paths. */
export interface Repository {
  top: string;
  gitDir: string;
  /** The git directory that all linked worktrees share. */
  commonDir: string;
}

export function hasGitAbove(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && hasGitAbove(dirname(folder)));
}

/** Whether `git worktree add` made this folder. A submodule's `.git` is a file too, but leads elsewhere. */
export function isLinkedWorktree(folder: string): boolean {
  const link = join(folder, '.git');
  if (!existsSync(link) || !statSync(link).isFile()) return false;
  return /[/\\]worktrees[/\\][^/\\]+$/.test(readFileSync(link, 'utf8'));
}

/** The repository whose work tree holds a folder. */
export function findRepository(folder: string): Repository | undefined {
  if (!existsSync(folder)) return undefined;
  const cwd = realpathSync.native(folder);
  if (!hasGitAbove(cwd)) return undefined;
  let output: string;
  try {
    output = runGitSync({ cwd }, [
      'rev-parse',
      '--is-inside-work-tree',
      '--show-cdup',
      '--git-dir',
      '--git-common-dir',
    ]);
  } catch (error) {
    const outside = error instanceof GitError && error.message.includes('not a git repository (or any');
    if (outside) return undefined;
    throw gitFailure(`Cannot read the git repository that holds ${cwd}`, error);
  }
  const [inside, up = '', ...lines] = output.slice(0, -1).split('\n');
  if (inside !== 'true') return undefined;
  // Either path may hold newlines, so the place to split is where both halves exist.
  for (let at = 1; at < lines.length; at++) {
    const gitDir = resolve(cwd, lines.slice(0, at).join('\n'));
    const commonDir = resolve(cwd, lines.slice(at).join('\n'));
    if (existsSync(join(gitDir, 'HEAD')) && existsSync(commonDir))
      return {
        top: resolve(cwd, up),
        gitDir: realpathSync.native(gitDir),
        commonDir: realpathSync.native(commonDir),
      };
  }
  throw new GitError(`Cannot find the git directory of ${cwd}. Is its path valid UTF-8?`);
}

/** The commit that is checked out, or null before the first one. */
export async function readHead(repository: Repository): Promise<string | null> {
  return (await askGit({ cwd: repository.top }, ['rev-parse', '--quiet', '--verify', 'HEAD'])) ?? null;
}

/** Whether the head has left `head`, and moved after a time. */
export async function headMovedSince(
  repository: Repository,
  head: string | null,
  timeMs: number,
): Promise<boolean> {
  if ((await readHead(repository)) === head) return false;
  const { top, gitDir, commonDir } = repository;
  const branch = await askGit({ cwd: top }, ['symbolic-ref', '--quiet', 'HEAD']);
  const files = [join(gitDir, 'HEAD'), join(gitDir, 'logs/HEAD'), join(gitDir, 'reftable/tables.list')];
  if (branch) {
    const ref = join(commonDir, branch);
    files.push(existsSync(ref) ? ref : join(commonDir, 'packed-refs'), join(commonDir, 'logs', branch));
    files.push(join(commonDir, 'reftable/tables.list'));
  }
  return files.some((file) => existsSync(file) && Math.floor(statSync(file).mtimeMs) > timeMs);
}

/** The files under a folder that are as the head has them, by their paths from that folder. */
export async function committedFiles(cwd: string): Promise<Set<string>> {
  if ((await askGit({ cwd }, ['rev-parse', '--quiet', '--verify', 'HEAD'])) === undefined) return new Set();
  const list = async (...args: string[]): Promise<string[]> => splitFields(await runGit({ cwd }, args));
  const changed = new Set(
    await list('diff', '-z', '--name-only', '--no-renames', '--relative', 'HEAD', '--'),
  );
  return new Set(
    (await list('ls-tree', '-r', '-z', '--name-only', 'HEAD')).filter((path) => !changed.has(path)),
  );
}
