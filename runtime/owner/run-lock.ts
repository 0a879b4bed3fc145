// Becoming a run's one owner, or reaching the process that is.

import { mkdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Event, Recorded } from '../core/events';
import type { State } from '../core/state';
import { problem, storeError } from '../errors';
import type { Observer } from '../progress';
import { Fold } from '../reading/fold';
import { lastActive } from '../runner/processes/heartbeat';
import { type Disk, localDisk } from '../store/disk';
import { Journal } from '../store/journal';
import { lockFile } from '../store/layout';
import { isLocked, takeLock } from '../store/lock';
import { awakeMs } from '../system/timers';
import type { Message } from './mailbox/messages';
import { send } from './mailbox/send';
import { Recorder } from './recorder';

/** How long to wait for the run's lock, which a reader's probe takes for a moment. */
const LOCK_WAIT_MS = 200;
const ANSWER_MS = 30_000;

/** What a journal is opened on. A simulation gives its own. */
export interface Host {
  disk: Disk;
  now: () => number;
  awake?: () => number;
  lastActive: (dir: string) => number;
}

const localHost: Host = { disk: localDisk, now: Date.now, awake: awakeMs, lastActive };

/** Runs `body` with the run's lock held. Undefined if another process holds it. */
export async function tryLocked<T>(
  dir: string,
  body: () => Promise<T>,
  waitMs = LOCK_WAIT_MS,
): Promise<T | undefined> {
  try {
    mkdirSync(dirname(lockFile(dir)), { recursive: true });
    const lock = await takeLock(lockFile(dir), waitMs);
    if (!lock) return undefined;
    try {
      return await body();
    } finally {
      lock.release();
    }
  } catch (error) {
    throw storeError(error, dir);
  }
}

/** Opens the journal of a run whose lock is held. What `body` records and does not flush is dropped. */
export async function withRecorder<T>(
  dir: string,
  observer: Observer | undefined,
  body: (recorder: Recorder) => Promise<T>,
  host: Host = localHost,
): Promise<T> {
  const { state, reader } = new Fold(dir, host.disk);
  const journal = Journal.continue<Recorded>(reader, (copy) => {
    const kept = copy ? `A copy is in ${copy}.` : 'There was no room for a copy.';
    recorder.notice(
      'info',
      `The journal ended in a record that was never finished, which was removed. ${kept}`,
    );
  });
  const recorder = new Recorder(state, journal, host.now, observer, host.awake);
  if (!state.rest) {
    const at = Math.min(host.now(), Math.max(state.updated, Math.floor(host.lastActive(dir))));
    recorder.record({ type: 'run-interrupted', at });
  }
  try {
    // A hook that refuses the run moves the time of its last activity, which would charge it for the gap.
    if (!state.rest && state.plan.budget.timeMs !== null) recorder.flush();
    return await body(recorder);
  } finally {
    recorder.close();
  }
}

/** Opens a run whose lock is held, as `withRecorder` does. */
export type Opener<T> = (
  dir: string,
  observer: Observer | undefined,
  body: (recorder: Recorder) => Promise<T>,
) => Promise<T>;

export async function asOwner<T extends object>(
  dir: string,
  observer: Observer | undefined,
  body: (recorder: Recorder) => Promise<T>,
  open: Opener<T> = withRecorder,
): Promise<T> {
  const result = await tryLocked(dir, () => open(dir, observer, body));
  if (!result) throw problem('run-busy', { run: basename(dir) });
  return result;
}

/** Runs `body` as the owner or, if the run has one, hands it the message and gives undefined. */
export async function ownOrSend<T extends object>(
  dir: string,
  message: Message,
  observer: Observer | undefined,
  body: (recorder: Recorder) => Promise<T>,
  open: Opener<T> = withRecorder,
): Promise<T | undefined> {
  const deadline = awakeMs() + ANSWER_MS;
  const worthWaiting = (): boolean => awakeMs() < deadline && isLocked(lockFile(dir));
  // The owner may leave, or a new one arrive, at any point in between.
  while (awakeMs() < deadline) {
    const result = await tryLocked(dir, () => open(dir, observer, body), 30);
    if (result) return result;
    if (await send(dir, message, worthWaiting).catch((error) => Promise.reject(storeError(error, dir))))
      return undefined;
  }
  throw problem('run-busy', { run: basename(dir) });
}

export async function whileLocked<T extends object>(dir: string, body: () => Promise<T>): Promise<T> {
  const result = await tryLocked(dir, body);
  if (!result) throw problem('run-busy', { run: basename(dir) });
  return result;
}

/** The events that record `event` in a run that nobody drives. The time since its last owner is not running time. */
export function afterLastOwner(state: State, event: Event): Recorded[] {
  const events: Event[] = state.rest ? [event] : [{ type: 'run-interrupted', at: state.updated }, event];
  return events.map((each) => ({ ...each, time: Date.now() }));
}
