// A report as JUnit XML: a suite for each stage, with a case for the stage and one for each criterion.
import { passedWith } from '../../runtime/reading/cautions';
import type { Check, Report, ReportedStage, Standing } from '../../runtime/reading/report/shape';
import { type Caution, cautionText, type Request } from '../../runtime/summary';
import { blocks, byFile, cautionsOn, spenders } from './condense';
import { type Markup, markup } from './markup';
import {
  baseline,
  cautionRemark,
  changedChecks,
  failsWithout,
  labels,
  oneLine,
  outcome,
  type Patches,
  planChange,
  remarks,
  STANDING_WORDS,
  screenLines,
  spent,
  UNNAMED,
} from './wording';

type Result = 'failure' | 'error' | 'skipped' | null;

interface Case {
  name: string;
  result: Result;
  message: string;
  output?: string | null;
  seconds?: number;
  /** Lines for `system-out`, written whatever the result. */
  notes?: string[];
}

interface Suite {
  name: string;
  cases: Case[];
}

/** An advisory criterion never blocks, so it must not fail a build here either. */
const RESULTS: Record<Standing, Result> = {
  error: 'error',
  failed: 'failure',
  'advisory-failed': 'skipped',
  waiting: 'skipped',
  'no-evidence': 'skipped',
  partial: 'skipped',
  stale: null,
  passed: null,
};

const PATCH_LINES = 200;

export function junit(report: Report, patches: Patches = new Map()): string {
  const cautions = cautionsOn(report);
  const unnamed = byFile(report.requirements.filter(({ checks }) => checks.length === 0));
  const suites: Suite[] = [
    {
      name: report.name,
      cases: [
        runCase(report),
        ...planCase(report),
        ...report.cautions.map(cautionCase),
        ...report.waiting.flatMap((request) => checksCase(request, patches)),
      ],
    },
    ...report.stages.map((stage) => ({
      name: stage.id,
      cases: [...stageCase(stage), ...stage.criteria.map((check) => checkCase(check, cautions(check)))],
    })),
    ...unnamed.map(([file, requirements]) => ({
      name: file ?? '',
      cases: requirements.map(
        ({ ref, text }): Case => ({
          name: `${ref?.id}: ${text}`,
          result: 'skipped',
          message: `No evidence. ${UNNAMED}`,
        }),
      ),
    })),
  ];
  const totals = counts(suites.flatMap(({ cases }) => cases));
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="${oneLine(report.name)}" ${totals} time="${seconds(report.workingMs / 1000)}">
${suites.map(suiteElement)}</testsuites>
`.source;
}

/** A run can fail with no stage to blame, as when its budget runs out. */
function runCase(report: Report): Case {
  const { status, reason, stages } = report;
  const blamed = stages.some((stage) => stage.status === 'failed');
  const results: Record<Report['status'], Result> = {
    passed: null,
    failed: blamed ? 'skipped' : 'failure',
    cancelled: 'error',
    interrupted: 'error',
    running: 'skipped',
    waiting: 'skipped',
    paused: 'skipped',
  };
  const message = `${outcome(report)}. ${reason ?? ''}`;
  const notes = [
    `Run ${report.id}`,
    ...(spent(report.usage) ? [`It spent ${spent(report.usage)}.`] : []),
    ...spenders(report).map(({ id, usage }) => `Stage ${id} spent ${spent(usage)}.`),
    ...(passedWith(report) ? [`${outcome(report)}.`] : []),
    baseline(report),
  ];
  return { name: 'The run', result: results[status], message, notes };
}

/** JUnit has no warning. A skipped case shows in every viewer, and fails no build. */
function cautionCase(caution: Caution): Case {
  return { name: `Caution: ${cautionText(caution)}`, result: 'skipped', message: caution.message };
}

function planCase(report: Report): Case[] {
  const message = planChange(report);
  return message ? [{ name: 'The plan changed', result: 'skipped', message }] : [];
}

function checksCase({ id, stage, message, checks }: Request, patches: Patches): Case[] {
  if (!checks) return [];
  const patch = screenLines(patches.get(id) ?? '');
  const notes = [
    changedChecks(checks),
    ...checks.failures.flatMap((failure) => [failsWithout(failure), ...screenLines(failure.output ?? '')]),
    ...patch.slice(0, PATCH_LINES),
    ...(patch.length > PATCH_LINES ? ['The diff is cut here. "pawl diff" has the rest.'] : []),
  ];
  return [{ name: `Changed checks in ${stage}`, result: 'skipped', message, notes }];
}

/** The case for the stage itself. None if a criterion failed, or the failure would count twice. */
function stageCase({ status, reason, error, output, criteria, workingMs }: ReportedStage): Case[] {
  if (status === 'failed' && criteria.some(blocks)) return [];
  const failure = error ? 'error' : 'failure';
  return [
    {
      name: 'The stage',
      result: status === 'passed' ? null : status === 'failed' ? failure : 'skipped',
      message: (status === 'failed' && reason) || `Its status is ${status}.`,
      output: status === 'failed' ? output : null,
      seconds: workingMs / 1000,
    },
  ];
}

function checkCase(check: Check, cautions: Caution[]): Case {
  const { id, text, standing, source, tree, output } = check;
  const verdict = STANDING_WORDS[standing];
  return {
    name: `${id}: ${text}`,
    result: RESULTS[standing],
    message: blocks(check)
      ? (check.message ?? verdict)
      : [`Verdict: ${verdict}.`, ...remarks(check)].join(' '),
    output,
    notes: [
      `Verdict: ${verdict}`,
      `Evidence: ${labels(check).join(', ')}${source ? `: ${source}` : ''}`,
      ...(tree ? [`Tree: ${tree}`] : []),
      ...cautions.map(cautionRemark),
      ...remarks(check),
    ],
  };
}

function seconds(amount: number): string {
  return amount.toFixed(3);
}

function counts(cases: Case[]): Markup {
  const of = (result: Result): number => cases.filter((each) => each.result === result).length;
  return markup`tests="${cases.length}" failures="${of('failure')}" errors="${of('error')}" skipped="${of('skipped')}"`;
}

function suiteElement({ name, cases }: Suite): Markup {
  const time = cases.reduce((sum, each) => sum + (each.seconds ?? 0), 0);
  return markup`  <testsuite name="${oneLine(name)}" ${counts(cases)} time="${seconds(time)}">
${cases.map((each) => caseElement(name, each))}  </testsuite>
`;
}

function caseElement(suite: string, { name, result, message, output, notes, seconds: time }: Case): Markup {
  const body = screenLines(output ?? '').join('\n');
  const inside = [
    result && markup`      <${result} message="${oneLine(message)}">${body}</${result}>\n`,
    notes && markup`      <system-out>${notes.join('\n')}</system-out>\n`,
  ];
  return markup`    <testcase classname="${oneLine(suite)}" name="${oneLine(name)}" time="${seconds(time ?? 0)}">
${inside}    </testcase>
`;
}
