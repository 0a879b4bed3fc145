// A power cut can tear a commit that work was making. Pawl mends its own branch and worktrees, and nothing of the user's.
import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { branchOf, recordedHead } from '../../core/decide/commits';
import { GitError, runGit } from '../../git/plumbing/run-git';
import {
  attachHead,
  findCommit,
  type HeldRepository,
  resetIndex,
  setBranch,
  unlockBranch,
  usersGit,
} from '../../git/repository/branches';
import { removeEmptyObjects } from '../../git/repository/unsynced';
import { lastStop } from '../../runner/processes/heartbeat';
import { notedAs } from '../../runner/worktree-notes';
import type { Recorder } from '../recorder';

export async function mendGit(recorder: Recorder, held: HeldRepository): Promise<void> {
  const { id, dir, location, branch, head } = recorder.state;
  if (!lastStop(dir).powerCut) return;
  const { commonDir, gitDir } = held.repository;
  removeEmptyObjects(held.repository);
  const base = head && (await findCommit(held, head));
  // A repository that had no commit has none to go back to.
  if (!base) return;
  const isWhole = (git: HeldRepository, name: string): Promise<boolean> =>
    succeeds(git, ['rev-list', '--objects', '--quiet', name, '--not', base, '--']);

  const name = branchOf(id);
  const file = join(commonDir, 'refs', 'heads', name);
  unlockBranch(held.repository, name);
  if (location.worktree && !(await isWhole(held, `refs/heads/${name}`))) {
    // The journal must know the commit, since a torn reflog cannot show that the move to it was Pawl's.
    let last = base;
    for (const known of [recordedHead(recorder.state), branch?.seen])
      if (known && (await isWhole(held, known))) last = known;
    // Git refuses to move a ref that it cannot read.
    if (existsSync(file)) rmSync(file);
    await setBranch(held, name, await findCommit(held, `refs/heads/${name}`), last);
    recorder.notice('warning', `A power cut had torn the last commit of ${name}, so it is back at ${last}.`);
  }

  const isolated = notedAs('ready', dir, held.repository).map(({ path: top }) => ({
    ...held,
    repository: { top, commonDir, gitDir: join(commonDir, 'worktrees', basename(top)) },
  }));
  for (const git of location.worktree ? [held, ...isolated] : isolated) {
    const own = git.repository.gitDir;
    for (const lock of ['HEAD.lock', 'index.lock']) rmSync(join(own, lock), { force: true });
    const headWhole = await isWhole(git, 'HEAD');
    if (!headWhole && own === gitDir) await attachHead(git, name);
    else if (!headWhole) await runGit(usersGit(git), ['update-ref', '--no-deref', 'HEAD', base]);
    // This fails if the index names an object that has gone.
    if (headWhole && (await succeeds(git, ['diff-index', '--cached', '--numstat', 'HEAD', '--']))) continue;
    rmSync(join(own, 'index'), { force: true });
    await resetIndex(git);
  }
}

async function succeeds(held: HeldRepository, args: string[]): Promise<boolean> {
  try {
    await runGit(usersGit(held), args);
    return true;
  } catch (error) {
    if (error instanceof GitError && error.status !== undefined && !error.diskFull) return false;
    throw error;
  }
}
