// A report for a comment or a job summary.
import { hasInstances } from '../../compiler/kinds';
import { count } from '../../compiler/reporting/wording';
import { foldedCautions, passedWith, qualifiedStages } from '../../runtime/reading/cautions';
import type { Check, Report, Requirement } from '../../runtime/reading/report/shape';
import { tookText } from '../../runtime/reading/units';
import type { Caution, Request } from '../../runtime/summary';
import {
  byFile,
  bySeverity,
  type CautionsOn,
  cautionsOn,
  condense,
  type Failure,
  failuresOf,
  type Shown,
  shownAs,
} from './condense';
import { block, code, fitting, row, SIGNS, tableHead, text } from './markdown-text';
import {
  agentNotes,
  baseline,
  cautionRemark,
  caveats,
  changedChecks,
  countByStanding,
  facts,
  failsWithout,
  labels,
  outcome,
  type Patches,
  planChange,
  remarks,
  STANDING_WORDS,
  screenLines,
  shortTree,
  spent,
  UNNAMED,
  waitsFor,
} from './wording';

/**
 * Each section's size limit in bytes. In all they stay under GitHub's 65,536 characters for a comment, since
 * changed checks and cautions take their room from the requirements.
 */
const ROOM = {
  notes: 3000,
  waiting: 3000,
  checks: 6000,
  cautions: 4000,
  failures: 16_000,
  requirements: 36_000,
  stages: 5000,
};
const MOST_FAILURES = 10;
const MOST_CHECKS = 8;
const OUTPUT_LINES = 25;
const PATCH_LINES = 60;

