// How other processes reach a run's owner: files in a folder that only the run's user can open.
// Unlike a socket, that has no limit on its path and works the same on every system.

import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Json } from '../../../compiler/plan';
import { PawlError } from '../../errors';
import { mailboxFolder } from '../../store/unmasked';
import { errorCode, rename } from '../../system/files';

export type Reply = { value: Json } | { error: Pick<PawlError, 'code' | 'kind' | 'message' | 'next'> };

export const MESSAGE = '.message';
export const REPLY = '.reply';
export const MESSAGE_LIMIT_MIB = 32;

/** The file appears whole. */
export function post(file: string, content: object): void {
  writeFileSync(`${file}.new`, JSON.stringify(content));
  rename(`${file}.new`, file);
}

export function collect<T>(file: string): T | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

const PROBE_MS = 200;

/**
 * The owner's answer, or undefined if no owner took the message. Throws the owner's refusal.
 * `worthWaiting` is asked now and then while there is no answer.
 */
export async function send(
  runDir: string,
  message: object,
  worthWaiting: () => boolean,
): Promise<{ value: Json } | undefined> {
  const folder = mailboxFolder(runDir);
  if (!existsSync(folder)) return undefined;
  const stem = join(folder, randomUUID());
  try {
    post(stem + MESSAGE, message);
  } catch (error) {
    // The mailbox was being emptied.
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
  try {
    let probed = performance.now();
    for (let wait = 1; existsSync(stem + MESSAGE); wait = Math.min(wait * 2, 20)) {
      await sleep(wait);
      if (performance.now() - probed < PROBE_MS) continue;
      if (!worthWaiting()) break;
      probed = performance.now();
    }
    const reply = collect<Reply>(stem + REPLY);
    if (reply && 'error' in reply) throw new PawlError(reply.error.code, reply.error);
    return reply;
  } finally {
    for (const ending of [MESSAGE, REPLY]) rmSync(stem + ending, { force: true });
  }
}
