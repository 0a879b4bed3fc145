// What merging a run's branch into the person's checkout would do, and what stands in its way. It changes nothing.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plan } from '../../compiler/plan';
import { count, listSome } from '../../compiler/reporting/wording';
import { isWithin, splitFields } from '../git/plumbing/paths';
import { askGit, gitLine, runGit } from '../git/plumbing/run-git';
import type { Repository } from '../git/repository/repository';
import { repositoryAt } from '../store/find-store';
import { portable } from '../store/run-location';
import { cautionText } from '../summary';
import { readBranchStanding } from './branch';
import { failedStages, foldedCautions } from './cautions';
import type { LoadedRun } from './detail';

export interface MergePlan {
  /** The top of the checkout, and the commit and the branch that it is on. */
  top: string;
  head: string;
  current: string | null;
  branch: string;
  tip: string;
  /** The branch that the run started from comes first, and then the one that is checked out. */
  choices: MergeChoice[];
  warnings: string[];
}

export interface MergeChoice {
  into: string;
  commits: number;
  files: string[];
}

/** Why there is no merge to offer. `uncommitted` is mended in Source Control. */
export interface NoMerge {
  kind: 'needless' | 'uncommitted' | 'impossible';
  reason: string;
}

const MOST_NAMED = 5;

/** The files by which git knows that it is in the middle of something. */
const UNFINISHED = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
};

export async function readMergePlan({ summary: run, plan }: LoadedRun): Promise<MergePlan | NoMerge> {
  const { branch, place } = run;
  const no = (kind: NoMerge['kind'], reason: string): NoMerge => ({ kind, reason });
  if (run.status === 'running') return no('impossible', 'The run is still running.');
  if (!branch || !place?.merge) return no('impossible', 'The run has no branch in a worktree here.');
  if (place.merge.state === 'merged')
    return no('needless', `${branch} is already merged into ${place.merge.into}.`);
  if (place.merge.state === 'empty') return no('needless', `${branch} has no commit to merge.`);
  const standing = readBranchStanding(run);
  const repository = standing && repositoryAt(standing.top);
  if (!repository)
    return no('impossible', `The branch ${branch} has been deleted. Show Changes still has the run's work.`);

  const { top, current = null, base } = standing;
  const git = { cwd: top };
  const [, operation] =
    Object.entries(UNFINISHED).find(([file]) => existsSync(join(repository.gitDir, file))) ?? [];
  if (operation)
    return no('uncommitted', `Your checkout is in the middle of a ${operation}. Finish or abort that first.`);
  const head = await askGit(git, ['rev-parse', '--quiet', '--verify', 'HEAD']);
  const targets = [...new Set([base, current])].flatMap((name) => (name && name !== branch ? name : []));
  if (!head || targets.length === 0)
    return no('impossible', `Your checkout is on no branch that ${branch} can go into. Switch to one first.`);
  const holders = [
    'for-each-ref',
    '--count=1',
    '--contains',
    head,
    'refs/heads',
    'refs/tags',
    'refs/remotes',
  ];
  if (current === null && (await gitLine(git, holders)) === '')
    return no(
      'impossible',
      'Your checkout is on commits that no branch has. Create a branch for them first.',
    );

  const tip = await gitLine(git, ['rev-parse', '--verify', `refs/heads/${branch}`]);
  const choices = await Promise.all(targets.map((into) => choiceOf(top, into, tip)));
  const obstacle = await uncommittedInTheWay(repository, choices);
  if (obstacle) return no('uncommitted', obstacle);
  return { top, head, current, branch, tip, choices, warnings: await warningsOn(run, plan, top) };
}

async function paths(cwd: string, ...args: string[]): Promise<string[]> {
  return splitFields(await runGit({ cwd }, args));
}

const NAMES = ['diff', '-z', '--name-only', '--no-renames', '--no-relative'];

async function choiceOf(top: string, into: string, tip: string): Promise<MergeChoice> {
  const ref = `refs/heads/${into}`;
  const commits = Number(await gitLine({ cwd: top }, ['rev-list', '--count', `${ref}..${tip}`, '--']));
  return { into, commits, files: await paths(top, ...NAMES, `${ref}...${tip}`, '--') };
}

/** Git itself would write over an ignored file, and cannot always give back what is staged after a conflict. */
async function uncommittedInTheWay({ top }: Repository, choices: MergeChoice[]): Promise<string | undefined> {
  const staged = await paths(top, ...NAMES, '--cached', '--');
  if (staged.length > 0)
    return `You have staged changes to ${listSome(staged, MOST_NAMED)}. Commit, unstage or stash them first.`;
  const changed = new Set(await paths(top, ...NAMES, '--'));
  const tracked = await paths(top, 'ls-files', '-z');
  const known = new Set(tracked.flatMap(withFolders));
  const isMine = (path: string): boolean =>
    changed.has(path) || (!known.has(path) && isThere(join(top, path)));
  const clashes = [...new Set(choices.flatMap(({ files }) => files))].filter(isMine);
  if (clashes.length === 0) return undefined;
  return `The merge would write over your uncommitted ${listSome(clashes, MOST_NAMED)}. Commit, stash or move that first.`;
}

function withFolders(path: string): string[] {
  return path.split('/').map((_name, index, names) => names.slice(0, index + 1).join('/'));
}

function isThere(path: string): boolean {
  try {
    return lstatSync(path) !== undefined;
  } catch {
    return false;
  }
}

async function warningsOn(run: LoadedRun['summary'], { isolation }: Plan, top: string): Promise<string[]> {
  const failed = failedStages(run);
  const cautions = foldedCautions(run.cautions).map((caution) => `Caution at ${cautionText(caution)}`);
  const more = cautions.length - MOST_NAMED;
  const left = await leftInWorktree(run.workspace, top, [...isolation.link, ...isolation.copy]);
  return [
    run.status !== 'passed' && `The run has not passed: its status is ${run.status}.`,
    failed.length > 0 && `${count(failed.length, 'stage')} failed: ${listSome(failed, MOST_NAMED)}.`,
    ...cautions.slice(0, MOST_NAMED),
    more > 0 && `The report has ${count(more, 'more caution')}.`,
    left.length > 0 &&
      `Uncommitted work in the worktree is not merged, and stays there: ${listSome(left, MOST_NAMED)}.`,
  ].filter((warning) => warning !== false);
}

/**
 * A worktree starts with the person's own uncommitted files, which the checkout still has. What `isolation` has
 * `brought` is no work either, though git lists a link where it ignores only a folder of that name.
 */
async function leftInWorktree(workspace: string, top: string, brought: string[]): Promise<string[]> {
  const worktree = repositoryAt(workspace)?.top;
  if (!worktree) return [];
  const changed = await paths(worktree, ...NAMES, 'HEAD', '--');
  const added = await paths(worktree, 'ls-files', '-z', '--others', '--exclude-standard');
  const isBrought = (path: string): boolean =>
    brought.some((each) => isWithin(portable(workspace, join(worktree, path)), each));
  return [...changed, ...added.filter((path) => !isBrought(path))].filter(
    (path) => !isSame(join(worktree, path), join(top, path)),
  );
}

function isSame(one: string, other: string): boolean {
  if (!isThere(one) || !isThere(other)) return isThere(one) === isThere(other);
  const [a, b] = [lstatSync(one), lstatSync(other)];
  return a.isFile() && b.isFile() && a.size === b.size && readFileSync(one).equals(readFileSync(other));
}
