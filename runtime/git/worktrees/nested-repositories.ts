// The submodules and other repositories inside a worktree, whose history no checkpoint holds.

import { hash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unescapeBytes } from '../../system/byte-escapes';
import { errorCode, rename, syncFileSystem } from '../../system/files';
import { removeFolder } from '../../system/remove-folder';
import { checkIgnore } from '../coverage/ignore-rules';
import { hasContent, lstatAt } from '../plumbing/file-lookup';
import { isolatedGit } from '../plumbing/object-store';
import { parentOf, splitFields, tempFileOf } from '../plumbing/paths';
import { askGit, type Git, runGit } from '../plumbing/run-git';
import { entriesUnder } from './copy-entries';

/** Git for the repository in this very folder. If that is broken, it must not find the one around it. */
function gitIn(folder: string): Git {
  return { cwd: folder, variables: { GIT_DIR: '.git' } };
}

/**
 * The repositories under a folder that `rules` do not ignore, each before those inside it. Git lists one only where
 * its index has no file in it, so this keeps a git folder with no index at `empty`.
 */
export function findRepositories(root: string, rules: string[], empty: string): Promise<string[]> {
  const under = async (folder: string, ignore: string): Promise<string[]> => {
    const git = isolatedGit(empty, join(root, folder));
    const found: string[] = [];
    for (const path of splitFields(await runGit(git, ['ls-files', '-z', '--others', ignore])))
      if (path.endsWith('/'))
        found.push(
          parentOf(folder + path),
          ...(await under(folder + path, '--exclude-per-directory=.gitignore')),
        );
    return found;
  };
  for (const folder of ['objects', 'refs']) mkdirSync(join(empty, folder), { recursive: true });
  for (const [name, text] of Object.entries({ HEAD: 'ref: refs/heads/main', rules: rules.join('\n') })) {
    const [file, bytes] = [join(empty, name), unescapeBytes(`${text}\n`)];
    // Another search may be reading it.
    if (!existsSync(file) || !readFileSync(file).equals(bytes)) writeFileSync(file, bytes);
  }
  return under('', `--exclude-from=${join(empty, 'rules')}`);
}

/** Changes when the file at a path does. */
export function fileStamp(root: string, path: string): string {
  const stats = lstatAt(root, path);
  return stats && hasContent(stats) ? `${stats.size} ${stats.mtimeMs}` : '';
}

/** Changes with a repository's head, branches, tags, stash and files, or a plain folder's files. Empty for nothing. */
export async function folderStamp(top: string, path: string): Promise<string> {
  const folder = join(top, path);
  if (!lstatAt(top, path)?.isDirectory()) return fileStamp(top, path);
  const lines = existsSync(join(folder, '.git'))
    ? [...(await ownRefs(folder)), ...(await editsIn(top, path))]
    : [...entriesUnder(folder, 'fail')]
        .flatMap(([name, entry]) => (entry.isDirectory() ? [] : `${name} ${fileStamp(folder, name)}`))
        .sort();
  return lines.length > 0 ? hash('sha1', lines.join('\0')) : '';
}

async function ownRefs(folder: string): Promise<string[]> {
  const refs = (await askGit(gitIn(folder), ['show-ref', '--head']))?.split('\n') ?? [];
  return refs.filter((line) => !line.includes(' refs/remotes/'));
}

/** A line for each path that differs from the repository's head. */
async function editsIn(top: string, path: string): Promise<string[]> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '-uall', '--ignore-submodules=dirty'];
  const changed = splitFields(await runGit(gitIn(join(top, path)), status));
  const pathOf = (line: string): string => `${path}/${line.slice('XY '.length).replace(/\/$/, '')}`;
  const untracked = changed.filter((line) => line.startsWith('??')).map(pathOf);
  const ignored = await ignoredByOuterRules(top, path, untracked);
  const lines: string[] = [];
  for (const line of changed.filter((each) => !ignored.has(pathOf(each))))
    lines.push(`${line} ${await folderStamp(top, pathOf(line))}`);
  for (const inner of await submodulesOf(join(top, path)))
    if (existsSync(join(top, path, inner, '.git'))) lines.push(...(await editsIn(top, `${path}/${inner}`)));
  return lines;
}

async function submodulesOf(folder: string): Promise<string[]> {
  if (!existsSync(join(folder, '.gitmodules'))) return [];
  return splitFields(await runGit(gitIn(folder), ['ls-files', '-z', '--stage']))
    .filter((line) => line.startsWith('160000'))
    .map((line) => line.slice(line.indexOf('\t') + 1));
}

/** A project's build writes such things as `__pycache__` in a submodule, which knows nothing of them. */
async function ignoredByOuterRules(top: string, repository: string, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0 || !existsSync(join(top, '.git'))) return new Set();
  const ignored = await checkIgnore({ cwd: top }, [repository, ...paths]);
  return ignored.has(repository) ? new Set() : ignored;
}

/** Whether the repository has no edit, and no commit but those that it fetched or that lead to `known` ones. */
export async function isPlainClone(top: string, path: string, known: string[] = []): Promise<boolean> {
  if (!existsSync(join(top, path, '.git'))) return false;
  const tips = ['HEAD', '--branches', 'refs/stash', '--not', '--remotes'];
  const input = Buffer.from(known.map((commit) => `^${commit}\n`).join(''));
  const own = await runGit(
    gitIn(join(top, path)),
    ['rev-list', '-1', '--ignore-missing', '--stdin', ...tips, '--'],
    input,
  );
  return own.length === 0 && (await editsIn(top, path)).length === 0;
}

/** Whether a submodule is as `git submodule update` leaves it. `original` is its folder in the workspace. */
export async function isUpdatedSubmodule(top: string, path: string, original: string): Promise<boolean> {
  if (!existsSync(dirname(original)) || !existsSync(join(top, path, '.git'))) return false;
  const find = (git: Git, name: string): Promise<string | undefined> =>
    askGit(git, ['rev-parse', '--quiet', '--verify', name]);
  const recorded = await find({ cwd: dirname(original) }, `HEAD:./${basename(original)}`);
  if (!recorded || recorded !== (await find(gitIn(join(top, path)), 'HEAD'))) return false;
  const refs = existsSync(join(original, '.git')) ? await ownRefs(original) : [];
  return isPlainClone(top, path, [recorded, ...refs.map((line) => line.replace(/ .*/, ''))]);
}

/** Moves a repository's `.git` to the same path under another root, where it appears whole or not at all. */
export function moveRepository(from: string, to: string, path: string): void {
  const [source, destination] = [join(from, path, '.git'), join(to, path, '.git')];
  mkdirSync(dirname(destination), { recursive: true });
  try {
    rename(source, destination);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    // No snapshot looks into a folder named `.git`, so none takes in what a kill leaves of this.
    const draft = join(to, tempFileOf(`${path}/.git`));
    removeFolder(draft);
    cpSync(source, join(draft, '.git'), { recursive: true, verbatimSymlinks: true });
    syncFileSystem(draft);
    rename(join(draft, '.git'), destination);
    for (const each of [draft, source]) removeFolder(each);
  }
}
