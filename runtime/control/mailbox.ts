// How other processes reach a run's owner: files in a folder that only the run's user can open.
// Unlike a socket, that has no limit on its path and works the same on every system.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Json } from '../../compiler/plan';
import type { PawlError } from '../errors';
import { rename } from '../system/files';

export type Reply = { value: Json } | { error: Pick<PawlError, 'code' | 'kind' | 'message' | 'next'> };

export const MESSAGE = '.message';
export const REPLY = '.reply';

export function mailboxFolder(runDir: string): string {
  return join(runDir, 'control');
}

/** The file appears whole. */
export function post(file: string, content: object): void {
  writeFileSync(`${file}.new`, JSON.stringify(content));
  rename(`${file}.new`, file);
}

export function collect<T>(file: string): T | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
