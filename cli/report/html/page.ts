// A report as one HTML page. It has no script, and its content security policy lets it load nothing.
import { hash } from 'node:crypto';
import { count, fitText } from '../../../compiler/reporting/wording';
import { foldedCautions, passedWith, qualifiedStages } from '../../../runtime/reading/cautions';
import type { Report } from '../../../runtime/reading/report/shape';
import type { ChangedChecks } from '../../../runtime/summary';
import { cautionsOn, type Failure, failuresOf, spenders } from '../condense';
import { type Content, Markup, markup } from '../markup';
import {
  agentNotes,
  baseline,
  caveats,
  changedChecks,
  countByStanding,
  facts,
  failsWithout,
  labels,
  outcome,
  type Patches,
  planChange,
  STANDING_WORDS,
  screenLines,
  waitsFor,
} from '../wording';
import { graph } from './graph';
import {
  badge,
  leftOut,
  MARKS,
  output,
  requirementTables,
  section,
  sentence,
  spending,
  timeline,
} from './sections';
import { STYLE } from './style';

const MOST_CARDS = 20;
const PATCH_LINES = 400;
const PATCH_TONES: Record<string, string> = { '+': 'good', '-': 'bad', '@': 'busy' };

export function page(report: Report, patches: Patches = new Map()): string {
  const style = `'sha256-${hash('sha256', STYLE, 'base64')}'`;
  const policy = `default-src 'none'; style-src ${style}; base-uri 'none'; form-action 'none'`;
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(policy)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${outcome(report)} · run ${report.id}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
${header(report)}
<main>
${waiting(report, patches)}${cautions(report)}${notes(report)}${failures(failuresOf(report))}
${report.requirements.length > 0 && section('Requirements', markup`<p class="note">${baseline(report)}</p>`, requirementTables(report.requirements, cautionsOn(report)))}
${section('Stages', graph(report.stages, qualifiedStages(report)))}
${spenders(report).length > 0 && section('Cost', spending(spenders(report)))}${report.attempts.length > 0 && section('Attempts', timeline(report.attempts))}
</main>
</body>
</html>
`.source;
}

function header(report: Report): Markup {
  const { status, reason, requirements } = report;
  const [sign, tone] = MARKS[passedWith(report) ? 'qualified' : status];
  const counts = countByStanding(report).map(([standing, amount]) =>
    badge(standing, `${amount} ${STANDING_WORDS[standing]}`),
  );
  return markup`<header>
<h1><span class="seal ${tone}" aria-hidden="true">${sign}</span> <span>${outcome(report)}</span></h1>
<p class="note">${facts(report).join(' · ')}</p>
${[reason, ...caveats(report), planChange(report)].map((line) => line && markup`<p>${line}</p>`)}
${counts.length > 0 && markup`<p class="tally"><b>${count(requirements.length, 'requirement')}</b> ${counts}</p>`}
</header>`;
}

function notes(report: Report): Content {
  const cards = agentNotes(report).map(
    ({ stage, note }) =>
      markup`<article class="card idle"><h3><code>${stage}</code></h3><p class="said">${note}</p></article>\n`,
  );
  return (
    cards.length > 0 &&
    section('Along the way', cards.slice(0, MOST_CARDS), leftOut(cards.length - MOST_CARDS, 'note'))
  );
}

function waiting({ waiting: requests }: Report, patches: Patches): Content {
  const cards = requests.slice(0, MOST_CARDS).map(
    (request) => markup`<article class="card busy">
<h3><code>${request.stage}</code> ${waitsFor(request)}</h3><p class="said">${request.message}</p>${request.checks && checksChange(request.checks, patches.get(request.id))}</article>\n`,
  );
  return cards.length > 0 && section('Waiting', cards, leftOut(requests.length - cards.length, 'request'));
}

function checksChange(checks: ChangedChecks, patch: string | undefined): Content {
  const lines = patch ? screenLines(patch) : [];
  const shown = lines
    .slice(0, PATCH_LINES)
    .map(
      (line) =>
        markup`<span class="${PATCH_TONES[line.charAt(0)] ?? 'idle'}">${fitText(line, 1000)}</span>\n`,
    );
  const failed = checks.failures.slice(0, MOST_CARDS);
  return [
    markup`<p>${changedChecks(checks)}</p>`,
    shown.length > 0 && markup`<pre class="patch">${shown}</pre>`,
    lines.length > shown.length &&
      markup`<p class="note">The diff is cut here. <code>pawl diff</code> has the rest.</p>`,
    failed.map((failure) => markup`<p class="said">${failsWithout(failure)}</p>${output(failure.output)}`),
    leftOut(checks.failures.length - failed.length, 'failure'),
  ];
}

function cautions(report: Report): Content {
  const all = foldedCautions(report.cautions);
  const cards = all.slice(0, MOST_CARDS).map(
    ({ kind, stage, criterion, message }) => markup`<article class="card warn">
<h3>${badge('qualified', kind)} ${criterion !== null && markup`Criterion ${criterion} <span class="note">in</span> `}<code>${stage}</code></h3>
<p class="said">${message}</p></article>\n`,
  );
  return cards.length > 0 && section('Cautions', cards, leftOut(all.length - cards.length, 'caution'));
}

function failures(all: Failure[]): Content {
  const cards = all.slice(0, MOST_CARDS).map(({ stage, check }) => {
    const standing = check?.standing ?? 'failed';
    return markup`<article class="card ${MARKS[standing][1]}">
<h3>${badge(standing, STANDING_WORDS[standing])} ${check && markup`${sentence(check)} <span class="note">in</span> `}<code>${stage.id}</code></h3>
<p class="said">${check && markup`<span class="tag">${labels(check)[0]}</span> `}${check ? check.message : stage.reason}</p>
${output((check ?? stage).output)}</article>\n`;
  });
  return cards.length > 0 && section('Failures', cards, leftOut(all.length - cards.length, 'failure'));
}
