import { formatDuration } from '../../compiler/duration';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** The time from one instant to another, or to now, with no more detail than a person reads. */
export function elapsed(from: string, to: string | null = null): string {
  const ms = Math.max(0, (to === null ? Date.now() : Date.parse(to)) - Date.parse(from));
  if (ms < 10 * SECOND) return `${(ms / SECOND).toFixed(1)}s`;
  return formatDuration(ms - (ms % (ms < HOUR ? SECOND : MINUTE)));
}

export function ago(time: string): string {
  const ms = Date.now() - Date.parse(time);
  const unit = [DAY, HOUR, MINUTE, SECOND].find((size) => ms >= size);
  return unit === undefined ? 'just now' : `${formatDuration(ms - (ms % unit))} ago`;
}
