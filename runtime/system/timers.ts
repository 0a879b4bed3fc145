/** `setTimeout` fires at once when given more than this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const TICK_MS = 1000;
/** A process that did not run for this long was asleep. No busy one is that late for a tick. */
const ASLEEP_MS = 30_000;

let seen: number | undefined;
let asleep = 0;

/**
 * A clock that is never set, and that stands still while the machine sleeps. Node's monotonic clock does so on Linux
 * (CLOCK_MONOTONIC), but runs on under macOS (mach_continuous_time) and Windows (QueryPerformanceCounter).
 */
export function awakeMs(): number {
  const now = performance.now();
  if (seen === undefined) setInterval(awakeMs, TICK_MS).unref();
  else if (now - seen > ASLEEP_MS) asleep += now - seen;
  seen = now;
  return now - asleep;
}

/** Calls back after any length of time awake, unless the returned function is called first. */
export function after(ms: number, callback: () => void): () => void {
  const due = awakeMs() + ms;
  const look = (): void => {
    const left = due - awakeMs();
    if (left > 0) timer = setTimeout(look, Math.min(left, LONGEST_TIMER_MS));
    else callback();
  };
  let timer = setTimeout(look, Math.min(ms, LONGEST_TIMER_MS));
  return () => clearTimeout(timer);
}

/** Waits for any length of time. An abort ends the wait early, and is not an error. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const wake = (): void => {
      cancel();
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const cancel = after(ms, wake);
    signal?.addEventListener('abort', wake);
  });
}

/** A file's time comes from a clock that can be a tick behind. */
const FILE_TICK_MS = 20;

/**
 * How long to wait before writing files again that last changed at these times, if at all. Python and some build
 * tools take a file for unchanged if it has the same size and was written in the same second.
 */
export function msToNextSecond(changedAt: number[], now: number): number {
  const latest = changedAt.reduce((most, time) => Math.max(most, time), 0);
  const left = (Math.floor(latest / 1000) + 1) * 1000 - now;
  return Math.max(0, Math.min(left, 1000) + FILE_TICK_MS);
}
