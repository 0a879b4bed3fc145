// Tells whether a folder's files have changed, without saving them.

import { hash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../../system/files';
import { isToolCache, splitFields } from '../plumbing/paths';
import { askGit, runGit } from '../plumbing/run-git';

/** A larger file is known by its size and time. */
const MOST_HASHED_BYTES = 1 << 20;
/** Outside a repository, nothing says what is ignored. */
const SKIPPED = ['node_modules', '.pawl', '.venv'];

/** Covers what git does not ignore, for the top of a work tree. Staging a file does not change it. */
export async function fingerprint(folder: string): Promise<string> {
  const git = { cwd: folder };
  const parts: string[] = [];
  let paths: string[];
  if (existsSync(join(folder, '.git'))) {
    parts.push((await askGit(git, ['rev-parse', '--quiet', '--verify', 'HEAD^{tree}'])) ?? '');
    const status = await runGit(git, ['status', '--porcelain', '-z', '--no-renames', '-uall']);
    const listed = splitFields(await runGit(git, ['ls-files', '-z', '-v']));
    // The status is silent on files that are marked skip-worktree or assume-unchanged.
    const marked = listed.filter((line) => /^[Sa-z]/.test(line)).map((line) => line.slice('S '.length));
    paths = [...splitFields(status).map((line) => line.slice('XY '.length)), ...marked];
  } else paths = readdirSync(folder).filter((name) => !SKIPPED.includes(name));
  for (const path of paths.filter((each) => !isToolCache(each)).sort())
    parts.push(path, await ofEntry(join(folder, path)));
  return hash('sha256', parts.join('\0'));
}

async function ofEntry(path: string): Promise<string> {
  try {
    const stats = lstatSync(path);
    if (stats.isDirectory()) return await fingerprint(path);
    if (stats.isSymbolicLink()) return readlinkSync(path);
    const isHashed = stats.isFile() && stats.size <= MOST_HASHED_BYTES;
    return `${stats.mode} ${stats.size} ${isHashed ? hash('sha256', readFileSync(path)) : stats.mtimeMs}`;
  } catch (error) {
    // That a file is gone, or cannot be read, is its state.
    const code = errorCode(error);
    if (code === undefined) throw error;
    return code;
  }
}
