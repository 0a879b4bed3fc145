// Single versions of stored files: comparing, reading and storing them, in one git process for many.
import type { Span } from '../../core/event-fields';
import { escapeBytes, unescapeBytes } from '../../system/byte-escapes';
import { Reader } from '../plumbing/read-blobs';
import { type Git, GitError, runGit, streamGit } from '../plumbing/run-git';
import type { TreeChange } from '../plumbing/trees';

export interface Version {
  mode: string;
  object: string;
}

/** A side is undefined where there is no file. */
export interface Difference {
  path: string;
  before: Version | undefined;
  after: Version | undefined;
}

const LARGEST_TEXT = 4 * 1024 * 1024;
const NO_FILE: Version = { mode: '000000', object: '0'.repeat(40) };
/** Git repeats each pair of trees on a line, and then gives its changes as `--raw -z`. */
const PAIR_OR_CHANGE = /\w+ \w+\n|:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/gy;

function version(mode = '', object = ''): Version | undefined {
  return mode === NO_FILE.mode ? undefined : { mode, object };
}

export async function differences(git: Git, spans: Span[]): Promise<Difference[][]> {
  const asked = spans.filter(({ from, to }) => from !== to);
  if (asked.length === 0) return spans.map(() => []);
  const input = Buffer.from(asked.map(({ from, to }) => `${from} ${to}\n`).join(''));
  const output = escapeBytes(await runGit(git, ['diff-tree', '-r', '-z', '--stdin'], input));
  const answers: Difference[][] = [];
  for (const [, oldMode, mode, oldObject, object, path] of output.matchAll(PAIR_OR_CHANGE)) {
    if (path === undefined) answers.push([]);
    else answers.at(-1)?.push({ path, before: version(oldMode, oldObject), after: version(mode, object) });
  }
  // Git passes over a pair that it cannot find, and still exits with 0.
  if (answers.length !== asked.length) throw new GitError('the store has lost a checkpoint');
  return spans.map(({ from, to }) => (from === to ? [] : (answers.shift() ?? [])));
}

/** No name may hold a line break. Bytes that are not UTF-8 survive `storeText`. */
export async function readTexts(git: Git, names: string[]): Promise<(string | undefined)[]> {
  if (names.length === 0) return [];
  const input = unescapeBytes(names.map((name) => `${name}\n`).join(''));
  return streamGit(git, ['cat-file', '--batch'], input, async (output) => {
    const reader = new Reader(output);
    const texts: (string | undefined)[] = [];
    while (texts.length < names.length) {
      const bytes = await reader.smallFile(LARGEST_TEXT);
      // Escaping is slow for a binary file, which no caller stores again.
      texts.push(bytes && (bytes.includes(0) ? bytes.toString('latin1') : escapeBytes(bytes)));
    }
    return texts;
  });
}

export async function storeText(git: Git, text: string): Promise<string> {
  const output = await runGit(git, ['hash-object', '-w', '--no-filters', '--stdin'], unescapeBytes(text));
  return output.toString().trim();
}

export function asChanges(versions: Map<string, Version | undefined>): TreeChange[] {
  return [...versions].map(([path, to]) => ({ path, kind: to ? 'modified' : 'deleted', ...(to ?? NO_FILE) }));
}