export function markdown(report: Report, patches: Patches = new Map()): string {
  const { status, reason, requirements } = report;
  const counts = countByStanding(report).map(
    ([standing, amount]) => `${SIGNS[standing]} ${amount} ${STANDING_WORDS[standing]}`,
  );
  const waiting = report.waiting.map(
    (request) => `- ${code(request.stage, 200)} ${waitsFor(request)}: ${text(request.message, 300)}`,
  );
  const checks = changedChecksBlocks(report.waiting, patches);
  const cautions = fit(foldedCautions(report.cautions).map(cautionItem), ROOM.cautions, 'caution', (kept) => [
    kept.join('\n'),
  ]);
  const notes = agentNotes(report).map(({ stage, note }) => `- ${code(stage, 200)}: ${text(note, 600)}`);
  const room =
    ROOM.requirements -
    Math.min(ROOM.notes, Buffer.byteLength(notes.join('\n'))) -
    Buffer.byteLength([...checks, ...cautions].join('\n\n'));
  const blocks = [
    `## ${SIGNS[passedWith(report) ? 'qualified' : status]} ${text(outcome(report), 200)}`,
    text(reason ?? '', 400),
    counts.length > 0 ? `**${count(requirements.length, 'requirement')}:** ${counts.join(' · ')}` : '',
    caveats(report).join(' '),
    text(planChange(report), 400),
    ...section(
      'Waiting',
      fit(waiting, ROOM.waiting, 'request', (kept) => [kept.join('\n')]),
    ),
    ...section('Changed checks', checks),
    ...section('Cautions', cautions),
    ...section(
      'Along the way',
      fit(notes, ROOM.notes, 'note', (kept) => [kept.join('\n')]),
    ),
    ...section('Failures', failures(failuresOf(report))),
    ...section(
      'Requirements',
      requirements.length > 0 ? [text(baseline(report), 400), ...requirementTables(report, room)] : [],
    ),
    ...section('Stages', stageTable(report)),
    `${text(facts(report).join(', '), 300)}.`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function section(title: string, blocks: string[]): string[] {
  return blocks.some(Boolean) ? [`### ${title}`, ...blocks] : [];
}

function leftOut(amount: number, noun: string): string {
  return amount > 0 ? `… and ${count(amount, `more ${noun}`)}, which \`pawl report --json\` lists.` : '';
}

function fit(parts: string[], room: number, noun: string, join: (kept: string[]) => string[]): string[] {
  const kept = fitting(parts, room);
  return [...join(parts.slice(0, kept)), leftOut(parts.length - kept, noun)];
}

function cautionItem({ kind, stage, criterion, message }: Caution): string {
  const where = `${code(stage, 200)}${criterion === null ? '' : `, criterion ${text(criterion, 80)}`}`;
  return `- ${SIGNS.qualified} **${kind}** in ${where}: ${text(message, 400)}`;
}

/** For each request about changed checks: which they are, what fails without the change, and its diff. */
function changedChecksBlocks(waiting: Request[], patches: Patches): string[] {
  const parts = waiting.flatMap(({ id, stage, checks }) => {
    if (!checks) return [];
    const patch = patches.get(id);
    const failed = checks.failures.slice(0, MOST_FAILURES);
    return [
      `In ${code(stage, 200)}. ${text(changedChecks(checks), 600)}`,
      ...failed.map((failure) => text(failsWithout(failure), 400)),
      leftOut(checks.failures.length - failed.length, 'failure'),
      patch ? block(patch, PATCH_LINES, 'first', 'diff') : '',
      ...failed.map(({ output }) => (output?.trim() ? block(output, OUTPUT_LINES) : '')),
    ].filter(Boolean);
  });
  const kept = parts.slice(0, fitting(parts, ROOM.checks));
  const isCut =
    kept.length < parts.length ||
    [...patches.values()].some((patch) => screenLines(patch).length > PATCH_LINES);
  return isCut ? [...kept, 'This is cut short. `pawl status` and `pawl diff` show more.'] : kept;
}

function failures(all: Failure[]): string[] {
  const parts = all.slice(0, MOST_FAILURES).map(({ stage, check }) => {
    const about = check ? `${sentence(check)} (${text(labels(check).join(', '), 200)})` : '';
    const output = (check ?? stage).output;
    return [
      `${SIGNS[check?.standing ?? 'failed']} ${code(stage.id, 200)}${about && `: ${about}`}`,
      text((check ? check.message : stage.reason) ?? '', 600),
      // A test's name and message come before its stack.
      output?.trim() ? block(output, OUTPUT_LINES, check?.evidence === 'tests' ? 'first' : 'last') : '',
    ]
      .filter(Boolean)
      .join('\n\n');
  });
  const kept = fitting(parts, ROOM.failures);
  return [...parts.slice(0, kept), leftOut(all.length - kept, 'failure')];
}

function sentence({ ref, text: words }: Pick<Requirement, 'ref' | 'text'>): string {
  return `${ref ? `**${text(ref.id, 40)}** ` : ''}${text(words, 400)}`;
}

function verdict(standing: Shown): string {
  return `${SIGNS[standing]} ${STANDING_WORDS[standing]}`;
}

/** The tables of requirements. If not all fit, those with the worst verdicts are kept. */
function requirementTables(report: Report, room: number): string[] {
  const { requirements } = report;
  const cautions = cautionsOn(report);
  const rowsOf = (requirement: Requirement): string => requirementRows(requirement, cautions);
  const worstFirst = requirements.toSorted(bySeverity);
  const head = (file: string | null): string =>
    `${file === null ? 'From the gates' : `From ${code(file, 200)}`}:\n\n${tableHead('Requirement', 'Verdict', 'Evidence', 'Tree')}`;
  const heads = new Set<string>();
  const sized = worstFirst.map((requirement) => {
    const own = head(requirement.ref?.file ?? null);
    return (heads.size < heads.add(own).size ? own : '') + rowsOf(requirement);
  });
  const kept = new Set(worstFirst.slice(0, fitting(sized, room)));
  const tables = byFile(requirements.filter((each) => kept.has(each))).map(([file, members]) =>
    [head(file), ...members.map(rowsOf)].join('\n'),
  );
  return [...tables, leftOut(requirements.length - kept.size, 'requirement')];
}

function requirementRows(requirement: Requirement, cautions: CautionsOn): string {
  const checks = condense(requirement.checks, cautions);
  const lead = [sentence(requirement), verdict(shownAs(requirement.standing, requirement.checks, cautions))];
  const [only] = checks;
  if (checks.length <= 1)
    return row([
      ...lead,
      only ? evidence(only.check, only.others, cautions) : UNNAMED,
      code(shortTree(only?.check.tree ?? null)),
    ]);
  return [
    row([...lead, checks.length > MOST_CHECKS ? `The worst ${MOST_CHECKS} of its checks:` : '', '']),
    ...checks
      .slice(0, MOST_CHECKS)
      .map(({ check, others }) =>
        row([
          '',
          `↳ ${verdict(shownAs(check.standing, [check], cautions))}`,
          evidence(check, others, cautions),
          code(shortTree(check.tree)),
        ]),
      ),
  ].join('\n');
}

function evidence(check: Check, others: number, cautions: CautionsOn): string {
  const what = [`**${text(labels(check).join(', '), 200)}**`, code(check.source ?? '', 80)]
    .filter(Boolean)
    .join(' ');
  const where = `${code(check.stage, 120)}${others > 0 ? ` and ${count(others, 'other')}` : ''}`;
  const notes = [...cautions(check).map(cautionRemark), ...remarks(check)];
  return [`${what} in ${where}`, ...notes.map((remark) => text(remark, 300))].join(' · ');
}

/** The table of stages. Instances that passed, were skipped or are pending are only counted. */
function stageTable(report: Report): string[] {
  const { stages } = report;
  const qualified = qualifiedStages(report);
  const instances = new Map(stages.filter(({ kind }) => hasInstances(kind)).map(({ id }) => [id, 0]));
  const hidden = new Set<string | null>();
  const shown = stages.filter(({ id, parent, status }) => {
    const before = instances.get(parent ?? '');
    if (before !== undefined) instances.set(parent ?? '', before + 1);
    const quiet =
      hidden.has(parent) ||
      (before !== undefined && !qualified.has(id) && ['passed', 'pending', 'skipped'].includes(status));
    if (quiet) hidden.add(id);
    return !quiet;
  });
  const hasUsage = spent(report.usage) !== '';
  const rows = shown.map(({ id, name, kind, status, attempts, workingMs, usage }) => {
    const inside = instances.get(id);
    return row([
      [
        code(id, 120),
        text(name ?? '', 80),
        inside ? `(${count(inside, kind === 'repeat' ? 'round' : 'instance')})` : '',
      ]
        .filter(Boolean)
        .join(' '),
      `${SIGNS[qualified.has(id) ? 'qualified' : status]} ${status}`,
      attempts > 0 ? String(attempts) : '',
      tookText({ status, workingMs }),
      ...(hasUsage ? [spent(usage)] : []),
    ]);
  });
  return fit(rows, ROOM.stages, 'stage', (kept) => [
    [tableHead('Stage', 'Status', 'Attempts', 'Took', ...(hasUsage ? ['Spent'] : [])), ...kept].join('\n'),
  ]);
}
