import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describeSentence } from '../../compiler/ears/describe';
import { parseEars } from '../../compiler/ears/parse';
import { count, listed } from '../../compiler/reporting/wording';
import { loadSpec } from '../../compiler/specs/file';
import { type Requirement, readRequirements } from '../../compiler/specs/requirements';
import { reviewRequirements } from '../../compiler/specs/review';
import type { Context } from '../context';
import { refusal } from '../failure';
import { isFolder, readSource } from '../pipelines/load';
import { bold, dim, type Line, type Tone, toned, WRAP } from '../terminal/line';
import { countBySeverity, diagnosticLines } from '../views/diagnostics';
import { mark } from '../views/stage';

const NAMES = ['requirements.md', 'bugfix.md', 'spec.md'];

function refuseFolder(context: Context, folder: string): never {
  const inside = NAMES.map((name) => join(folder, name)).filter(existsSync);
  throw refusal(
    'unreadable-file',
    `${context.path(folder)} is a folder. Name a spec's ${listed(NAMES, 'or')}.`,
    inside.map((file) => ({ args: ['requirements', file], purpose: 'list its criteria' })),
  );
}

export function requirements(context: Context, [file = '']: string[]): void {
  if (isFolder(file)) refuseFolder(context, file);
  const name = context.path(file);
  const { report } = loadSpec(file, readSource);
  const { source } = report;
  const problem = report.diagnostics().find(({ severity }) => severity === 'error');
  if (problem)
    throw refusal(
      problem.code,
      `${name}${problem.code === 'encoding' ? `:${problem.line}` : ''}: ${problem.message}`,
    );

  const found = readRequirements(source.text);
  if (found.length === 0) {
    throw refusal(
      'no-criteria',
      `${name} ${source.text.trim() ? 'has no criteria' : 'is empty'}. List criteria under a heading such as "### Requirement 1" or "## Acceptance Criteria", or label each, as in "- **FR-001**: …".`,
    );
  }
  reviewRequirements(found, report);
  const diagnostics = report.diagnostics();
  if (context.json) {
    const criteria = found.map(({ id, group, text, start, end }) => ({
      id,
      group,
      line: source.range({ start, end }).line,
      text,
      ...describeSentence(text),
    }));
    context.out.json({ criteria, diagnostics });
  } else {
    const findings = countBySeverity(diagnostics);
    const amount = count(found.length, 'criterion', 'criteria');
    context.out.print([
      ...requirementLines(found),
      ...diagnosticLines(context, diagnostics, new Map([[file, source.text]])),
      [mark('passed'), ` ${name} has ${amount}${findings && `, with ${findings}`}.`],
    ]);
  }
}

/** The id column's limit, so that one long id does not push every sentence to the right. */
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
  const width = requirements.reduce((widest, { id }) => Math.max(widest, Math.min(id.length, WIDEST_ID)), 0);
  return requirements.flatMap(({ id, text, group, title }, index): Line[] => {
    const [pattern, words] = sentenceCells(text);
    const opens = group !== null && requirements[index - 1]?.group !== group;
    return [
      ...(opens ? [[bold(group), ...(title ? ['  ', WRAP, bold(title)] : [])]] : []),
      ['  ', id.padEnd(width + 2), dim(pattern.padEnd('ubiquitous'.length + 2)), WRAP, ...words],
      ...(requirements[index + 1]?.group === group ? [] : [[]]),
    ];
  });
}
