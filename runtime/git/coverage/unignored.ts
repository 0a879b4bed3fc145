// Files that git would commit although checkpoints leave them out, since those keep the ignore rules of the run's
// start. Work makes one when it takes a rule out of a `.gitignore`, or uses `git add --force`.

import { join } from 'node:path';
import type { Plan } from '../../../compiler/plan';
import type { Coverage } from '../../core/event-fields';
import { hasContent, lstatAt } from '../plumbing/file-lookup';
import { isolatedGit } from '../plumbing/object-store';
import { isWithin, parentOf, splitFields } from '../plumbing/paths';
import { runGit } from '../plumbing/run-git';
import { compare, type TreeId } from '../plumbing/trees';
import { hasGitAbove } from '../repository/repository';
import { excludedBy, includedBy } from './chosen-files';
import { ignoredAtStart } from './covered-files';

/** What is needed of a run's state. Its first checkpoint has the files that it started with. */
interface Run {
  coverage: Coverage | null;
  checkpoints: { tree: TreeId | null }[];
  plan: Pick<Plan, 'isolation'>;
}

/** `folder` is the workspace, or its place in a worktree, and `tree` is its latest checkpoint. */
export async function unignoredFiles(
  state: Run,
  store: string,
  folder: string,
  tree: TreeId,
): Promise<string[]> {
  const { coverage, checkpoints, plan } = state;
  const start = checkpoints[0]?.tree;
  if (!coverage || !start || !hasGitAbove(folder)) return [];
  const [changes, forced] = await Promise.all([
    compare(isolatedGit(join(store, 'files.git'), store), start, tree),
    listFiles(folder, '--ignored'),
  ]);
  // Elsewhere, a worktree may only lack a `.gitignore` that is itself ignored.
  const withNewRules = changes
    .filter(({ path }) => /(^|\/)\.gitignore$/.test(path))
    .map(({ path }) => parentOf(path));
  const visible = withNewRules.length > 0 ? await listFiles(folder, '--others') : [];
  const released = visible.filter((path) => withNewRules.some((each) => each === '' || isWithin(path, each)));
  const undecided = withoutChosen(
    coverage,
    [...plan.isolation.link, ...plan.isolation.copy],
    [...new Set([...forced, ...released])],
  );
  const ignored = await ignoredAtStart(
    coverage,
    undecided.filter((path) => hasContent(lstatAt(folder, path))),
  );
  return [...ignored];
}

async function listFiles(cwd: string, kind: '--ignored' | '--others'): Promise<string[]> {
  const listing = runGit({ cwd }, ['ls-files', '-z', '--cached', kind, '--exclude-standard']);
  // Work may have broken its repository, which is no reason to lose its result.
  return listing.then(splitFields, () => []);
}

/** Less those that checkpoints hold whatever the rules say, and those that the pipeline leaves out. */
function withoutChosen(coverage: Coverage, brought: string[], paths: string[]): string[] {
  const [tracked, isIncluded, isExcluded] = [
    new Set(coverage.tracked),
    includedBy(coverage),
    excludedBy(coverage),
  ];
  return paths.filter(
    (path) =>
      !tracked.has(path) &&
      !isIncluded(path) &&
      !isExcluded(path) &&
      !brought.some((each) => isWithin(path, each)),
  );
}
