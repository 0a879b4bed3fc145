// A rebase or the like that work has left half done, in a worktree of Pawl's own. A reset ends only a single merge or pick.

import { lstatAt } from '../plumbing/file-lookup';
import { runGit } from '../plumbing/run-git';
import { type HeldRepository, usersGit } from './branches';

/** The file that git writes once, when the operation begins, and the command that forgets it and touches no file. */
const OPERATIONS = [
  ['rebase-merge/onto', 'rebase'],
  ['rebase-apply/applying', 'am'],
  ['rebase-apply/rebasing', 'rebase'],
  ['sequencer/head', 'cherry-pick'],
] as const;

export function isRebasing({ repository }: HeldRepository): boolean {
  return OPERATIONS.some(([file, command]) => command === 'rebase' && lstatAt(repository.gitDir, file));
}

/** Ends those that began after a time, and says whether there was one. */
export async function quitOperations(held: HeldRepository, sinceMs: number): Promise<boolean> {
  const begun = OPERATIONS.filter(
    ([file]) => (lstatAt(held.repository.gitDir, file)?.mtimeMs ?? 0) > sinceMs,
  );
  const git = usersGit(held);
  // `git am` wants a name even for this.
  const settings = { ...git.settings, 'user.name': 'Pawl', 'user.email': 'pawl@localhost' };
  for (const [, command] of begun) await runGit({ ...git, settings }, [command, '--quit']);
  return begun.length > 0;
}
