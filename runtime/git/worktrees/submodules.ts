// Gives a fresh worktree the submodules that the workspace has checked out. Each is a repository of its own, which
// borrows the objects of the user's. So nothing is fetched, and nothing of the user's is written.
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { removeFolder } from '../../system/remove-folder';
import { absolutePath, brokenFolder, hasContent, lstatAt, lstatInside } from '../plumbing/file-lookup';
import { parentOf, splitFields } from '../plumbing/paths';
import { askGit, type Git, runGit } from '../plumbing/run-git';
import { findRepository, type Repository, readHead } from '../repository/repository';
import { copyEntry, readLink } from './copy-entries';

/** `from` and `git.cwd` are the tops of two work trees. Gives the paths that it checked out, nested ones too. */
export async function checkOutSubmodules(
  from: string,
  git: Git,
  wanted: (path: string) => boolean,
): Promise<string[]> {
  if (!existsSync(join(from, '.gitmodules'))) return [];
  const index = splitFields(await runGit({ cwd: from }, ['ls-files', '-z', '--stage']));
  const paths = index.filter((line) => line.startsWith('160000')).map(pathOfEntry);
  const done: string[] = [];
  for (const path of new Set(paths.filter(wanted))) {
    const source = lstatInside(from, `${path}/.git`) && findRepository(join(from, path));
    const above = brokenFolder(git.cwd, path);
    if (source?.top !== join(from, path) || (above !== undefined && lstatAt(git.cwd, above))) continue;
    const inside = { ...git, cwd: join(git.cwd, path) };
    removeFolder(inside.cwd);
    await borrowRepository(source, inside);
    await copyFiles(source, inside);
    const nested = await checkOutSubmodules(source.top, inside, () => true);
    done.push(path, ...nested.map((each) => `${path}/${each}`));
  }
  return done;
}

/** Points the submodules at their objects again, after the user's git folder has moved. */
export function reconnectSubmodules(worktree: string, paths: string[], old: string, present: string): void {
  for (const file of paths.map((path) => alternatesFile(join(worktree, path))).filter(existsSync)) {
    const text = readFileSync(file, 'utf8');
    if (text.startsWith(old)) writeFileSync(file, present + text.slice(old.length));
  }
}

function pathOfEntry(line: string): string {
  return line.slice(line.indexOf('\t') + 1);
}

function alternatesFile(top: string): string {
  return join(top, '.git/objects/info/alternates');
}

/** It gets the same settings, refs and head. */
async function borrowRepository(source: Repository, git: Git): Promise<void> {
  const gitDir = join(git.cwd, '.git');
  for (const folder of [dirname(alternatesFile(git.cwd)), join(gitDir, 'info')])
    mkdirSync(folder, { recursive: true });
  writeFileSync(alternatesFile(git.cwd), `${join(source.commonDir, 'objects')}\n`);
  for (const name of ['config', 'shallow', 'info/exclude'])
    if (existsSync(join(source.commonDir, name)))
      copyFileSync(join(source.commonDir, name), join(gitDir, name));
  // This setting names the user's checkout, so it must go before any git looks at the repository.
  if (/^\s*worktree\s*=/im.test(readFileSync(join(gitDir, 'config'), 'utf8')))
    await askGit(git, ['config', '--file', join(gitDir, 'config'), '--unset-all', 'core.worktree']);
  await runGit(git, ['init', '--quiet', '--template=']);

  const user = { cwd: source.top };
  const format = '--format=%(if)%(symref)%(then)%(else)update %(refname) %(objectname)%(end)';
  const [refs, branch, head] = await Promise.all([
    runGit(user, ['for-each-ref', format, 'refs/heads', 'refs/tags', 'refs/remotes']),
    askGit(user, ['symbolic-ref', '--quiet', 'HEAD']),
    readHead(source),
  ]);
  await runGit(
    git,
    ['update-ref', '--stdin'],
    Buffer.from(refs.toString('latin1').replace(/^\n/gm, ''), 'latin1'),
  );
  if (branch) await runGit(git, ['symbolic-ref', 'HEAD', branch]);
  else if (head) await runGit(git, ['update-ref', '--no-deref', 'HEAD', head]);
}

/** Copied, not checked out: that brings the user's edits, and runs no filter that might fetch. */
async function copyFiles({ top }: Repository, git: Git): Promise<void> {
  const [index, others] = await Promise.all([
    runGit({ cwd: top }, ['ls-files', '-z', '--stage']),
    runGit({ cwd: top }, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  await runGit(git, ['update-index', '-z', '--index-info'], index);
  for (const path of new Set([...splitFields(index).map(pathOfEntry), ...splitFields(others)])) {
    const stats = path.endsWith('/') ? undefined : lstatInside(top, path);
    if (stats)
      mkdirSync(absolutePath(git.cwd, stats.isDirectory() ? path : parentOf(path)), { recursive: true });
    if (hasContent(stats))
      copyEntry({ from: top, to: git.cwd, retarget: () => readLink(top, path) }, path, []);
  }
  await runGit(git, ['update-index', '-q', '--unmerged', '--refresh']);
}
