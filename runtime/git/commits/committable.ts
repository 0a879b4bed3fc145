// Which of a stage's paths belong in a commit. Checkpoints keep the ignore rules of the run's start, so they hold more.

import { listSome } from '../../../compiler/reporting/wording';
import { onlyIncluded } from '../coverage/covered-files';
import { checkIgnore } from '../coverage/ignore-rules';
import { lstatAt } from '../plumbing/file-lookup';
import { foldersAbove, splitFields } from '../plumbing/paths';
import { runGit } from '../plumbing/run-git';
import type { Files } from '../plumbing/trees';
import { usersGit } from '../repository/branches';
import { type Committer, filesAbove, inRepository, inScratchTree } from './commit-trees';

interface Candidates {
  paths: string[];
  /** The checkpoint with which the stage passed, and the branch's tip. */
  final: Files;
  tip: Files;
}

const SUBMODULE = '160000';

/** `warn` is given what the stage did, to follow its name. */
export async function committable(
  committer: Committer,
  { paths, final, tip }: Candidates,
  warn: (message: string) => void,
): Promise<string[]> {
  const submodules = new Set<string>();
  const outside = paths.filter((path) => {
    const submodule = foldersAbove(path).find((folder) => tip.get(folder)?.mode === SUBMODULE);
    if (submodule) submodules.add(submodule);
    return !submodule && !committer.isExcluded(path);
  });
  if (submodules.size > 0)
    warn(
      `changed files in the submodule ${listSome([...submodules])}. The run's branch does not have those changes.`,
    );

  const added = outside.filter((path) => !tip.has(path));
  const ignored = await ignoredAmong(committer, added, final);
  // Even where a stage has since taken away the rule that ignored it.
  if (committer.coverage) for (const path of await onlyIncluded(committer.coverage, added)) ignored.add(path);
  const folders = new Set(added.filter((path) => !ignored.has(path)).flatMap(foldersAbove));
  const nested = [...folders].filter((folder) =>
    lstatAt(committer.repository.top, inRepository(committer, `${folder}/.git`)),
  );
  // `git add` would record only the id of a commit that no clone could fetch.
  if (nested.length > 0)
    warn(
      `added files to ${listSome(nested)}, which is a git repository of its own. The run's branch has them as plain files, without that repository's history.`,
    );
  return outside.filter((path) => !ignored.has(path));
}

/** Those that the checkpoint's `.gitignore` files or the user's settings ignore, and that the user's index lacks. */
async function ignoredAmong(committer: Committer, paths: string[], checkpoint: Files): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const named = (path: string): string => inRepository(committer, path);
  const rules = filesAbove(checkpoint, '.gitignore', paths);
  const matched = await inScratchTree(committer, rules, (git) => checkIgnore(git, paths.map(named)));
  if (matched.size === 0) return matched;
  const tracked = new Set(splitFields(await runGit(usersGit(committer), ['ls-files', '-z'])));
  return new Set(paths.filter((path) => matched.has(named(path)) && !tracked.has(named(path))));
}
