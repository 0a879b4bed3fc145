// Files that checkpoints hold although a `.gitignore` in them ignores them, as when a stage has written `.env` and then
// ignored it. They stay covered, so that work cannot hide a file that way, but their content is not for others to see.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { escapeBytes, unescapeBytes } from '../../system/byte-escapes';
import { withScratchFolder } from '../../system/scratch-folder';
import { isolatedGit } from '../plumbing/object-store';
import { foldersAbove, parentOf, splitFields } from '../plumbing/paths';
import { readContents } from '../plumbing/read-blobs';
import { type Git, runGit } from '../plumbing/run-git';
import type { TreeChange, TreeId } from '../plumbing/trees';
import { filesOf } from '../plumbing/trees';
import { findRepository } from '../repository/repository';
import { checkIgnore, fromBelow, parseRules } from './ignore-rules';

export function isGitignore({ path, mode }: TreeChange): boolean {
  // Git does not follow one that is a link.
  return mode.startsWith('100') && /(^|\/)\.gitignore$/.test(path);
}

/** Those of the paths that these stored `.gitignore` files ignore. */
export async function ignoredBy(git: Git, gitignores: TreeChange[], paths: string[]): Promise<string[]> {
  if (gitignores.length === 0 || paths.length === 0) return [];
  const rules: string[][] = [];
  // The rules of a folder further in are stronger, and so come later.
  const weakestFirst = gitignores.toSorted((a, b) => a.path.length - b.path.length);
  await readContents(git, weakestFirst, async ({ path }, content) => {
    const chunks: Buffer[] = [];
    for await (const chunk of content) chunks.push(chunk);
    rules.push(fromBelow(parseRules(escapeBytes(Buffer.concat(chunks))), parentOf(path)));
  });
  return withScratchFolder('pawl-', async (folder) => {
    writeFileSync(join(folder, '.gitignore'), unescapeBytes(`${rules.flat().join('\n')}\n`));
    return [...(await checkIgnore(isolatedGit(git.env?.GIT_DIR ?? '', folder), paths))];
  });
}

/** Those of the paths that the user's repository does not track in that folder. */
export async function untracked(folder: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0 || !findRepository(folder)) return paths;
  const tracked = new Set(splitFields(await runGit({ cwd: folder }, ['ls-files', '-z'])));
  return paths.filter((path) => !tracked.has(path));
}

/** Those of the paths that are ignored as the checkpoint stands. `folder` is where its files are. */
export async function ignoredIn(
  store: string,
  folder: string,
  tree: TreeId,
  paths: string[],
): Promise<string[]> {
  if (paths.length === 0) return [];
  const git = isolatedGit(join(store, 'files.git'), store);
  return untracked(folder, await ignoredBy(git, (await filesOf(git, tree)).filter(isGitignore), paths));
}

const MOST_NAMED = 20;

/** Short names for many paths. The fullest folders stand for their files, until few enough names are left. */
export function briefNames(paths: string[]): string[] {
  const counts = new Map<string, number>();
  for (const folder of paths.flatMap(foldersAbove)) counts.set(folder, (counts.get(folder) ?? 0) + 1);
  let names = paths.toSorted();
  for (const [folder, count] of [...counts].sort((a, b) => b[1] - a[1] || a[0].length - b[0].length)) {
    if (names.length <= MOST_NAMED || count === 1) break;
    const others = names.filter((name) => !name.startsWith(`${folder}/`));
    if (others.length < names.length) names = [...others, `${folder}/ (${count} files)`];
  }
  const more = names.length - MOST_NAMED;
  return more > 0 ? [...names.sort().slice(0, MOST_NAMED), `${more} more`] : names.sort();
}
