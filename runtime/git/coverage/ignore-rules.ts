// Rewrites the rules of any ignore file so that they mean the same in one list at the workspace root.

import { globs } from '../plumbing/globs';
import { joinFields, splitFields } from '../plumbing/paths';
import { type Git, GitError, runGit } from '../plumbing/run-git';

interface IgnoreRule {
  negated: boolean;
  /** The pattern from the rule's own folder. One that matches at any depth starts with `**`. */
  segments: string[];
  foldersOnly: boolean;
}

export function parseRules(text: string): IgnoreRule[] {
  return text
    .replace(/^\ufeff/, '')
    .split(/\r?\n|\r$/)
    .filter((line) => !line.startsWith('#'))
    .flatMap((line) => {
      const trimmed = line.replace(/(\\.)| +$/gs, '$1');
      const pattern = trimmed.replace(/^!/, '').replace(/\/$/, '');
      if (pattern === '' || pattern === '/') return [];
      const segments = pattern.includes('/') ? pattern.replace(/^\//, '').split('/') : ['**', pattern];
      return [{ negated: trimmed.startsWith('!'), segments, foldersOnly: trimmed.endsWith('/') }];
    });
}

function print({ negated, segments, foldersOnly }: IgnoreRule): string {
  // Git matches a bare name faster than `/**/name`.
  const bare = segments.length === 2 && segments[0] === '**' && /^[^!#]/.test(segments[1] ?? '');
  return `${negated ? '!' : ''}${bare ? segments[1] : `/${segments.join('/')}`}${foldersOnly ? '/' : ''}`;
}

/** A rule cannot hold a newline, so a range of control characters stands in for one. */
function literal(path: string): string {
  return path.replace(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '[\t-\v]');
}

/** It matches a link or a file of that name too. */
export function ruleForPath(path: string): string {
  return `/${literal(path)}`;
}

/** The rules of a folder at or below the root. */
export function fromBelow(rules: IgnoreRule[], folder: string): string[] {
  const prefix = folder === '' ? [] : literal(folder).split('/');
  return rules.map((rule) => print({ ...rule, segments: [...prefix, ...rule.segments] }));
}

function matchesName(pattern: string, name: string): boolean {
  if (!/[\\*?[]/.test(pattern)) return pattern === name;
  const plain = pattern.replace(/\\.|[(){}|+@"]/gs, (text) => (text.length === 1 ? `\\${text}` : text));
  const options = { dot: true, nonegate: true, posix: true, literalBrackets: false, flags: 's' };
  return globs().makeRe(plain, options).test(name);
}

/** Each way in which a pattern can go on after it has matched some folders. Empty: it ends with them. */
function remainders(segments: string[], folders: string[]): string[][] {
  const [segment, ...later] = segments;
  const [folder, ...deeper] = folders;
  if (folder === undefined) return [segments];
  if (segment === undefined) return [];
  if (segment !== '**') return matchesName(segment, folder) ? remainders(later, deeper) : [];
  return [...remainders(segments, deeper), ...remainders(later, later.length > 0 ? folders : deeper)];
}

/** The rules of a folder above the root; `folders` lead from there down to the root. */
export function fromAbove(rules: IgnoreRule[], folders: string[]): string[] {
  return rules.flatMap((rule) =>
    remainders(rule.segments, folders)
      .filter((segments) => segments.length > 0)
      .map((segments) => print({ ...rule, segments })),
  );
}

/** Whether a rule ignores one of the folders that lead down to the root. */
export function ignoresRoot(rule: IgnoreRule, folders: string[]): boolean {
  const endsAt = (depth: number): boolean =>
    remainders(rule.segments, folders.slice(0, depth + 1)).some((segments) => segments.length === 0);
  return !rule.negated && folders.some((_, depth) => endsAt(depth));
}

/** Those of the paths that git's ignore rules match, whether or not they are tracked. */
export async function checkIgnore(git: Git, paths: string[]): Promise<Set<string>> {
  try {
    // The `./` keeps a leading colon from being read as pathspec magic.
    const asked = joinFields(paths.map((path) => `./${path}`));
    const output = await runGit(git, ['check-ignore', '--no-index', '-z', '--stdin'], asked);
    return new Set(splitFields(output).map((path) => path.slice('./'.length)));
  } catch (error) {
    if (error instanceof GitError && error.status === 1) return new Set();
    throw error;
  }
}
