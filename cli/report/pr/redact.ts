// Takes secrets and this machine's paths out of what is about to be published.
import { homedir, tmpdir } from 'node:os';
import { join, parse } from 'node:path';
import type { State } from '../../../runtime/core/state';
import { worktreesFolder } from '../../../runtime/git/worktrees/worktrees';
import { withoutSeals } from '../../../runtime/reading/expression-values';
import { secretsOf } from '../../../runtime/runner/secrets/env-files';
import { realPath, repositoryAt } from '../../../runtime/store/find-store';
import { storeOfRun } from '../../../runtime/store/layout';
import { resolveLocation } from '../../../runtime/store/run-location';

/** These hold Pawl's own words, which a short secret must not damage. */
const FIXED = /^(?:status|standing|kind|evidence|verdict|via|absence|worktree|started|finished|updated)$/;
const START = String.raw`(?:file://|(?<![\w.~/-]))`;
const PART = String.raw`[^\s/\\'"\x60:()<>]+`;
const SLASH = String.raw`[/\\]`;

/** It must come before any text is cut short, since half a secret is not recognised. */
export function redacted<T>(value: T, state: State): T {
  const secrets = secretsOf(state);
  const withoutPaths = pathRemover(state);
  const clean = (text: string): string => withoutPaths(secrets.mask(withoutSeals(text, state)));
  return JSON.parse(JSON.stringify(value), function (this: object, key, part) {
    if (FIXED.test(key) || (key === 'source' && !('evidence' in this))) return part;
    if (typeof part === 'string') return clean(part);
    if (key !== 'work' || typeof part !== 'object' || part === null) return part;
    // These keys are stages' paths, and must go on matching the stages' ids.
    return Object.fromEntries(Object.entries(part).map(([path, work]) => [clean(path), work]));
  });
}

/** A path in the project becomes relative, and of any other local one only the last name stays. */
function pathRemover({ dir, location }: State): (text: string) => string {
  const { workspace } = resolveLocation(dir, location);
  const top = repositoryAt(workspace)?.top ?? workspace;
  const inside = (folders: string): RegExp =>
    new RegExp(
      `${START}(?:${folders})(?:${SLASH}${PART})*?(?:${SLASH}(${PART}))?${SLASH}?(?!${SLASH}|${PART})`,
      'g',
    );
  const store = inside(anyOf([storeOfRun(dir), join(top, '.git')]));
  const worktree = `(?:${anyOf([worktreesFolder()])})${SLASH}${PART}`;
  const project = new RegExp(`${START}(?:${worktree}|${anyOf([top])})(?:(${SLASH})|(?![\\w-]|\\.\\w))`, 'g');
  const local = inside(`${anyOf([homedir(), tmpdir()])}|/(?:home|Users)/${PART}`);
  const lastName = (_path: string, name = ''): string => `…/${name}`;
  return (text) =>
    text
      .replace(store, lastName)
      .replace(project, (_path, slash) => (slash ? '' : '.'))
      .replace(local, lastName);
}

/** A pattern for these folders, by any of their names. The root of a disk would match every path. */
function anyOf(folders: string[]): string {
  const names = [...new Set(folders.flatMap((folder) => [folder, realPath(folder)]))];
  const patterns = names
    .filter((name) => name !== parse(name).root)
    .sort((a, b) => b.length - a.length)
    .map((name) => name.replace(/[^\w/]/g, '\\$&'));
  return patterns.join('|') || '(?!)';
}
