// The ignore rules that a clone has and a run from elsewhere lacks, such as the person's global ones. Without them the
// run would take that person's private files for its own: it would delete them in a restore, and share its copies.

import type { Coverage, LocalRules } from '../../core/event-fields';
import type { Git } from '../plumbing/run-git';
import type { TreeId } from '../plumbing/trees';
import type { Repository } from '../repository/repository';
import { ignoredAtStart, readOuterRules } from './covered-files';
import { changesThrough } from './leave-out';

/** `trees` are the run's checkpoints, which `git` has. Undefined if the clone adds no rule. */
export async function readLocalRules(
  { path, repository }: { path: string; repository: Repository | undefined },
  coverage: Coverage,
  git: Git,
  trees: TreeId[],
): Promise<LocalRules | undefined> {
  const known = new Set(coverage.ignore);
  const ignore = (await readOuterRules(path, repository)).filter((rule) => !known.has(rule));
  if (ignore.length === 0) return undefined;
  const paths = new Set((await changesThrough(git, trees)).flat().map((change) => change.path));
  for (const each of coverage.tracked) paths.delete(each);
  return { ignore, tracked: [...(await ignoredAtStart({ ...coverage, ignore }, [...paths]))] };
}
