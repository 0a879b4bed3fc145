// The files that a restore writes beside their paths and then renames. A kill can leave one behind.

import { hash } from 'node:crypto';
import { posix } from 'node:path';
import { escapeBytes, unescapeBytes } from '../../system/byte-escapes';

/**
 * The temporary file that a restore writes and then renames. Its name is fixed, so the next restore finds one left
 * by a kill.
 */
export function tempFileOf(path: string): string {
  return posix.join(parentOf(path), `.pawl-${hash('sha1', path)}`);
}

export function isTempFile(path: string): boolean {
  return /(^|\/)\.pawl-[0-9a-f]{40}$/.test(path);
}

/** The fields of git's `-z` output. */
export function splitFields(output: Buffer): string[] {
  return escapeBytes(output).split('\0').slice(0, -1);
}

/** Input for git's `-z --stdin`. */
export function joinFields(fields: string[]): Buffer {
  return unescapeBytes(fields.map((field) => `${field}\0`).join(''));
}

/** The folder that holds a path; the root is ''. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), 0));
}

/** The folders between the root and a path, outermost first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** A path as a message shows it: quoted, with no control characters. */
export function quoted(path: string): string {
  return JSON.stringify(path);
}

/** What Python and its tools rewrite on every run. Many projects have no rule that ignores it. */
export function isToolCache(path: string): boolean {
  return /(?:^|\/)(?:__pycache__|\.(?:pytest|mypy|ruff)_cache)\//.test(path);
}
