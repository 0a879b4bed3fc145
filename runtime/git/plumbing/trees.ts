// Reading and comparing stored trees. Nothing here looks at the workspace.
import type { Change } from '../../summary';
import { quoted, splitFields } from './paths';
import { type Git, GitError, runGit } from './run-git';

/** The id of a git tree in Pawl's repository. */
export type TreeId = string;

export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

/** A change with the mode and object that the path has afterwards: all zeros if it is deleted. */
export interface TreeChange extends Change {
  mode: string;
  object: string;
  /** The object that it had before, where the change comes from a comparison. */
  oldObject?: string;
}

export const KINDS: Record<string, Change['kind']> = { A: 'added', D: 'deleted' };

/** Parses git's `--raw -z` format. */
export function parseChanges(output: Buffer): TreeChange[] {
  const fields = splitFields(output);
  const changes: TreeChange[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [, mode = '', oldObject, object = '', status = ''] = fields[at]?.split(' ') ?? [];
    changes.push({ path: fields[at + 1] ?? '', kind: KINDS[status] ?? 'modified', mode, object, oldObject });
  }
  return changes;
}

export async function compare(git: Git, from: TreeId, to: TreeId): Promise<TreeChange[]> {
  if (from === to) return [];
  return parseChanges(await runGit(git, ['diff-tree', '-r', '-z', '--end-of-options', from, to, '--']));
}

export function pathsAndKinds(changes: TreeChange[]): Change[] {
  return changes.map(({ path, kind }) => ({ path, kind }));
}

export async function patch(git: Git, from: TreeId, to: TreeId): Promise<string> {
  return (
    await runGit(git, ['diff-tree', '--patch', '--find-renames', '--end-of-options', from, to, '--'])
  ).toString();
}

/** Input for `cat-file`'s batch modes. */
export function objectList(changes: TreeChange[]): Buffer {
  return Buffer.from(changes.map((change) => `${change.object}\n`).join(''));
}

/** Throws unless the store has the new content of each change. */
export async function requireContent(git: Git, changes: TreeChange[]): Promise<void> {
  const written = changes.filter((change) => change.kind !== 'deleted');
  if (written.length === 0) return;
  const output = await runGit(git, ['cat-file', '--batch-check=%(objecttype)'], objectList(written));
  const types = output.toString().split('\n');
  const lost = written.find((_, at) => types[at] !== 'blob');
  if (lost) throw new GitError(`the store has lost the content of ${quoted(lost.path)}`);
}

/** A tree's files, by their paths in the workspace. */
export type Files = Map<string, TreeChange>;

export async function listFiles(git: Git, tree: string | null, root = ''): Promise<Files> {
  const files: Files = new Map();
  if (!tree) return files;
  const prefix = root && `${root}/`;
  for (const line of splitFields(
    await runGit(git, ['ls-tree', '-r', '-z', '--full-tree', '--end-of-options', tree]),
  )) {
    const tab = line.indexOf('\t');
    if (!line.startsWith(prefix, tab + 1)) continue;
    const [mode = '', , object = ''] = line.slice(0, tab).split(' ');
    const path = line.slice(tab + 1 + prefix.length);
    files.set(path, { path, kind: 'added', mode, object });
  }
  return files;
}

export async function filesOf(git: Git, tree: TreeId): Promise<TreeChange[]> {
  return [...(await listFiles(git, tree)).values()];
}
