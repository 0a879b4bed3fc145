// The small pieces that the page's sections share.
import { count } from '../../../compiler/reporting/wording';
import type { Standing } from '../../../runtime/reading/report/shape';
import type { RunStatus, StageStatus } from '../../../runtime/summary';
import { type Content, type Markup, markup } from '../markup';
import { screenLines } from '../wording';

export type Mark = Standing | RunStatus | StageStatus;

/** Each status has a sign, so that none is told by colour alone. */
export const MARKS: Record<Mark, [sign: string, tone: 'good' | 'bad' | 'warn' | 'busy' | 'idle']> = {
  passed: ['✓', 'good'],
  failed: ['✗', 'bad'],
  error: ['!', 'bad'],
  'advisory-failed': ['✗', 'warn'],
  stale: ['△', 'warn'],
  partial: ['◐', 'warn'],
  'no-evidence': ['○', 'idle'],
  waiting: ['?', 'busy'],
  running: ['▸', 'busy'],
  paused: ['‖', 'busy'],
  cancelled: ['■', 'warn'],
  interrupted: ['■', 'warn'],
  pending: ['○', 'idle'],
  skipped: ['–', 'idle'],
};

export function badge(mark: Mark, words: string = mark): Markup {
  const [sign, tone] = MARKS[mark];
  return markup`<span class="badge ${tone}"><span aria-hidden="true">${sign}</span> ${words}</span>`;
}

export function section(title: string, ...content: Content[]): Markup {
  return markup`<section><h2>${title}</h2>\n${content}</section>\n`;
}

export function output(text: string | null): Content {
  // HTML drops the first newline in a `pre`, so one is added.
  return text?.trim() && markup`<pre>\n${screenLines(text).join('\n')}</pre>`;
}

export function leftOut(amount: number, noun: string): Content {
  return (
    amount > 0 &&
    markup`<p class="note">… and ${count(amount, `more ${noun}`)}, which <code>pawl report --json</code> lists.</p>`
  );
}
