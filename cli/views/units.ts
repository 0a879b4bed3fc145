import { formatDuration } from '../../compiler/values/duration';
import { durationText } from '../../runtime/reading/units';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

export function since(time: string): string {
  return durationText(Math.max(0, Date.now() - Date.parse(time)));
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
