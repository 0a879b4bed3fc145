// The files that a restore writes beside their paths and then renames. A kill can leave one behind.
// File names are bytes. A byte that is not UTF-8 is held as a lone surrogate, so that every name
// is a string that survives JSON and leads back to the same file.

import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { posix } from 'node:path';

/** The name is always the same, so the next restore clears up after one that was killed. */
export function draftOf(path: string): string {
  return posix.join(parentOf(path), `.pawl-${hash('sha1', path)}`);
}

export function isDraft(path: string): boolean {
  return /(^|\/)\.pawl-[0-9a-f]{40}$/.test(path);
}

const ESCAPE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

export function decode(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  let text = '';
  for (let at = 0; at < bytes.length; ) {
    const length = [1, 2, 3, 4].find((count) => isUtf8(bytes.subarray(at, at + count)));
    text += length
      ? bytes.toString('utf8', at, at + length)
      : String.fromCharCode(ESCAPE + bytes.readUInt8(at));
    at += length ?? 1;
  }
  return text;
}

export function encode(text: string): Buffer {
  const parts = text.split(ESCAPED_BYTE);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE) : Buffer.from(part))),
  );
}

/** The fields of git's `-z` output. */
export function splitFields(output: Buffer): string[] {
  return decode(output).split('\0').slice(0, -1);
}

/** Input for git's `-z --stdin`. */
export function joinFields(fields: string[]): Buffer {
  return encode(fields.map((field) => `${field}\0`).join(''));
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
