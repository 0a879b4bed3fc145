// The sections of the HTML page: the table of requirements, the timeline of attempts, and the pieces that they share.

import { count } from '../../../compiler/reporting/wording';
import type {
  Check,
  ReportedAttempt,
  ReportedStage,
  Requirement,
} from '../../../runtime/reading/report/shape';
import { durationText } from '../../../runtime/reading/units';
import type { RunStatus, StageStatus } from '../../../runtime/summary';
import { byFile, type CautionsOn, condense, type Shown, shownAs } from '../condense';
import { type Content, type Markup, markup } from '../markup';
import {
  cautionRemark,
  labels,
  oneLine,
  remarks,
  STANDING_WORDS,
  screenLines,
  shortTree,
  spent,
  UNNAMED,
} from '../wording';

export type Mark = Shown | RunStatus | StageStatus;

/** Each status has a sign, so that none is told by colour alone. */
export const MARKS: Record<Mark, [sign: string, tone: 'good' | 'bad' | 'warn' | 'busy' | 'idle']> = {
  passed: ['✓', 'good'],
  qualified: ['!', 'warn'],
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

export function sentence({ ref, text }: Pick<Requirement, 'ref' | 'text'>): Markup {
  return markup`${ref && markup`<b>${ref.id}</b> `}${text}`;
}

export function requirementTables(requirements: Requirement[], cautions: CautionsOn): Markup[] {
  return byFile(requirements).map(
    ([file, members]) => markup`<table>
<caption>From ${file === null ? 'the gates' : markup`<code>${file}</code>`}</caption>
<thead><tr>${['Requirement', 'Evidence', 'Verdict', 'Tree'].map((title) => markup`<th scope="col">${title}</th>`)}</tr></thead>
${members.map((each) => rows(each, cautions))}</table>\n`,
  );
}

function rows(requirement: Requirement, cautions: CautionsOn): Markup {
  const standing = shownAs(requirement.standing, requirement.checks, cautions);
  const whole = badge(standing, STANDING_WORDS[standing]);
  const checks = condense(requirement.checks, cautions).map(({ check, others }) =>
    cells(check, others, cautions),
  );
  const [first = markup`<td class="note">${UNNAMED}</td><td>${whole}</td><td></td>`, ...rest] = checks;
  return markup`<tbody><tr><th scope="rowgroup" rowspan="${rest.length + 1}">${sentence(requirement)}${
    rest.length > 0 && markup`<p><span class="note">In all:</span> ${whole}</p>`
  }</th>${first}</tr>${rest.map((each) => markup`<tr>${each}</tr>`)}</tbody>\n`;
}

function cells(check: Check, others: number, cautions: CautionsOn): Markup {
  const { evidence, source, stage, tree } = check;
  const standing = shownAs(check.standing, [check], cautions);
  const notes = [...cautions(check).map(cautionRemark), ...remarks(check)];
  const tags = labels(check).map(
    (label, index) => markup`<span class="tag ${index === 0 && evidence}">${label}</span> `,
  );
  const what = source && markup`<code title="${source}">${oneLine(source, 120)}</code> `;
  const where = markup`<span class="note">in ${stage}${others > 0 && ` and ${count(others, 'other')}`}</span>`;
  return markup`<td>${tags}${what}${where}${notes.map((remark) => markup`<p class="note said">${remark}</p>`)}</td>
<td>${badge(standing, STANDING_WORDS[standing])}</td><td>${tree && markup`<code title="${tree}">${shortTree(tree)}</code>`}</td>`;
}

const MOST_ROWS = 200;

export function spending(stages: ReportedStage[]): Markup {
  const lines = stages
    .slice(0, MOST_ROWS)
    .map(
      ({ id, usage }) =>
        markup`<tbody><tr><th scope="row"><code>${id}</code></th><td>${spent(usage)}</td></tr></tbody>\n`,
    );
  return markup`<table>
<caption>A stage counts all its attempts and judges, and the stages inside it</caption>
<thead><tr><th scope="col">Stage</th><th scope="col">Spent</th></tr></thead>
${lines}</table>
${leftOut(stages.length - lines.length, 'stage')}`;
}

export function timeline(attempts: ReportedAttempt[]): Markup {
  const total = attempts.reduce((most, { endMs }) => Math.max(most, endMs), 1);
  const passed = ({ status }: ReportedAttempt): number => Number(status === 'passed');
  const kept = new Set(attempts.toSorted((a, b) => passed(a) - passed(b)).slice(0, MOST_ROWS));
  return markup`<p class="note">The thick part of a bar is the work, and the thin part is the gate. Open a row for its logs.</p>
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
<span class="note took">${durationText(attempt.workingMs)}</span><span>${undone ? badge('skipped', status) : badge(status)}</span></summary>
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
