// A sender's end of the mailbox.
import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Json } from '../../compiler/plan';
import { PawlError } from '../errors';
import { collect, MESSAGE, mailboxFolder, post, REPLY, type Reply } from './mailbox';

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
  post(stem + MESSAGE, message);
  try {
    let probed = Date.now();
    for (let wait = 1; existsSync(stem + MESSAGE); wait = Math.min(wait * 2, 20)) {
      await sleep(wait);
      if (Date.now() - probed < PROBE_MS) continue;
      if (!worthWaiting()) break;
      probed = Date.now();
    }
    const reply = collect<Reply>(stem + REPLY);
    if (reply && 'error' in reply) throw new PawlError(reply.error.code, reply.error);
    return reply;
  } finally {
    for (const ending of [MESSAGE, REPLY]) rmSync(stem + ending, { force: true });
  }
}
