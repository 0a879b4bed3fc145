// Comparing checkpoints, for a reader that has no workspace and holds no lock.

import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { Change } from '../../summary';
import { escapeBytes } from '../../system/byte-escapes';
import { isolatedGit } from '../plumbing/object-store';
import { asLines } from '../plumbing/packs';
import { splitFields } from '../plumbing/paths';
import { type Git, runGit, streamGit } from '../plumbing/run-git';
import { KINDS, parseChanges, type TreeChange, type TreeId } from '../plumbing/trees';

interface Pair {
  from: TreeId;
  to: TreeId;
}

export interface PatchForm {
  /** What comes before each path, without a last slash. */
  folder: string;
  /** Whether binary files are given in full. */
  binary: boolean;
  read(patch: Readable): Promise<void>;
}

export function streamPatch(
  store: string,
  { from, to }: Pair,
  { folder, binary, read }: PatchForm,
): Promise<void> {
  const prefix = folder === '' ? '' : `${folder}/`;
  const form = [binary ? '--binary' : '--patch', `--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`];
  return streamGit(
    gitOf(store),
    ['diff-tree', '-r', ...form, '--end-of-options', from, to, '--'],
    undefined,
    read,
  );
}

/** The files that hold this text more or less often than they did. */
export async function mentionsChanged(
  store: string,
  { from, to }: Pair,
  text: string,
): Promise<TreeChange[]> {
  const args = ['diff-tree', '-r', '-z', `-S${text}`, '--end-of-options', from, to, '--'];
  return parseChanges(await runGit(gitOf(store), args));
}

/** The patch of the files that match these globs, even of those that git takes for binary. */
export async function patchAsText(store: string, { from, to }: Pair, globs: string[]): Promise<string> {
  const args = ['diff-tree', '-r', '--patch', '--text', '--end-of-options', from, to, '--', ...globs];
  return (await runGit(gitOf(store), args)).toString();
}

/** Those of the trees that the store still holds. */
export async function storedTrees(store: string, trees: TreeId[]): Promise<Set<TreeId>> {
  if (trees.length === 0) return new Set();
  const args = ['cat-file', '--batch-check=%(objectname) %(objecttype)'];
  const output = await runGit(gitOf(store), args, asLines([...new Set(trees)]));
  return new Set(output.toString().match(/^[0-9a-f]+(?= tree$)/gm));
}

/** The changes within each pair, from two git processes in all. Null where the store lacks a tree. */
export async function compareAll(store: string, pairs: (Pair | null)[]): Promise<(Change[] | null)[]> {
  const stored = await storedTrees(
    store,
    pairs.flatMap((pair) => (pair ? [pair.from, pair.to] : [])),
  );
  const lines = pairs.map((pair) =>
    pair && stored.has(pair.from) && stored.has(pair.to) ? `${pair.from} ${pair.to}` : null,
  );
  const asked = [...new Set(lines)].filter((line) => line !== null);
  const found = new Map<string, Change[]>();
  if (asked.length > 0) {
    const args = ['diff-tree', '--stdin', '-r', '-z', '--name-status'];
    const output = escapeBytes(await runGit(gitOf(store), args, asLines(asked)));
    // Git repeats each line that it reads, and follows it with that pair's changes.
    let changes: Change[] = [];
    for (const [, line, status = '', path = ''] of output.matchAll(
      /([0-9a-f]+ [0-9a-f]+)\n|([A-Z])\0([^\0]*)\0/gy,
    )) {
      if (line) {
        changes = [];
        found.set(line, changes);
      } else changes.push({ path, kind: KINDS[status] ?? 'modified' });
    }
  }
  return lines.map((line) => (line === null ? null : (found.get(line) ?? [])));
}

export interface StoredFile {
  size: number;
  read(): Promise<Buffer>;
}

/** A link's bytes are its target. */
export async function storedFile(store: string, tree: TreeId, path: string): Promise<StoredFile | null> {
  const git = gitOf(store);
  // A name that is not UTF-8 cannot be an argument, so it is looked for among all.
  const only = Buffer.from(path).toString() === path ? [`:(literal)${path}`] : [];
  const listing = await runGit(git, ['ls-tree', '-r', '-z', '-l', '--end-of-options', tree, ...only]);
  const entry = splitFields(listing).find((each) => each.slice(each.indexOf('\t') + 1) === path);
  const [, type, object = '', size] = entry?.split(/\s+/, 4) ?? [];
  return type === 'blob'
    ? { size: Number(size), read: () => runGit(git, ['cat-file', 'blob', object]) }
    : null;
}

export function gitOf(store: string): Git {
  return isolatedGit(join(store, 'files.git'), store);
}
