// Tells the commits that were made in a work tree from those that it only moved to, by the head's reflog and their dates.

import { gitLine } from '../plumbing/run-git';
import { type Repository, readHead } from './repository';

export interface HeadPosition {
  /** Null before the first commit. */
  commit: string | null;
  /** How many entries the reflog had. */
  moves: number;
  /** When it was read, in seconds. Git's dates are no finer, so `recent` has the commits that were no older even then. */
  time: number;
  recent: string[];
}

/** The reflog's words for a move that makes no commit. Git does not translate them. */
const ONLY_MOVES = /^(checkout: |reset: |(pull|rebase)[^:]*\(start\): |(pull|merge)[^:]*: Fast-forward)/;

export const NO_HEAD: HeadPosition = { commit: null, moves: 0, time: 0, recent: [] };

export async function readHeadPosition(repository: Repository): Promise<HeadPosition> {
  const commit = await readHead(repository);
  if (commit === null) return NO_HEAD;
  const time = Math.floor(Date.now() / 1000);
  const list = (...args: string[]): Promise<string> =>
    gitLine({ cwd: repository.top }, ['rev-list', ...args, 'HEAD', '--']);
  const [moves, recent] = await Promise.all([
    list('--walk-reflogs', '--count'),
    list(`--max-age=${time}`, '--branches'),
  ]);
  return { commit, moves: Number(moves), time, recent: recent.split('\n').filter(Boolean) };
}

/** The commit, or its nearest ancestor, that is older than `start` or was fetched. The rest was made here, in some work tree. */
export async function commitFromBefore(
  { top }: Repository,
  start: HeadPosition,
  commit: string,
): Promise<string | undefined> {
  const args = ['rev-list', '--first-parent', '--parents', `--max-age=${start.time}`, commit];
  const lines = await gitLine({ cwd: top }, [...args, '--not', '--remotes', '--']);
  let found: string | undefined = commit;
  for (const [made, parent] of lines.split('\n').map((line) => line.split(' ')))
    if (made && made === found && !start.recent.includes(made)) found = parent;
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
