// When a run's processes last could have written. The time is a file's own, so it is on the same clock as the
// files it is compared with. The file is empty after a heartbeat, and says so when the time is exact.
import { promises, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';

export const EXACT = 'stopped';
const BEAT_MS = 1000;
/** Covers the time until the next heartbeat was due, and one that came late. */
const SLACK_MS = 3 * BEAT_MS;

export function stampFile(dir: string): string {
  return join(dir, 'active');
}

/** A time in ms after which none of the run's processes wrote, or 0 if there is no record of any. */
export function lastActive(dir: string): number {
  const stamp = statSync(stampFile(dir), { throwIfNoEntry: false });
  if (!stamp) return 0;
  return stamp.mtimeMs + (readFileSync(stampFile(dir), 'utf8') === EXACT ? 0 : SLACK_MS);
}

/** Records that the run was active until exactly now. */
export function markActive(dir: string): void {
  stamp(dir, EXACT);
}

/** Updates the time each second until the returned function is called, in case nothing is left to record the end. */
export function startHeartbeat(dir: string): () => void {
  try {
    // A file system may hurry the content of a file that is rewritten.
    rmSync(unsyncedFile(dir), { force: true });
    writeFileSync(unsyncedFile(dir), 'whole');
    // Or a power cut would bring back the last owner's stamp, which says that all had stopped.
    writeFileSync(stampFile(dir), '', { flush: true });
  } catch {
    // The journal reports a store that cannot be written, and a full disk must not look like a power cut.
    promises.rm(unsyncedFile(dir), { force: true }).catch(() => {});
  }
  const timer = setInterval(stamp, BEAT_MS, dir, '').unref();
  return () => clearInterval(timer);
}

function stamp(dir: string, text: string): void {
  try {
    writeFileSync(stampFile(dir), text);
  } catch {
    // A stamp that is too old only makes resume ask. The journal reports a store that cannot be written.
  }
}

/** Notes that Pawl is writing files, so that after a kill they are not taken for a person's edits. */
export async function withHeartbeat<T>(dir: string, body: () => Promise<T>): Promise<T> {
  const stop = startHeartbeat(dir);
  try {
    return await body();
  } finally {
    stop();
    markActive(dir);
  }
}

export interface Stop {
  time: number;
  /** Nothing saw the run stop. Either the machine did, or its watchdog was killed too. */
  unclean: boolean;
  /** The machine is known to have stopped, so what was not synced may be lost. */
  powerCut?: boolean;
}

export function lastStop(dir: string): Stop {
  const stamp = statSync(stampFile(dir), { throwIfNoEntry: false });
  const unseen = stamp !== undefined && readFileSync(stampFile(dir), 'utf8') !== EXACT;
  const powerCut =
    (unseen && stamp.mtimeMs < Date.now() - uptime() * 1000) ||
    statSync(unsyncedFile(dir), { throwIfNoEntry: false })?.size === 0;
  return { time: lastActive(dir), unclean: unseen || powerCut, powerCut };
}

/** Its name is synced and its content is not, so it comes back empty if recent writes were lost. */
function unsyncedFile(dir: string): string {
  return join(dir, 'unsynced');
}
