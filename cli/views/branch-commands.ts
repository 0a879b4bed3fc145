// What to do with the branch of a worktree run that has passed: look at it, merge it, or open a pull request.
import { type BranchStanding, readBranchStanding } from '../../runtime/reading/branch';
import { repositoryAt } from '../../runtime/store/find-store';
import type { RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import { dim, type Line } from '../terminal/line';
import { commandLines, commandPrefix, isOnPath, shellQuote } from './next-commands';

const GITHUB = /^(?:\w+:\/\/)?(?:[^@/]+@)?github\.com(?::\d+\/|[:/])([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/;

export function branchCommands(context: Context, run: RunSummary): Line[] {
  const standing = run.status === 'passed' ? readBranchStanding(run) : undefined;
  if (!standing || !run.branch) return [];
  const { top, current, base, start, state, remote } = standing;
  if (state === 'empty') return [[dim('It changed no file that git tracks, so there is nothing to merge.')]];
  if (state === 'merged') return [[dim(`Its branch is merged into ${base ?? current ?? 'your head'}.`)]];
  const isThere = context.shellFolder !== null && repositoryAt(context.shellFolder)?.top === top;
  const git = (...args: string[]): string =>
    ['git', ...(isThere ? [] : ['-C', context.path(top)]), ...args].map(shellQuote).join(' ');
  const merge = git('merge', run.branch);
  const describe = `${commandPrefix(context, run)} report ${shellQuote(run.id)} --format pr`;
  const create = createCommand(run.name, run.branch, standing);
  const push = remote ? [git('push', '-u', remote.name, run.branch)] : [];
  return [
    ...commandLines('see what it changed', git('diff', `${start}...${run.branch}`)),
    ...commandLines(
      base ? `merge it into ${base}` : 'merge it',
      base && base !== current ? `${git('switch', base)} && ${merge}` : merge,
    ),
    ...(create
      ? commandLines('open a pull request', ...push, `${describe} | ${create}`)
      : commandLines(
          `${remote ? 'push it, and ' : ''}write the description of a pull request`,
          ...push,
          describe,
        )),
  ];
}

/** Only for someone who has GitHub's command line, and whose remote is there. */
function createCommand(title: string, head: string, { remote, base }: BranchStanding): string | undefined {
  const repository = remote && GITHUB.exec(remote.url)?.[1];
  if (!repository || !(isOnPath('gh') || isOnPath('gh.exe'))) return undefined;
  const flags = ['--repo', repository, ...(base ? ['--base', base] : []), '--head', head, '--title', title];
  return `gh pr create ${flags.map(shellQuote).join(' ')} --body-file -`;
}
