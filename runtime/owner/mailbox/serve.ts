// The owner's end of the mailbox.

import { type FSWatcher, mkdirSync, readdirSync, rmSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import type { Json } from '../../../compiler/plan';
import { messageOf, PawlError, problem } from '../../errors';
import { emptyMailbox, mailboxFolder } from '../../store/unmasked';
import { collect, MESSAGE, MESSAGE_LIMIT_MIB, post, REPLY, type Reply } from './send';

const POLL_MS = 250;
/** Linux takes milliseconds to end a process that has watched, which a very short run would feel. */
const WATCH_AFTER_MS = 40;
const UNCLAIMED_REPLY_MS = 60_000;

/** Answers messages until the returned function is called. */
export function serve<M>(runDir: string, handle: (message: M) => Promise<Json>): () => Promise<void> {
  const folder = mailboxFolder(runDir);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  discardLeftovers(folder);
  const answering = new Map<string, Promise<void>>();

  const replyTo = async (file: string, size: number): Promise<Reply | undefined> => {
    if (size > MESSAGE_LIMIT_MIB * 1024 * 1024)
      throw problem('too-large', { what: 'This value', mib: MESSAGE_LIMIT_MIB });
    const message = collect<M>(file);
    return message === undefined ? undefined : { value: await handle(message) };
  };
  const answer = async (file: string): Promise<void> => {
    const size = statSync(file, { throwIfNoEntry: false })?.size;
    if (size === undefined) return;
    const reply = await replyTo(file, size).catch(refusal);
    if (!reply) return;
    try {
      post(file.slice(0, -MESSAGE.length) + REPLY, reply);
    } finally {
      rmSync(file, { force: true });
    }
  };
  const look = (): void => {
    for (const name of namesIfReadable(folder)) {
      if (!name.endsWith(MESSAGE) || answering.has(name)) continue;
      // A sender whose message goes without a reply sends it again, and so meets any lasting fault itself.
      const answered = answer(join(folder, name)).catch(() => {});
      answering.set(
        name,
        answered.finally(() => answering.delete(name)),
      );
    }
  };

  let watcher: FSWatcher | undefined;
  const opening = setTimeout(() => {
    watcher = watchFolder(folder, look);
    look();
  }, WATCH_AFTER_MS).unref();
  const timer = setInterval(look, POLL_MS).unref();
  return async () => {
    clearTimeout(opening);
    watcher?.close();
    clearInterval(timer);
    await Promise.all(answering.values());
    // Work that was ended in the middle of a call has left it, or its reply.
    emptyMailbox(runDir);
  };
}

function refusal(error: unknown): Reply {
  const { code, kind, message, next } =
    error instanceof PawlError ? error : problem('store-failed', { cause: messageOf(error) });
  return { error: { code, kind, message, next } };
}

/** A cancel that was meant for an earlier owner must not reach this one. A live sender sends again. */
function discardLeftovers(folder: string): void {
  for (const name of namesIfReadable(folder)) {
    const file = join(folder, name);
    const age = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (name.endsWith(MESSAGE) || age > UNCLAIMED_REPLY_MS) rmSync(file, { force: true });
  }
}

function namesIfReadable(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Watches are a scarce resource, and polling does the same job more slowly. */
function watchFolder(folder: string, onChange: () => void): FSWatcher | undefined {
  try {
    return watch(folder, { persistent: false }, onChange).on('error', () => {});
  } catch {
    return undefined;
  }
}
