// Finds test reports, and tells one that was written again from one that was left over.
import { type BigIntStats, type Dirent, readdirSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { globs } from '../../../git/plumbing/globs';

/** Unless a pattern names them, these are too large to search and hold no report of the project's. */
const PASSED_OVER = ['node_modules', '.git'];

/** The files at a path, in a folder or under a glob, each with a stamp that changes whenever it is written. */
export function findReports(folder: string, pattern: string): Map<string, string> {
  const path = resolve(folder, pattern);
  const found = stat(path);
  const paths = !found
    ? expand(folder, pattern)
    : found.isDirectory()
      ? filesUnder(path, Infinity, PASSED_OVER).filter((file) => file.endsWith('.xml'))
      : [path];
  return new Map(
    paths.sort().flatMap((file): [string, string][] => {
      const stats = stat(file);
      return stats?.isFile() ? [[file, `${stats.ino} ${stats.size} ${stats.mtimeNs}`]] : [];
    }),
  );
}

function expand(folder: string, pattern: string): string[] {
  const { base, glob, isGlob } = globs().scan(pattern);
  if (!isGlob) return [];
  const root = resolve(folder, base);
  const matches = globs()(glob, { dot: true });
  const depth = glob.includes('**') ? Infinity : glob.split('/').length;
  const skipped = PASSED_OVER.filter((name) => !glob.includes(name));
  return filesUnder(root, depth, skipped).filter((file) =>
    matches(relative(root, file).replaceAll(sep, '/')),
  );
}

function filesUnder(folder: string, depth: number, skipped: string[]): string[] {
  let entries: Dirent[];
  try {
    entries = depth > 0 ? readdirSync(folder, { withFileTypes: true }) : [];
  } catch {
    return [];
  }
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return [path];
    return skipped.includes(entry.name) ? [] : filesUnder(path, depth - 1, skipped);
  });
}

function stat(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}
