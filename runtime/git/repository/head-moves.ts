// Tells the commits that were made in a work tree from those that it only moved to, by the refs and their reflogs.
// A commit's date says nothing, since whoever makes it may choose that.

import { asLines } from '../plumbing/packs';
import { gitLine, runGit } from '../plumbing/run-git';
import { type Repository, readHead } from './repository';

export interface HeadPosition {
  /** Null before the first commit. */
  commit: string | null;
  /** How many entries the reflog had. */
  moves: number;
  /** When it was read, in seconds. */
  time: number;
  /** The commits of all refs and work trees then. Those and their ancestors are older than the work. An earlier Pawl stored none. */
  tips?: string[];
  /** The head of the work tree where the prompt was given, if that was another. */
  promptedAt?: string;
}

/** The reflog's words for a move that makes no commit. Git does not translate them. */
const ONLY_MOVES = /^(checkout: |reset: |(pull|rebase)[^:]*\(start\): |(pull|merge)[^:]*: Fast-forward)/;
/** Its words for making a commit. */
const MAKES =
  /^(commit|cherry-pick|revert|am)\b|^(pull|rebase)[^:]*\((?!start|finish|abort)\w+\): |: Merge made by /;
/** Its words for receiving one. */
const FETCHES = /^(fetch|pull)\b.*: (storing \w+|fast-forward|forced-update)$/;

export const NO_HEAD: HeadPosition = { commit: null, moves: 0, time: 0, tips: [] };

export async function readHeadPosition(repository: Repository): Promise<HeadPosition> {
  const commit = await readHead(repository);
  if (commit === null) return NO_HEAD;
  const time = Math.floor(Date.now() / 1000);
  const list = (...args: string[]): Promise<string> =>
    gitLine({ cwd: repository.top }, ['rev-list', ...args, 'HEAD', '--']);
  const [moves, tips] = await Promise.all([list('--walk-reflogs', '--count'), list('--no-walk', '--all')]);
  return { commit, moves: Number(moves), time, tips: tips.split('\n') };
}

function tipsAt({ tips, commit }: HeadPosition): string[] {
  return tips ?? (commit === null ? [] : [commit]);
}

/** The commit and those of its ancestors that were not here at `start`, each before its parents. */
export async function commitsSince(
  { top }: Repository,
  start: HeadPosition,
  commit: string,
  more: string[] = [],
): Promise<{ id: string; parents: string[] }[]> {
  const args = ['rev-list', '--topo-order', '--parents', '--ignore-missing', '--stdin', commit];
  const older = asLines(tipsAt(start).map((tip) => `^${tip}`));
  const lines = await runGit({ cwd: top }, [...args, ...more, '--'], older);
  return String(lines)
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' '))
    .map(([id = '', ...parents]) => ({ id, parents }));
}

/** What the reflogs of all refs and work trees say. A commit that was pushed and never fetched was made here too. */
async function readOrigins({ top }: Repository): Promise<{ made: Set<string>; fetched: Set<string> }> {
  const args = ['log', '--walk-reflogs', '--all', '--no-show-signature', '--format=%H %gs', '--'];
  const entries = (await gitLine({ cwd: top }, args)).split('\n').map((line) => line.split(' '));
  const saying = (pattern: RegExp): string[] =>
    entries.flatMap(([commit = '', ...words]) => (pattern.test(words.join(' ')) ? commit : []));
  const fetched = new Set(saying(FETCHES));
  const pushed = saying(/^update by push$/).filter((commit) => !fetched.has(commit));
  return { made: new Set([...saying(MAKES), ...pushed]), fetched };
}

/** The commit, or its nearest ancestor, that rests on nothing that was made here since `start`, in any work tree. */
export async function commitFromBefore(
  repository: Repository,
  start: HeadPosition,
  commit: string,
): Promise<string | undefined> {
  const arrived = await commitsSince(repository, start, commit);
  if (arrived.length === 0) return commit;
  const { made, fetched } = await readOrigins(repository);
  const tips = [...tipsAt(start), ...fetched];
  const unfetched = await commitsSince(repository, { ...start, tips }, commit, ['--not', '--remotes']);
  const own = new Set(unfetched.map(({ id }) => id));
  for (const { id, parents } of arrived.toReversed())
    if (made.has(id) || parents.some((parent) => own.has(parent))) own.add(id);
  let found: string | undefined = commit;
  for (const { id, parents } of arrived) if (id === found && own.has(id)) [found] = parents;
  return found;
}

/** The commit that the work since `start` was built on: that one, or the last that a checkout or a pull went to. */
export async function commitBuiltOn(
  repository: Repository,
  start: HeadPosition,
  now: HeadPosition,
): Promise<string | null> {
  if (start.commit === null || now.moves <= start.moves) return start.commit;
  const args = ['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs'];
  const log = await gitLine({ cwd: repository.top }, [...args, `-${now.moves - start.moves}`, 'HEAD', '--']);
  const made = new Set<string>();
  let base = start.commit;
  for (const line of log.split('\n').reverse()) {
    const [commit = '', ...words] = line.split(' ');
    if (!ONLY_MOVES.test(words.join(' '))) made.add(commit);
    else if (!made.has(commit)) {
      const earlier = await commitFromBefore(repository, start, commit);
      if (earlier && !made.has(earlier)) base = earlier;
    }
  }
  return base;
}
