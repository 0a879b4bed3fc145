// Finding the files that an index does not hold yet, also where git would not look by itself.

import { lstatAt, UnreadableFolder } from '../plumbing/file-lookup';
import type { IndexFile } from '../plumbing/index-file';
import { foldersAbove, parentOf, splitFields } from '../plumbing/paths';
import { type Git, runGit } from '../plumbing/run-git';

/** Git lists a repository as its folder with a slash, unless the index has a file in it. */
function isRepository(path: string): boolean {
  return path.endsWith('/');
}

/** `unreadable` has the folders that git passed over, with no more than a warning. */
export async function listOthers(
  git: Git,
  selection: string[],
): Promise<{ paths: string[]; unreadable: string[] }> {
  const unreadable: string[] = [];
  const onWarnings = (stderr: string): void => {
    for (const [, folder = '', cause] of stderr.matchAll(/could not open directory '(.*?)\/?': ([^\n]*)/gs)) {
      if (cause === 'Permission denied') unreadable.push(folder);
    }
  };
  const output = await runGit({ ...git, onWarnings }, ['ls-files', '-z', '--others', ...selection]);
  return { paths: splitFields(output), unreadable };
}

export class NewFiles {
  constructor(
    private readonly index: IndexFile,
    /** Overwritten whenever a repository is looked into. */
    private readonly scratch: IndexFile,
    /** Whether it matters what a folder holds. */
    private readonly matters: (folder: string) => boolean,
  ) {}

  /**
   * `selection` is arguments of `ls-files`. `replaced` gives the index's files that are files no longer,
   * since git says nothing of a repository that stands in the place of one.
   */
  async list(selection: string[], replaced: Promise<string[]>): Promise<string[]> {
    const { git } = this.index;
    const [found, gone] = await Promise.all([this.others(git, selection), replaced]);
    const repositories = [
      ...found.filter(isRepository).map(parentOf),
      ...gone.filter((path) => lstatAt(git.cwd, `${path}/.git`)),
    ];
    return [...found.filter((path) => !isRepository(path)), ...(await this.inside(repositories, selection))];
  }

  private async others(git: Git, selection: string[]): Promise<string[]> {
    const { paths, unreadable } = await listOthers(git, selection);
    const folder = unreadable.find(this.matters);
    if (folder !== undefined) throw new UnreadableFolder(git.cwd, folder);
    return paths;
  }

  /** The files of some repositories, and of those inside them. Git never lists a `.git`. */
  private async inside(repositories: string[], selection: string[]): Promise<string[]> {
    if (repositories.length === 0) return [];
    await this.scratch.loadFolders(repositories);
    const wanted = new Set(repositories);
    const found = (await this.others(this.scratch.git, selection)).filter((path) =>
      foldersAbove(path).some((folder) => wanted.has(folder)),
    );
    const deeper = await this.inside(found.filter(isRepository).map(parentOf), selection);
    return [...found.filter((path) => !isRepository(path)), ...deeper];
  }
}
