// A row for each attempt, which opens to its verdicts and the ends of its logs.
import type { ReportedAttempt } from '../../../runtime/reading/report/shape';
import { type Content, type Markup, markup } from '../markup';
import { duration } from '../wording';
import { badge, leftOut, MARKS, output } from './parts';

const MOST_ROWS = 200;

export function timeline(attempts: ReportedAttempt[]): Markup {
  const total = attempts.reduce((most, { endMs }) => Math.max(most, endMs), 1);
  const passed = ({ status }: ReportedAttempt): number => Number(status === 'passed');
  const kept = new Set(attempts.toSorted((a, b) => passed(a) - passed(b)).slice(0, MOST_ROWS));
  return markup`<p class="note">Over ${duration(total)} of running time. The thick part of a bar is the work, and the thin part is the gate. Open a row for its logs.</p>
<div class="timeline">
${attempts.filter((attempt) => kept.has(attempt)).map((attempt) => row(attempt, total))}</div>
${leftOut(attempts.length - kept.size, 'attempt')}`;
}

function row(attempt: ReportedAttempt, total: number): Markup {
  const { stage, number, status, reopened, undone, startMs, endMs, gateMs } = attempt;
  // A bar has a minimum width, so that an instant attempt is still visible.
  const span = (from: number, to: number): Markup =>
    markup`x="${(from / total) * 99.5}%" width="${Math.max(0.5, ((to - from) / total) * 99.5)}%"`;
  const notes = [
    number > 1 && `attempt ${number}`,
    reopened && 'reopened',
    undone && 'undone by a rewind',
  ].filter(Boolean);
  return markup`<details class="${undone ? 'idle' : MARKS[status][1]}"><summary>
<span class="name">${stage} <span class="note">${notes.join(', ')}</span></span>
<svg height="14" aria-hidden="true"><rect ${span(startMs, endMs)} y="5" height="4"/><rect ${span(startMs, gateMs ?? endMs)} height="14" rx="2"/></svg>
<span class="note took">${duration(endMs - startMs)}</span><span>${undone ? badge('skipped', status) : badge(status)}</span></summary>
<div>${details(attempt)}</div></details>\n`;
}

function details({ started, reason, verdicts, logs }: ReportedAttempt): Content {
  const logOf = (criterion: string | null): Content =>
    output(logs?.find((log) => log.criterion === criterion)?.text ?? null);
  const silence =
    logs === null
      ? 'Its logs are left to pawl logs, to keep this page small.'
      : logs.length === 0 && 'It printed nothing.';
  return [
    markup`<p class="note">Started ${started.slice(0, 19).replace('T', ' ')} UTC. ${silence}</p>`,
    reason && markup`<p class="said">${reason}</p>`,
    logOf(null),
    verdicts.map(
      ({ id, verdict, message, by }) =>
        markup`<p class="said">${badge(verdict)} Criterion ${id}${by && `, by ${by}`}${message && `: ${message}`}</p>${logOf(id)}`,
    ),
  ];
}
