// How the branch of a run's worktree stands beside the branch that the run started from, as git has them now.

import { GitError, runGitSync } from '../git/plumbing/run-git';
import { repositoryAt } from '../store/find-store';
import type { RunSummary } from '../summary';

export interface BranchStanding {
  /** The top of the person's checkout, and the branch that they are on there. */
  top: string;
  current: string | undefined;
  /** The branch that the run started from, if this clone has it. */
  base: string | undefined;
  /** What to compare the run's branch with. */
  start: string;
  /** `empty` has no commit of the run's. */
  state: 'empty' | 'merged' | 'unmerged';
  remote: { name: string; url: string } | undefined;
}

/** Undefined for a run that works in the person's own files, or whose branch is gone. */
export function readBranchStanding({ branch, base, workspace }: RunSummary): BranchStanding | undefined {
  if (!branch || !base || base.workspace === workspace) return undefined;
  const ask = (...args: string[]): string | undefined => askSync(base.workspace, args);
  const find = (name: string): string | undefined =>
    ask('rev-parse', '--quiet', '--verify', `${name}^{commit}`);
  const tip = find(`refs/heads/${branch}`);
  const top = tip && ask('rev-parse', '--show-toplevel');
  if (!top) return undefined;
  const target = base.branch && find(`refs/heads/${base.branch}`) ? base.branch : undefined;
  const merged =
    ask('merge-base', '--is-ancestor', tip, target ? `refs/heads/${target}` : 'HEAD') !== undefined;
  const remotes = ask('remote')?.split('\n') ?? [];
  const name = [
    ask('config', 'remote.pushDefault'),
    target && ask('config', `branch.${target}.remote`),
    remotes.length === 1 ? remotes[0] : 'origin',
  ].find((each) => each && remotes.includes(each));
  const url = name && ask('remote', 'get-url', '--', name);
  return {
    top,
    current: ask('symbolic-ref', '--quiet', 'HEAD')?.replace(/^refs\/heads\//, ''),
    base: target,
    start: target ?? (base.commit && find(base.commit)?.slice(0, 12)) ?? 'HEAD',
    state: tip === base.commit ? 'empty' : merged ? 'merged' : 'unmerged',
    remote: name && url ? { name, url } : undefined,
  };
}

/** A worktree outside any repository is a plain folder, whose branch is only a name. */
export function hasGitBranch({ base }: RunSummary): boolean {
  return base !== null && (base.commit !== null || repositoryAt(base.workspace) !== undefined);
}

/** Git answers no by failing, as it does where the checkout is gone. */
export function askSync(cwd: string, args: string[]): string | undefined {
  try {
    return runGitSync({ cwd }, args).replace(/\n$/, '');
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}
