// The branch `pawl/RUN`, which holds a run's commits or its worktree.

import { momentsUpTo } from '../../core/apply/timeline';
import { branchOf, recordedHead } from '../../core/decide/commits';
import type { State } from '../../core/state';
import type { Committer } from '../../git/commits/commit-trees';
import { makeCommit } from '../../git/commits/commits';
import { commitResult } from '../../git/commits/result-commit';
import { isWithin } from '../../git/plumbing/paths';
import { gitFailure } from '../../git/plumbing/run-git';
import {
  attachHead,
  checkedOutBranches,
  currentBranch,
  findCommit,
  isAncestor,
  isAsPawlMadeIt,
  PAWLS_MOVE,
  resetIndex,
  setBranch,
} from '../../git/repository/branches';
import { commitsMade, readReflog } from '../../git/repository/reflog';
import { isRebasing, quitOperations } from '../../git/repository/unfinished-operations';
import { storeOfRun } from '../../store/layout';
import { portable } from '../../store/run-location';
import type { Branch } from '../acts/act-context';
import type { LockedWorkspace } from '../workspace-lock';

/** Outside a repository a worktree is a plain folder, with no branch to move. */
const NOWHERE: Branch = {
  has: async () => false,
  commit: () => Promise.reject(gitFailure('Cannot commit', 'the workspace is no longer in a git repository')),
  commitResult: async () => null,
  move: async () => undefined,
  head: async () => null,
  movedByOthers: async () => null,
};

export function openBranch(state: State, { repository, workspace, lockFds }: LockedWorkspace): Branch | null {
  if (!state.branch) return null;
  if (!repository) return NOWHERE;
  const { link, copy } = state.plan.isolation;
  return new RunBranch(state, {
    store: storeOfRun(state.dir),
    repository,
    root: portable(repository.top, workspace),
    lockFds,
    coverage: state.coverage,
    isExcluded: (path) => [...link, ...copy].some((each) => isWithin(path, each)),
  });
}

/** A stage that passed may have left a rebase for a later one to finish. */
function lastPassedAt({ tip, progress, started }: State): number {
  const last = momentsUpTo(tip).findLast(
    ({ event }) => event.type === 'stage-finished' && progress.byPath.get(event.stage)?.status === 'passed',
  );
  return last?.event.time ?? started;
}

class RunBranch implements Branch {
  private readonly name: string;
  private readonly ref: string;

  constructor(
    private readonly state: State,
    private readonly git: Committer,
  ) {
    this.name = branchOf(state.id);
    this.ref = `refs/heads/${this.name}`;
  }

  async has(commit: string): Promise<boolean> {
    return (await findCommit(this.git, commit)) !== null;
  }

  commit(...[parent, change, warn]: Parameters<Branch['commit']>): Promise<string | null> {
    return makeCommit(this.git, parent, change, warn).catch(this.failing);
  }

  commitResult(...[parent, result, warn]: Parameters<Branch['commitResult']>): Promise<string | null> {
    return commitResult(this.git, parent, result, warn).catch(this.failing);
  }

  move(commit: string | null): Promise<string | undefined> {
    return (this.state.location.worktree ? this.moveInWorktree(commit) : this.moveAlone(commit)).catch(
      this.failing,
    );
  }

  head(warn: (message: string) => void): Promise<string | null> {
    return this.followHead(warn).catch(this.failing);
  }

  async movedByOthers(): Promise<string | null> {
    const present = await findCommit(this.git, this.ref);
    return (await this.isOwn(present).catch(this.failing)) ? null : present;
  }

  private readonly failing = (error: unknown): Promise<never> =>
    Promise.reject(gitFailure(`Cannot update the branch ${this.name}`, error));

  /** Whether Pawl or the run's work put the branch there. A commit cannot tell, since an amend keeps its trailer. */
  private async isOwn(present: string | null): Promise<boolean> {
    const { branch, location, head } = this.state;
    if (!branch || present === null || present === branch.seen || present === recordedHead(this.state))
      return true;
    const log = await readReflog(this.git.repository, this.ref);
    // A kill may have come between a move and its record.
    if (log.find(({ message }) => message === PAWLS_MOVE)?.commit === present) return true;
    // Git does not sync a reflog, so a power cut may have kept a move and lost its entry.
    if (log[0]?.commit !== present && (await isAsPawlMadeIt(this.git, present))) return true;
    if (log.some(({ commit }) => commit !== present)) return false;
    // It has not moved since it was fetched, or since it was made for a new worktree.
    if (location.worktree && log.at(-1)?.message === '') return true;
    return [branch.base, head, ...branch.commits.values()].includes(present);
  }

  private leftAlone(cause: string, commit: string | null): string {
    return `The branch ${this.name} was left as it is, because ${cause}. The run's own commits end at ${commit}.`;
  }

  /** Without a worktree, a branch that a person has taken up is theirs from then on. */
  private async moveAlone(commit: string | null): Promise<string | undefined> {
    const present = await findCommit(this.git, this.ref);
    if (present === commit) return undefined;
    if ((await checkedOutBranches(this.git)).includes(this.name))
      return this.leftAlone('it is checked out', commit);
    if (!(await this.isOwn(present))) return this.leftAlone('it has changes that Pawl did not make', commit);
    await setBranch(this.git, this.name, present, commit);
    return undefined;
  }

  /** A head that the work took to another branch stays there, for later stages, until a restore undoes its files. */
  private async moveInWorktree(commit: string | null): Promise<string | undefined> {
    const { git, name } = this;
    const [present, current] = await Promise.all([findCommit(git, this.ref), currentBranch(git)]);
    const away = current !== name;
    if (away && (await checkedOutBranches(git)).includes(name))
      return this.leftAlone('it is checked out', commit);
    if (present !== commit) await setBranch(git, name, present, commit);
    const restored = this.state.branch?.at === null;
    const quit = restored && (await quitOperations(git, lastPassedAt(this.state)));
    // A rebase that stays needs its detached head, and returns to the branch by itself.
    const returns =
      away && restored && !isRebasing(git) && (quit || (await findCommit(git, 'HEAD')) !== commit);
    if (returns) await attachHead(git, name);
    if (!away || restored) await resetIndex(git);
    return returns && current
      ? `The run's worktree is back on ${name}. The branch ${current} was left as it is.`
      : undefined;
  }

  /** Brings the branch up to a head that the work took elsewhere, unless that would drop commits made on it. */
  private async followHead(warn: (message: string) => void): Promise<string | null> {
    const { git, name } = this;
    const [present, head] = await Promise.all([findCommit(git, this.ref), findCommit(git, 'HEAD')]);
    if (!head || head === present) return present;
    if (
      (await checkedOutBranches(git)).includes(name) ||
      (present && !(await this.givesWayTo(present, head)))
    ) {
      const place = (await currentBranch(git)) ?? 'a detached head';
      warn(`The run's worktree is on ${place}, at ${head}. The branch ${name} could not follow it there.`);
      return present;
    }
    await setBranch(git, name, present, head);
    return head;
  }

  private async givesWayTo(present: string, head: string): Promise<boolean> {
    const { git, state } = this;
    if (await isAncestor(git, present, head)) return true;
    const [own, heads] = await Promise.all([
      readReflog(git.repository, this.ref),
      readReflog(git.repository, 'HEAD'),
    ]);
    const onlyFollowed = !state.branch?.kept && commitsMade(own).length === 0;
    return onlyFollowed && commitsMade(heads).includes(head);
  }
}
