// A run that works in a worktree of its own, on the branch `pawl/RUN`.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { branchOf } from '../../core/decide/commits';
import type { Location } from '../../core/event-fields';
import { problem } from '../../errors';
import { type Repository, readHead } from '../../git/repository/repository';
import {
  branchInTheWay,
  createWorktree,
  forgetWorktree,
  inspectWorktree,
  newWorktreePath,
  reconnectWorktree,
} from '../../git/worktrees/worktrees';
import { lastStop, withHeartbeat } from '../../runner/processes/heartbeat';
import { portable } from '../../store/run-location';
import type { Recorder } from '../recorder';

type RunWorktree = NonNullable<Location['worktree']>;

export async function checkBranchFree(run: string, repository: Repository): Promise<void> {
  const branch = branchOf(run);
  const existing = await branchInTheWay(repository, branch);
  if (existing) throw problem('branch-taken', { branch, existing });
}

export async function checkHasCommit(
  repository: Repository | undefined,
  askedBy: 'key' | 'load',
): Promise<void> {
  if (!repository || !(await readHead(repository)))
    throw problem('worktree-without-commit', { inRepository: repository !== undefined, askedBy });
}

/** Where a new run will work. Whoever first takes that workspace builds it. */
export async function planWorktree(
  run: string,
  workspace: string,
  repository: Repository | undefined,
): Promise<RunWorktree> {
  if (repository) await checkBranchFree(run, repository);
  return { path: newWorktreePath(run), root: repository ? portable(repository.top, workspace) : '' };
}

/** Makes sure that the run's worktree is there. Says whether it was built, and so lacks the run's files. */
export async function provideWorktree(
  recorder: Recorder,
  planned: RunWorktree,
  repository: Repository | undefined,
  lockFds: number[],
): Promise<boolean> {
  const { id, dir, head, location, coverage } = recorder.state;
  const worktree = { path: planned.path, owner: dir, repository };
  const found = inspectWorktree(worktree);
  if (found === 'ready') {
    reconnectWorktree(worktree);
  } else {
    if (found === 'foreign') {
      forgetWorktree(worktree);
      worktree.path = newWorktreePath(id);
      recorder.notice('warning', `${planned.path} is no longer this run's, so it moves to ${worktree.path}.`);
    }
    // Recorded first, so that a restore is pending before there is a folder to mistake for the run's files.
    const replaced = { ...location, worktree: { ...planned, path: worktree.path } };
    recorder.record({ type: 'workspace-replaced', location: replaced });
    recorder.flush();
    const covered = { root: planned.root, nested: coverage?.nested ?? [] };
    const build = (): Promise<unknown> =>
      createWorktree(worktree, { branch: branchOf(id), commit: head, covered, lockFds });
    // A heartbeat would wipe the signs of a power cut, before the stages' worktrees have been looked at.
    await (lastStop(dir).unclean ? build() : withHeartbeat(dir, build));
  }
  // No commit need hold the workspace's folder.
  mkdirSync(join(worktree.path, planned.root), { recursive: true });
  return found !== 'ready';
}
