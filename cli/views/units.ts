import { formatDuration } from '../../compiler/values/duration';
import type { Usage } from '../../runtime/summary';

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

const UNITS = ['bytes', 'kB', 'MB', 'GB', 'TB'];

export function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), UNITS.length - 1);
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${UNITS[power]}`;
}

/** Cost and tokens, such as "$0.12, 3,400 tokens". Empty if none were reported. */
export function usageText({ cost, tokens }: Usage): string {
  const dollars = cost === undefined ? [] : [`$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`];
  const counted =
    tokens === undefined ? [] : [`${tokens.toLocaleString('en-US')} token${tokens === 1 ? '' : 's'}`];
  return [...dollars, ...counted].join(', ');
}
