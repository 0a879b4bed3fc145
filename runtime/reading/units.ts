// Times and costs in words, which the command line, the reports and the editor share.
import { formatDuration } from '../../compiler/values/duration';
import type { StageSummary, Usage } from '../summary';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

/** With no more detail than a person reads. */
export function durationText(ms: number): string {
  if (ms < 10 * SECOND) return `${(ms / SECOND).toFixed(1)}s`;
  return formatDuration(ms - (ms % (ms < HOUR ? SECOND : MINUTE)));
}

/** A stage's working time. Empty unless it has passed or failed. */
export function tookText({ status, workingMs }: Pick<StageSummary, 'status' | 'workingMs'>): string {
  return status === 'passed' || status === 'failed' ? durationText(workingMs) : '';
}

/** A local time, with its date unless that is today. */
export function clockText(time: string): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString('sv-SE', { timeStyle: 'medium', ...(!isToday && { dateStyle: 'short' }) });
}

/** Cost and tokens, such as "$0.12, 3,400 tokens". Empty if none were reported. */
export function usageText({ cost, tokens }: Usage): string {
  const dollars = cost === undefined ? [] : [`$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`];
  const counted =
    tokens === undefined ? [] : [`${tokens.toLocaleString('en-US')} token${tokens === 1 ? '' : 's'}`];
  return [...dollars, ...counted].join(', ');
}
