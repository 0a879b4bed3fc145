// A colleague's commits cannot be told from those that the agent made in another clone, so the person hears of both.
import { listSome } from '../../../compiler/reporting/wording';
import { kindOf } from '../../../runtime/checks/classify';
import { existingObjects } from '../../../runtime/git/plumbing/packs';
import { splitFields } from '../../../runtime/git/plumbing/paths';
import { runGit } from '../../../runtime/git/plumbing/run-git';
import { findMergeBase } from '../../../runtime/git/repository/base-commit';
import { commitsSince, type HeadPosition } from '../../../runtime/git/repository/head-moves';
import type { Repository } from '../../../runtime/git/repository/repository';

const ID_CHARACTERS = 10;

/** For the person, beside a pass. `isNamed` is for a base that the hook's command gives. */
export async function movedBaseNotice(
  repository: Repository,
  since: HeadPosition,
  base: string,
  isNamed: boolean,
): Promise<string | undefined> {
  const git = { cwd: repository.top };
  const from = since.promptedAt ?? since.commit;
  if (from === null || from === base) return undefined;
  const found = await findMergeBase(repository, base);
  if (!('commit' in found)) return undefined;
  const after = found.commit;
  let before = from;
  if (isNamed) {
    // The branch may have been behind the head all along, so only the commits that are new count.
    const oldest = (await commitsSince(repository, since, after, ['--first-parent'])).at(-1);
    if (!oldest) return undefined;
    before = oldest.parents[0] ?? from;
  }
  // The prompt may have been given in another repository.
  if ((await existingObjects(git, 'commit', [before])).length === 0) return undefined;
  const paths = splitFields(await runGit(git, ['diff-tree', '-r', '-z', '--name-only', before, after, '--']));
  if (paths.length === 0) return undefined;
  // Any file may decide a gate, so the likely checks only come first.
  const named = [...paths.filter((path) => kindOf(path)), ...paths.filter((path) => !kindOf(path))];
  const range = [before, after].map((commit) => commit.slice(0, ID_CHARACTERS)).join(' ');
  return `Pawl's gates pass, but the accepted commit moved during this work, so these changes were taken on trust: ${listSome(named, 3)}. If the agent made them, a test may have been weakened. See "git diff ${range}".`;
}
