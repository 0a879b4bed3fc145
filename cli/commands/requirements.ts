import { relative, sep } from 'node:path';
import { describeSentence } from '../../compiler/ears/describe';
import { parseEars } from '../../compiler/ears/parse';
import { count } from '../../compiler/reporting/wording';
import {
  describeUnread,
  loadSpec,
  type RequirementsSet,
  readRequirementsSet,
} from '../../compiler/specs/file';
import type { Requirement } from '../../compiler/specs/reading';
import { readRequirements } from '../../compiler/specs/requirements';
import { reviewFile } from '../../compiler/specs/review';
import { listFolder } from '../../runtime/system/list-folder';
import type { Context } from '../context';
import { refusal } from '../failure';
import { readSource } from '../pipelines/load';
import { bold, dim, type Line, type Tone, toned, WRAP } from '../terminal/line';
import { countBySeverity, diagnosticLines } from '../views/diagnostics';
import { mark } from '../views/marks';

export function requirements(context: Context, [path = '']: string[]): void {
  const name = context.path(path);
  const access = { open: (file: string) => loadSpec(file, readSource), list: listFolder };
  const set = readRequirementsSet([{ path, name: relative('.', path).replaceAll(sep, '/') }], access, false);
  refuseUnusable(context, name, set);
  const { files, written } = set;
  for (const file of files) reviewFile(file);
  const diagnostics = files.flatMap(({ report }) => report.diagnostics());
  if (context.json) {
    const criteria = written.map(({ id, group, text, source, start, end }) => ({
      id,
      group,
      file: source.file,
      line: source.range({ start, end }).line,
      text,
      ...describeSentence(text),
    }));
    context.out.json({ criteria, diagnostics });
    return;
  }
  const findings = countBySeverity(diagnostics);
  const amount = count(written.length, 'criterion', 'criteria');
  const sources = new Map(files.map(({ report: { source } }) => [source.file, source.text]));
  context.out.print([
    ...files.flatMap(({ report, written }): Line[] => [
      ...(set.pinned.files
        ? [
            [dim(`${context.path(report.source.file)}: ${count(written.length, 'criterion', 'criteria')}`)],
            [],
          ]
        : []),
      ...requirementLines(written),
    ]),
    ...diagnosticLines(context, diagnostics, sources),
    ...(differsInVersion1(set)
      ? [[dim('These ids need "version: 2". A version 1 pipeline reads this file as it always did.')]]
      : []),
    [mark('passed'), ` ${name} has ${amount}${findings && `, with ${findings}`}.`],
  ]);
}

function refuseUnusable(context: Context, name: string, { files, problem }: RequirementsSet): void {
  const fault = files
    .flatMap(({ report }) => report.diagnostics())
    .find(({ severity }) => severity === 'error');
  if (fault) {
    const line = fault.code === 'encoding' ? `:${fault.line}` : '';
    throw refusal(fault.code, `${context.path(fault.file)}${line}: ${fault.message}`);
  }
  if (!problem) return;
  if (problem.cause !== 'empty') throw refusal('unreadable-file', `${name}: ${problem.message}`);
  const state = files.some(({ report }) => report.source.text.trim()) ? 'has no criteria' : 'is empty';
  throw refusal(
    'no-criteria',
    `${name} ${state}. List criteria under a heading such as "### Requirement 1" or "## Acceptance Criteria", or label each, as in "- **FR-001**: …".${describeUnread(files.flatMap(({ unread }) => unread))}`,
  );
}

function differsInVersion1({ pinned, files: [file], written }: RequirementsSet): boolean {
  if (pinned.files || !file) return false;
  const older = readRequirements(file.report.source.text, { legacy: true });
  const ids = (criteria: Requirement[]): string => criteria.map(({ id }) => id).join();
  return older.length > 0 && ids(older) !== ids(written);
}

/** A longer id gets a line of its own, so that it does not push its sentence to the right. */
const WIDEST_ID = 16;

/** The sentence with its keywords and its system picked out, which shows how it was split. */
function sentenceCells(text: string): [pattern: string, words: Line] {
  const sentence = parseEars(text);
  if (!('clauses' in sentence)) return ['unparsed', [text]];
  const marks = sentence.clauses.flatMap((clause): { start: number; end: number; tone: Tone }[] => {
    if (clause.keyword) return [{ ...clause.keyword, tone: 'cyan' }];
    if (clause.role === 'system') return [{ ...clause, tone: 'bold' }];
    return clause.role === 'response' && 'modal' in sentence ? [{ ...sentence.modal, tone: 'cyan' }] : [];
  });
  const words = marks.flatMap(({ start, end, tone }, index) => [
    text.slice(marks[index - 1]?.end ?? 0, start),
    toned(tone, text.slice(start, end)),
  ]);
  return [
    'pattern' in sentence ? sentence.pattern : 'scenario',
    [...words, text.slice(marks.at(-1)?.end ?? 0)],
  ];
}

/** Each criterion under its group's heading, with a blank line after each group. */
function requirementLines(requirements: Requirement[]): Line[] {
  const width = requirements.reduce(
    (widest, { id }) => Math.max(widest, id.length > WIDEST_ID ? 0 : id.length),
    0,
  );
  return requirements.flatMap(({ id, text, group, title, form }, index): Line[] => {
    const [parsed, words] = sentenceCells(text);
    const pattern = form === 'scenario' && parsed === 'unparsed' ? 'scenario' : parsed;
    const opens = group !== null && requirements[index - 1]?.group !== group;
    return [
      ...(opens ? [[bold(group), ...(title ? ['  ', WRAP, bold(title)] : [])]] : []),
      ...(id.length > width ? [['  ', id]] : []),
      [
        '  ',
        (id.length > width ? '' : id).padEnd(width + 2),
        dim(pattern.padEnd('ubiquitous'.length + 2)),
        WRAP,
        ...words,
      ],
      ...(requirements[index + 1]?.group === group ? [] : [[]]),
    ];
  });
}
