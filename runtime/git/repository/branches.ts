// The branches and heads of the user's repository. Their hooks take no part.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { askGit, type Git, gitLine, runGit } from '../plumbing/run-git';
import type { Repository } from './repository';
import { syncObjects, syncRefs } from './unsynced';

export interface HeldRepository {
  repository: Repository;
  /** Locks for git to hold, in case it outlives its caller. */
  lockFds: number[];
}

export function usersGit({ repository, lockFds }: HeldRepository): Git {
  const settings = {
    'core.hooksPath': '/dev/null',
    'core.splitIndex': 'false',
    'core.sparseCheckout': 'false',
  };
  return { cwd: repository.top, lockFds, settings: { ...settings, 'core.fsync': 'committed' } };
}

export async function findCommit(held: HeldRepository, name: string): Promise<string | null> {
  return (await askGit(usersGit(held), ['rev-parse', '--quiet', '--verify', `${name}^{commit}`])) ?? null;
}

/** What the reflog says of each move that Pawl makes. */
export const PAWLS_MOVE = 'pawl';

/** Only the run's owner writes its branch, so a lock on it is what a killed git left. A reftable has none. */
export function unlockBranch({ commonDir }: Repository, branch: string): void {
  const lock = join(commonDir, 'refs', 'heads', `${branch}.lock`);
  if (existsSync(lock)) rmSync(lock, { force: true });
}

/** Fails if the branch is no longer at `from`. A null `to` deletes it, for a repository that had no commit. */
export async function setBranch(
  held: HeldRepository,
  branch: string,
  from: string | null,
  to: string | null,
): Promise<void> {
  const ref = `refs/heads/${branch}`;
  unlockBranch(held.repository, branch);
  const move = to ? ['--create-reflog', '-m', PAWLS_MOVE, ref, to] : ['-d', ref];
  await syncObjects(held.repository);
  await runGit(usersGit(held), ['update-ref', ...move, from ?? '']);
  await syncRefs(held.repository, branch);
}

/** The branch that is checked out, or null for a detached head. */
export async function currentBranch(held: HeldRepository): Promise<string | null> {
  const ref = await askGit(usersGit(held), ['symbolic-ref', '--quiet', 'HEAD']);
  return ref?.replace(/^refs\/heads\//, '') ?? null;
}

/** For a worktree of Pawl's own. No branch moves, and the files stay. */
export async function attachHead(held: HeldRepository, branch: string): Promise<void> {
  await runGit(usersGit(held), ['symbolic-ref', '-m', PAWLS_MOVE, 'HEAD', `refs/heads/${branch}`]);
}

/** The branches that the repository's work trees have checked out, once for each. */
export async function checkedOutBranches(held: HeldRepository): Promise<string[]> {
  const list = await gitLine(usersGit(held), ['worktree', 'list', '--porcelain']);
  return list.match(/(?<=^branch refs\/heads\/).*/gm) ?? [];
}

/** An amend keeps the trailer, but gives the commit another committer's date. */
export async function isAsPawlMadeIt(held: HeldRepository, commit: string): Promise<boolean> {
  const text = await gitLine(usersGit(held), ['cat-file', 'commit', commit]);
  return /^author (.*)\ncommitter \1$/m.test(text) && /^Pawl-(?:Stage|Run): /m.test(text);
}

export async function isAncestor(held: HeldRepository, older: string, newer: string): Promise<boolean> {
  return (await askGit(usersGit(held), ['merge-base', '--is-ancestor', older, newer])) !== undefined;
}

export async function branchesWith(held: HeldRepository, commit: string): Promise<string[]> {
  if (!(await findCommit(held, commit))) return [];
  const args = ['for-each-ref', '--format=%(refname:lstrip=2)', `--contains=${commit}`, 'refs/heads'];
  return (await gitLine(usersGit(held), args)).split('\n').filter(Boolean);
}

/** For a worktree of Pawl's own, whose branch has moved under it. The files stay. */
export async function resetIndex(held: HeldRepository): Promise<void> {
  const git = usersGit(held);
  rmSync(join(held.repository.gitDir, 'index.lock'), { force: true });
  await runGit(git, (await findCommit(held, 'HEAD')) ? ['reset', '--quiet'] : ['read-tree', '--empty']);
}
