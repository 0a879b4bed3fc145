// How many lines each file gained and lost between two trees or commits.
import { splitFields } from '../plumbing/paths';
import { type Git, runGit } from '../plumbing/run-git';
import { KINDS } from '../plumbing/trees';

export interface FileStat {
  path: string;
  kind: 'added' | 'modified' | 'deleted' | 'renamed';
  /** Where a renamed file was. */
  from: string | null;
  /** Null for a binary file. */
  lines: { added: number; removed: number } | null;
}

export async function diffstat(git: Git, from: string, to: string, renames: boolean): Promise<FileStat[]> {
  const form = ['-r', '-z', '--raw', '--numstat', renames ? '-M' : '--no-renames'];
  const fields = splitFields(await runGit(git, ['diff-tree', ...form, '--end-of-options', from, to, '--']));
  // Git lists every file in the raw format, and then every file's counts in the same order.
  const files: FileStat[] = [];
  let at = 0;
  while (fields[at]?.startsWith(':')) {
    const status = fields[at++]?.split(' ')[4]?.charAt(0) ?? '';
    const before = status === 'R' ? (fields[at++] ?? '') : null;
    const kind = before === null ? (KINDS[status] ?? 'modified') : 'renamed';
    files.push({ path: fields[at++] ?? '', kind, from: before, lines: null });
  }
  for (const file of files) {
    const [added, removed] = fields[at]?.split('\t') ?? [];
    if (added !== '-') file.lines = { added: Number(added), removed: Number(removed) };
    at += file.from === null ? 1 : 3;
  }
  return files;
}
