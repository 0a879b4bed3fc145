// Tells the commits that were made in a work tree from those that it only moved to, by the head's reflog.

import { gitLine } from '../plumbing/run-git';
import { type Repository, readHead } from './repository';

export interface HeadPosition {
  /** Null before the first commit. */
  commit: string | null;
  /** How many entries the reflog had. */
  moves: number;
}

/** The reflog's words for a move that makes no commit. Git does not translate them. */
const ONLY_MOVES = /^(checkout: |reset: |(pull|rebase)[^:]*\(start\): |(pull|merge)[^:]*: Fast-forward)/;

export async function readHeadPosition(repository: Repository): Promise<HeadPosition> {
  const commit = await readHead(repository);
  const args = ['rev-list', '--walk-reflogs', '--count', 'HEAD', '--'];
  return { commit, moves: commit === null ? 0 : Number(await gitLine({ cwd: repository.top }, args)) };
}

/** The commit that the work since `start` was built on: that one, or the last that a checkout or a pull went to. */
export async function commitBuiltOn(
  { top }: Repository,
  start: HeadPosition,
  now: HeadPosition,
): Promise<string | null> {
  if (start.commit === null || now.moves <= start.moves) return start.commit;
  const args = ['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs'];
  const log = await gitLine({ cwd: top }, [...args, `-${now.moves - start.moves}`, 'HEAD', '--']);
  const made = new Set<string>();
  let base = start.commit;
  for (const line of log.split('\n').reverse()) {
    const [commit = '', ...words] = line.split(' ');
    if (!ONLY_MOVES.test(words.join(' '))) made.add(commit);
    else if (!made.has(commit)) base = commit;
  }
  return base;
}
