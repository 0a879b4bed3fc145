// A three-way merge of stored trees, path by path. It follows no renames, so in doubt it reports a conflict.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeNamedFile } from '../../system/files';
import { foldersAbove } from '../plumbing/paths';
import { type Git, GitError, gitFailure, gitLine, runGit } from '../plumbing/run-git';
import { compare, type TreeChange, type TreeId } from '../plumbing/trees';

/** The changes that bring `theirs` into `ours`, or the paths where they cannot. */
export async function mergeChanges(
  git: Git,
  base: TreeId,
  ours: TreeId,
  theirs: TreeId,
): Promise<{ changes: TreeChange[] } | { conflicts: string[] }> {
  const byPath = (changes: TreeChange[]): Map<string, TreeChange> =>
    new Map(changes.map((each) => [each.path, each]));
  const incoming = await compare(git, base, theirs);
  const local = byPath(await compare(git, base, ours));
  const contested = incoming.some(({ path }) => local.has(path));
  const original = byPath(contested ? await compare(git, theirs, base) : []);

  const changes: TreeChange[] = [];
  const conflicts = clashesOfKind(incoming, [...local.values()]);
  for (const change of incoming) {
    const own = local.get(change.path);
    const merged = own ? await mergeFile(git, original.get(change.path), own, change) : change;
    if (merged) changes.push(merged);
    else conflicts.push(change.path);
  }
  return conflicts.length > 0 ? { conflicts: [...new Set(conflicts)].sort() } : { changes };
}

/** Paths that one side has made a file and the other a folder. */
function clashesOfKind(one: TreeChange[], other: TreeChange[]): string[] {
  const files = (side: TreeChange[]): string[] =>
    side.filter(({ kind }) => kind !== 'deleted').map(({ path }) => path);
  const clashes = (a: TreeChange[], b: TreeChange[]): string[] => {
    const folders = new Set(files(b).flatMap(foldersAbove));
    return files(a).filter((path) => folders.has(path));
  };
  return [...clashes(one, other), ...clashes(other, one)];
}

async function mergeFile(
  git: Git,
  base: TreeChange | undefined,
  ours: TreeChange,
  theirs: TreeChange,
): Promise<TreeChange | undefined> {
  if (ours.mode === theirs.mode && ours.object === theirs.object) return theirs;
  if (!base || ![base, ours, theirs].every(({ mode }) => mode.startsWith('100'))) return undefined;
  const mode = ours.mode === base.mode ? theirs.mode : ours.mode;
  if (ours.object === base.object || ours.object === theirs.object) return { ...theirs, mode };
  if (theirs.object === base.object) return { ...ours, mode };
  const object = await mergeLines(git, [ours, base, theirs]);
  return object === undefined ? undefined : { ...theirs, mode, object };
}

async function mergeLines(git: Git, versions: TreeChange[]): Promise<string | undefined> {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-merge-'));
  try {
    const files = versions.map((_, index) => join(folder, String(index)));
    for (const [index, { object }] of versions.entries()) {
      writeNamedFile(join(folder, String(index)), await runGit(git, ['cat-file', 'blob', object]));
    }
    try {
      await runGit(git, ['merge-file', ...files]);
    } catch (error) {
      // Git exits with the number of conflicts, and with 255 for files that are not text.
      if (error instanceof GitError && !error.diskFull && error.status !== undefined && error.status !== 128)
        return undefined;
      throw gitFailure(`In ${folder}`, error, folder);
    }
    return await gitLine(git, ['hash-object', '-w', '--no-filters', join(folder, '0')]);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
