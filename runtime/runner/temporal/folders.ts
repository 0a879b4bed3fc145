// Artifacts, outputs and logs as trees, and the look for secrets in all that leaves a machine.

import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Job } from '../../core/actions';
import { attemptFolder } from '../../core/render/attempt-folder';
import { hasContent, lstatAt } from '../../git/plumbing/file-lookup';
import type { ObjectStore } from '../../git/plumbing/object-store';
import { joinFields } from '../../git/plumbing/paths';
import { readContents } from '../../git/plumbing/read-blobs';
import { type Git, gitLine, runGit } from '../../git/plumbing/run-git';
import { compare } from '../../git/plumbing/trees';
import { entriesUnder } from '../../git/worktrees/copy-entries';
import { RAW_FILES } from '../../store/unmasked';
import type { Secrets } from '../secrets/secrets';

/** No secret is expected to be longer. */
export const OVERLAP_BYTES = 64 * 1024;

/** The files and links at or under these paths. Git can hold none that is in a folder named `.git`. */
export function filesAt(root: string, paths: string[]): { files: string[]; leftOut: string[] } {
  const all = paths.flatMap((path) => {
    const stats = lstatAt(root, path);
    if (!stats?.isDirectory()) return hasContent(stats) ? [path] : [];
    return [...entriesUnder(join(root, path), 'fail')].flatMap(([name, entry]) =>
      entry.isFile() || entry.isSymbolicLink() ? `${path}/${name}` : [],
    );
  });
  const gitFolder = (path: string): string | undefined => /^(.*?\/\.git)(\/|$)/i.exec(path)?.[1];
  return {
    files: all.filter((path) => !gitFolder(path)),
    leftOut: [...new Set(all.flatMap((path) => gitFolder(path) ?? []))],
  };
}

/** Null for no files. */
export async function saveFiles(objects: ObjectStore, root: string, files: string[]): Promise<string | null> {
  if (files.length === 0) return null;
  return withIndex(objects, root, async (git) => {
    await runGit(git, ['update-index', '--add', '--remove', '-z', '--stdin'], joinFields(files));
    return gitLine(git, ['write-tree']);
  });
}

/** `root` is a new folder. Git writes nothing outside it, whatever the tree names. */
export async function writeFiles(objects: ObjectStore, tree: string, root: string): Promise<void> {
  mkdirSync(root, { recursive: true });
  await withIndex(objects, root, (git) =>
    runGit(git, ['read-tree', '--reset', '-u', '--end-of-options', tree]),
  );
}

async function withIndex<T>(
  { git, gitDir }: ObjectStore,
  root: string,
  use: (git: Git) => Promise<T>,
): Promise<T> {
  const index = join(gitDir, `index-${randomUUID()}`);
  try {
    return await use({ ...git, cwd: root, env: { ...git.env, GIT_WORK_TREE: root, GIT_INDEX_FILE: index } });
  } finally {
    rmSync(index, { force: true });
  }
}

/** Says which file that differs between the trees holds a secret's value, if one does. */
export async function findSecret(
  { git }: ObjectStore,
  secrets: Secrets,
  from: string,
  to: string | null,
): Promise<string | undefined> {
  if (!secrets.any || !to) return undefined;
  const written = (await compare(git, from, to)).filter(({ kind }) => kind !== 'deleted');
  let found: string | undefined;
  await readContents(git, written, async ({ path }, content) => {
    let name = secrets.nameIn(Buffer.from(path));
    let end: Buffer = Buffer.alloc(0);
    for await (const chunk of content) {
      end = Buffer.concat([end.subarray(-OVERLAP_BYTES), chunk]);
      name ??= secrets.nameIn(end);
    }
    if (name)
      found ??= `${secrets.mask(path)} holds the value of the secret ${name}, which may not enter the remote.`;
  });
  return found;
}

/** An attempt's folder, as a path in the run's. */
export function attemptPath({ stage, position }: Pick<Job, 'stage' | 'position'>): string {
  return attemptFolder('', stage, position).replaceAll(sep, '/');
}

/** What of an attempt's folder other commands may read. */
export function readablePaths(attempt: string): string[] {
  return [`${attempt}/artifacts`, `${attempt}/${RAW_FILES.outputs}`];
}
