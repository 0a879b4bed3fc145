// Whether two repositories are clones of one another, which is so when they share a commit.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { existingObjects } from '../plumbing/packs';
import { runGit } from '../plumbing/run-git';
import { type Repository, readHead } from './repository';

const RECENT = 1000;

/** A repository's first commits, which every whole clone has, and its latest, of which a shallow one may have some. */
export async function identifyingCommits(repository: Repository | undefined): Promise<string[]> {
  if (!repository || (await readHead(repository)) === null) return [];
  const lists = await Promise.all(
    [[`--max-count=${RECENT}`, '--remotes', '--branches'], ['--max-parents=0']].map((choice) =>
      runGit({ cwd: repository.top }, ['rev-list', ...choice, 'HEAD', '--']),
    ),
  );
  return [...new Set(lists.join('').trimEnd().split('\n'))];
}

/** The commits at which a shallow clone's history stops. */
export function shallowEdge(repository: Repository | undefined): string[] {
  const file = repository && join(repository.commonDir, 'shallow');
  return file && existsSync(file) ? (readFileSync(file, 'utf8').match(/\w+/g) ?? []) : [];
}

/** A repository without commits matches only a bundle that was made without any. */
export async function isSameRepository(
  repository: Repository | undefined,
  commits: string[],
): Promise<boolean> {
  if (!repository) return commits.length === 0;
  if (commits.length === 0) return (await readHead(repository)) === null;
  const git = { cwd: repository.top };
  if ((await existingObjects(git, 'commit', commits)).length > 0) return true;
  // A commit at the edge still names the parents that were not fetched.
  const edge = await runGit(git, ['cat-file', '--batch'], Buffer.from(shallowEdge(repository).join('\n')));
  return commits.some((commit) => edge.includes(`\nparent ${commit}\n`));
}
