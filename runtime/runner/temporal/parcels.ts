// Sends messages and trees between an owner and its workers, as commits under refs/pawl/work/RUN/ of the remote.

import { problem } from '../../errors';
import { joinSmallPacks } from '../../git/plumbing/packs';
import { runGit } from '../../git/plumbing/run-git';
import { type Carried, makeCommit } from '../../git/remote/make-commit';
import { isOutOfReach, type Remote } from '../../git/remote/remote';
import { sleep } from '../../system/timers';
import type { Parcel, Sent } from './protocol';

export interface Waiting {
  signal: AbortSignal;
  /** Hears why a call must wait, and undefined once it has got through. */
  onWait(cause: string | undefined): void;
}

const MESSAGE = 'message.json';
const INLINE_CHARACTERS = 8000;
const LONGEST_PAUSE_MS = 5000;

/** Tries again for as long as the remote is out of reach. */
export async function waitingOut<T>(call: () => Promise<T>, { signal, onWait }: Waiting): Promise<T> {
  for (let pause = 250, waited = false; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS), waited = true) {
    signal.throwIfAborted();
    try {
      const value = await call();
      if (waited) onWait(undefined);
      return value;
    } catch (error) {
      if (!isOutOfReach(error)) throw error;
      onWait(error.message);
      await sleep(pause, signal);
    }
  }
}

/** A tree that changes keeps its name, so that it travels as a delta. */
export function packParcel(
  { objects }: Remote,
  parent: string | null,
  message: unknown,
  trees: Record<string, string | null | undefined> = {},
): Promise<string> {
  const carried = Object.entries(trees).flatMap(([path, tree]): Carried[] => (tree ? [{ path, tree }] : []));
  return makeCommit(objects, parent, [{ path: MESSAGE, bytes: Buffer.from(toJson(message)) }, ...carried]);
}

/** `have` are commits whose content need not travel again. */
export async function openParcel<T>(
  remote: Remote,
  { ref, commit }: Parcel,
  have: string[],
  waiting: Waiting,
): Promise<T> {
  if (!/^refs\/pawl\/work\/[\w./-]+$/.test(ref) || !/^[0-9a-f]{40}$/.test(commit))
    throw problem('invalid-argument', { flaw: `${JSON.stringify(ref)} is no ref of a worker's.` });
  const found = await waitingOut(() => remote.fetch([ref], have, { signal: waiting.signal }), waiting);
  await joinPacks(remote);
  if (found.size === 0) throw problem('parcel-missing', { remote: remote.name, ref });
  return JSON.parse(
    (await runGit(remote.objects.git, ['cat-file', 'blob', `${commit}:${MESSAGE}`])).toString(),
  );
}

const joining = new WeakSet<Remote>();

/** Only one caller waits for it. A join that fails, as when another process was first, has lost nothing. */
async function joinPacks(remote: Remote): Promise<void> {
  if (joining.has(remote)) return;
  joining.add(remote);
  await joinSmallPacks(remote.objects).catch(() => {});
  joining.delete(remote);
}

export async function inlineIfSmall<T>(value: T, send: () => Promise<Parcel>): Promise<Sent<T>> {
  return toJson(value).length <= INLINE_CHARACTERS ? { value } : { parcel: await send() };
}

/** JSON would make null of a time that has no limit. */
function toJson(value: unknown): string {
  return JSON.stringify(value, (_key, part) =>
    part === Number.POSITIVE_INFINITY ? Number.MAX_SAFE_INTEGER : part,
  );
}

/** The value, with each of the texts in `from` replaced wherever it stands. */
export function withReplaced<T>(value: T, from: string[], to: string): T {
  if (value === undefined) return value;
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  return JSON.parse(
    from.reduce((text, each) => text.replaceAll(escaped(each), () => escaped(to)), toJson(value)),
  );
}

/** Stands for the folder of a run's attempts, which is another on each machine. */
export function attemptsToken(mark: string): string {
  return `<attempts:${mark}>`;
}
