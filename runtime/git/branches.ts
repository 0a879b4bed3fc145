// The branches and heads of the user's repository. Their hooks take no part.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from './repository';
import { askGit, type Git, gitLine, runGit } from './run-git';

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

/** Null deletes it, for a repository that had no commit. */
export async function setBranch(held: HeldRepository, branch: string, commit: string | null): Promise<void> {
  const ref = `refs/heads/${branch}`;
  // Only the run's owner writes this ref, so a lock on it is what a killed git left.
  rmSync(join(held.repository.commonDir, `${ref}.lock`), { force: true });
  await runGit(usersGit(held), [
    'update-ref',
    ...(commit ? ['--create-reflog', '-m', 'pawl', ref, commit] : ['-d', ref]),
  ]);
}

export async function isPawlsCommit(held: HeldRepository, commit: string): Promise<boolean> {
  return (await gitLine(usersGit(held), ['cat-file', 'commit', commit])).includes(`\nPawl-Stage: `);
}

/** Whether any work tree of the repository has the branch checked out. */
export async function isCheckedOut(held: HeldRepository, branch: string): Promise<boolean> {
  const list = await gitLine(usersGit(held), ['worktree', 'list', '--porcelain']);
  return list.split('\n').includes(`branch refs/heads/${branch}`);
}

/** For a worktree of Pawl's own, whose branch has moved under it. The files stay. */
export async function resetIndex(held: HeldRepository): Promise<void> {
  const git = usersGit(held);
  rmSync(join(held.repository.gitDir, 'index.lock'), { force: true });
  await runGit(git, (await findCommit(held, 'HEAD')) ? ['reset', '--quiet'] : ['read-tree', '--empty']);
}
