// The branch `pawl/RUN`, which holds a run's commits or its worktree.

import { branchOf } from '../core/decide/commits';
import type { State } from '../core/state';
import { findCommit, isCheckedOut, isPawlsCommit, resetIndex, setBranch } from '../git/branches';
import { makeCommit } from '../git/commits';
import { isWithin } from '../git/paths';
import { gitFailure } from '../git/run-git';
import { storeOfRun } from '../store/layout';
import { portable } from '../store/run-location';
import type { Branch } from './acts/act-context';
import type { LockedWorkspace } from './workspace-lock';

/** Outside a repository a worktree is a plain folder, with no branch to move. */
const NOWHERE: Branch = {
  has: async () => false,
  commit: () => Promise.reject(gitFailure('Cannot commit', 'the workspace is no longer in a git repository')),
  move: async () => undefined,
  head: async () => null,
};

export function openBranch(
  { id, dir, branch, location, plan }: State,
  { repository, workspace, lockFds }: LockedWorkspace,
): Branch | null {
  if (!branch) return null;
  if (!repository) return NOWHERE;
  const name = branchOf(id);
  const committer = {
    store: storeOfRun(dir),
    repository,
    root: portable(repository.top, workspace),
    lockFds,
    isExcluded: (path: string) =>
      [...plan.isolation.link, ...plan.isolation.copy].some((each) => isWithin(path, each)),
  };
  const head = (): Promise<string | null> => findCommit(committer, `refs/heads/${name}`);
  const failing = (error: unknown): Promise<never> =>
    Promise.reject(gitFailure(`Cannot update the branch ${name}`, error));

  /** A branch that a person has taken up is theirs from then on. */
  const obstacle = async (present: string | null): Promise<string | undefined> => {
    if (await isCheckedOut(committer, name)) return 'it is checked out';
    const own = present === null || present === branch.base || (await isPawlsCommit(committer, present));
    return own ? undefined : 'it has commits that Pawl did not make';
  };
  const move = async (commit: string | null): Promise<string | undefined> => {
    const present = await head();
    const cause = present === commit || location.worktree ? undefined : await obstacle(present);
    if (cause)
      return `The branch ${name} was left as it is, because ${cause}. The run's own commits end at ${commit}.`;
    if (present !== commit) await setBranch(committer, name, commit);
    if (location.worktree) await resetIndex(committer);
    return undefined;
  };
  return {
    has: async (commit) => (await findCommit(committer, commit)) !== null,
    commit: (parent, change, warn) => makeCommit(committer, parent, change, warn).catch(failing),
    move: (commit) => move(commit).catch(failing),
    head,
  };
}
