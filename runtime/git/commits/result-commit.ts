// The commit that makes the branch of a run's worktree hold the files with which the run passed.

import type { Commit } from '../../core/event-fields';
import { lstatAt } from '../plumbing/file-lookup';
import { gitLine, runGit } from '../plumbing/run-git';
import { compare, listFiles } from '../plumbing/trees';
import { findCommit, usersGit } from '../repository/branches';
import { type Committer, checkpointsGit, inRepository, treeWith } from './commit-trees';
import { authorAt, gone, holds } from './commits';
import { committable } from './committable';

/** `from` and `to` are the run's first and last files, and `since` is the commit that its own commits follow. */
export interface RunResult extends Commit {
  since: string | null;
  time: number;
}

/** Gives `parent` if that lacks nothing. An uncommitted file that the run found and left alone stays off the branch. */
export async function commitResult(
  committer: Committer,
  parent: string | null,
  { from, to, since, time, message }: RunResult,
  warn: (message: string) => void,
): Promise<string | null> {
  const git = usersGit(committer);
  const [changed, final, tip, first, base] = await Promise.all([
    compare(checkpointsGit(committer), from, to),
    listFiles(checkpointsGit(committer), to),
    listFiles(git, parent, committer.root),
    listFiles(git, since && ((await findCommit(committer, since)) ?? parent), committer.root),
    parent && gitLine(git, ['rev-parse', `${parent}^{tree}`]),
  ]);
  // A change that was committed may have been taken back since. One that checkpoints do not cover stays as it is.
  const committed = [...new Set([...first.keys(), ...tip.keys()])]
    .filter((path) => !holds(first, tip.get(path) ?? gone(path)))
    .filter((path) => final.has(path) || !lstatAt(committer.repository.top, inRepository(committer, path)));
  const paths = [...new Set([...changed.map(({ path }) => path), ...committed])];
  const lacking = paths.filter((path) => !holds(tip, final.get(path) ?? gone(path)));
  const allowed = await committable(committer, { paths: lacking, final, tip }, (what) =>
    warn(`The run ${what}`),
  );
  const changes = allowed.map((path) => final.get(path) ?? gone(path));
  const tree = await treeWith(committer, base, changes, final);
  if (!tree || tree === base) return parent;
  const args = ['commit-tree', '--no-gpg-sign', ...(parent ? ['-p', parent] : []), tree];
  const text = Buffer.from(`${message.replaceAll('\0', '')}\n`);
  return (await runGit(await authorAt(git, time), args, text)).toString().trim();
}
