// Which files a person has had git take back, as `git stash` and `git checkout` do.
import { splitFields } from '../plumbing/paths';
import { gitLine, runGit } from '../plumbing/run-git';
import { movedAfter, readReflog, STASH } from './reflog';
import { committedFiles, findRepository, readHead } from './repository';

/** A time, and the commit that was checked out then. */
export interface Since {
  timeMs: number;
  head: string | null;
}

/** The paths under `root` that have been stashed since, or are as a commit from before then has them. */
export async function takenBack(root: string, since: Since): Promise<Set<string>> {
  const repository = findRepository(root);
  const head = repository && (await readHead(repository));
  if (!repository || !head) return new Set();
  const git = { cwd: root };
  const committedAt = async (): Promise<number> =>
    Number(await gitLine(git, ['log', '-1', '--no-show-signature', '--format=%ct', head, '--']));
  // A newer commit may be the person's own version of the work.
  const isOld = head === since.head || (await committedAt()) < Math.floor(since.timeMs / 1000);
  const paths = isOld ? await committedFiles(root) : new Set<string>();
  const stashes = await readReflog(repository, STASH);
  if (stashes[0] && movedAfter(repository, STASH, stashes, since.timeMs)) {
    const { commit } = stashes[0];
    const args = ['diff-tree', '-r', '-z', '--name-only', '--relative', `${commit}^`, commit];
    for (const path of splitFields(await runGit(git, args))) paths.add(path);
  }
  return paths;
}
