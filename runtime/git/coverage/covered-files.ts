// Which files a run's checkpoints cover. It is read once, so that nothing a stage does can change it.

import { constants, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import type { Coverage } from '../../core/event-fields';
import { escapeBytes, unescapeBytes } from '../../system/byte-escapes';
import { writeNamedFile } from '../../system/files';
import { withScratchFolder } from '../../system/scratch-folder';
import { absolutePath, lstatAt, mayAccess } from '../plumbing/file-lookup';
import { EMPTY_BLOB } from '../plumbing/index-file';
import { isolatedGit } from '../plumbing/object-store';
import { isWithin, joinFields, parentOf, splitFields } from '../plumbing/paths';
import { askGit, gitFailure, runGit } from '../plumbing/run-git';
import { findRepository, type Repository } from '../repository/repository';
import { includedBy } from './chosen-files';
import { fromAbove, fromBelow, ignoresRoot, parseRules, ruleForPath } from './ignore-rules';
import { listOthers } from './new-files';

/** Like git, takes a file that cannot be read for an empty one. */
function readText(file: string | Buffer): string {
  try {
    return escapeBytes(readFileSync(file));
  } catch {
    return '';
  }
}

/** Git does not follow a `.gitignore` that is a link. */
function readGitignore(folder: string): string {
  return lstatAt(folder, '.gitignore')?.isFile() ? readText(absolutePath(folder, '.gitignore')) : '';
}

export async function readGlobalExcludes(cwd: string): Promise<string> {
  const named = await askGit({ cwd }, ['config', '--path', '--get', 'core.excludesFile']);
  const standard = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
  return readText(resolve(cwd, named ?? standard));
}

/** The rules that reach the root from outside it, weakest first. */
export async function readOuterRules(root: string, repository: Repository | undefined): Promise<string[]> {
  if (!repository) return fromBelow(parseRules(await readGlobalExcludes(root)), '');
  const { top, commonDir } = repository;
  const folders = relative(top, root).split(sep).filter(Boolean);
  const [global, ignoredRoot] = await Promise.all([
    readGlobalExcludes(top),
    top === root ? undefined : askGit({ cwd: top }, ['check-ignore', '--no-index', `./${folders.join('/')}`]),
  ]);
  const files = [
    { text: global, down: folders },
    { text: readText(join(commonDir, 'info/exclude')), down: folders },
    ...folders.map((_, depth) => ({
      text: readGitignore(join(top, ...folders.slice(0, depth))),
      down: folders.slice(depth),
    })),
  ];
  return files.flatMap(({ text, down }) => {
    // A rule such as `*` that hides the whole workspace would leave its checkpoints empty.
    const rules = parseRules(text).filter((rule) => ignoredRoot === undefined || !ignoresRoot(rule, down));
    return fromAbove(rules, down);
  });
}

/** Git applies rules only for a repository. An empty one gives the same answer inside the user's and outside any. */
async function withRules<T>(rules: string[], body: (gitDir: string, file: string) => Promise<T>): Promise<T> {
  return withScratchFolder('pawl-', async (empty) => {
    for (const folder of ['objects', 'refs']) mkdirSync(join(empty, folder));
    writeNamedFile(join(empty, 'HEAD'), 'ref: refs/heads/main\n');
    writeNamedFile(join(empty, 'rules'), unescapeBytes(`${rules.join('\n')}\n`));
    return body(empty, join(empty, 'rules'));
  });
}

/** What the rules leave, and every `.gitignore` in force. A nested repository ends with a slash. */
function walk(root: string, outerRules: string[]): ReturnType<typeof listOthers> {
  return withRules(outerRules, (gitDir, file) =>
    listOthers(isolatedGit(gitDir, root), [
      `--exclude-from=${file}`,
      '--exclude-per-directory=.gitignore',
      '--exclude=!.gitignore',
    ]),
  );
}

/** Those of some paths that are covered only because `checkpoint.include` names them. */
export async function onlyIncluded(coverage: Coverage, paths: string[]): Promise<Set<string>> {
  const tracked = new Set(coverage.tracked);
  return ignoredAtStart(
    coverage,
    paths.filter(includedBy(coverage)).filter((path) => !tracked.has(path)),
  );
}

/** Those of some files that the rules of the run's start ignore. */
export async function ignoredAtStart(coverage: Coverage, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  return withRules(coverage.ignore, async (gitDir, file) => {
    const git = isolatedGit(gitDir, gitDir);
    const entries = paths.map((path) => `100644 ${EMPTY_BLOB}\t${path}`);
    await runGit(git, ['update-index', '-z', '--index-info'], joinFields(entries));
    return new Set(
      splitFields(await runGit(git, ['ls-files', '-z', '--cached', '--ignored', `--exclude-from=${file}`])),
    );
  });
}

type UserIndex = Record<'files' | 'ignored' | 'submodules', string[]>;
const NO_INDEX: UserIndex = { files: [], ignored: [], submodules: [] };

async function readUserIndex(root: string): Promise<UserIndex> {
  const list = async (...args: string[]): Promise<string[]> =>
    splitFields(await runGit({ cwd: root }, ['ls-files', '-z', ...args]));
  const [staged, ignored] = await Promise.all([
    list('--stage'),
    list('--cached', '--ignored', '--exclude-standard'),
  ]);
  const paths = (submodules: boolean): string[] =>
    staged
      .filter((line) => line.startsWith('160000') === submodules)
      .map((line) => line.slice(line.indexOf('\t') + 1));
  return { files: paths(false), ignored, submodules: paths(true) };
}

/** Another user's folder, such as `lost+found` or a container's data, which work can neither enter nor open up. */
function isForeign(root: string, folder: string): boolean {
  const stats = lstatAt(root, folder);
  return stats !== undefined && stats.uid !== process.getuid?.() && !mayAccess(root, folder, constants.X_OK);
}

async function read(root: string): Promise<Coverage> {
  const repository = findRepository(root);
  const outerRules = await readOuterRules(root, repository);
  const [{ paths: found, unreadable }, { files, ignored, submodules }] = await Promise.all([
    walk(root, outerRules),
    repository ? readUserIndex(root) : NO_INDEX,
  ]);
  const innerRules = found
    .filter((path) => path === '.gitignore' || path.endsWith('/.gitignore'))
    .map(parentOf)
    // A folder sorts before those inside it, whose rules are stronger.
    .sort()
    .flatMap((folder) => fromBelow(parseRules(readGitignore(`${root}/${folder}`)), folder));
  const repositories = found.filter((path) => path.endsWith('/')).map(parentOf);
  // A submodule that is not checked out lists itself as './' when it is the root.
  const nested = [...new Set([...submodules.filter((path) => path !== './'), ...repositories])].sort();
  const trackedInNested = files.filter((path) => repositories.some((folder) => isWithin(path, folder)));
  const tracked = [...new Set([...ignored, ...trackedInNested])].filter((path) => !submodules.includes(path));
  const coverage = { ignore: [...outerRules, ...innerRules], tracked, nested };
  const foreign = unreadable.filter((folder) => isForeign(root, folder));
  return foreign.length > 0 ? { ...excludePaths(coverage, foreign), foreign } : coverage;
}

export async function readCoverage(root: string): Promise<Coverage> {
  try {
    return await read(realpathSync.native(root));
  } catch (error) {
    throw gitFailure(`Cannot read the ignore rules of ${root}`, error);
  }
}

/** Leaves out the paths and all that is in them, even if the user's repository tracks it. */
export function excludePaths(coverage: Coverage, paths: string[]): Coverage {
  const tracked = coverage.tracked.filter((each) => !paths.some((path) => isWithin(each, path)));
  const { include } = coverage;
  return {
    ...coverage,
    ignore: [...coverage.ignore, ...paths.map(ruleForPath)],
    tracked,
    ...(include && { include: { ...include, except: [...include.except, ...paths] } }),
  };
}

/** With a pipeline's `checkpoint.include` and `checkpoint.exclude`. */
export function withGlobs(
  coverage: Coverage,
  { include, exclude }: Record<'include' | 'exclude', string[]>,
): Coverage {
  const except = [...coverage.nested, ...(coverage.foreign ?? [])];
  return {
    ...coverage,
    ...(include.length > 0 && { include: { globs: include, except } }),
    ...(exclude.length > 0 && { exclude }),
  };
}
