import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describeSentence } from '../../compiler/ears/describe';
import { count, listed } from '../../compiler/reporting/wording';
import { loadSpec } from '../../compiler/specs/file';
import { readRequirements } from '../../compiler/specs/requirements';
import { reviewRequirements } from '../../compiler/specs/review';
import type { Context } from '../context';
import { EXIT } from '../exit';
import { refusal } from '../failure';
import { isFolder, readSource } from '../pipelines/load';
import { countBySeverity, diagnosticLines } from '../views/diagnostics';
import { mark } from '../views/marks';
import { requirementLines } from '../views/requirements';

const NAMES = ['requirements.md', 'bugfix.md', 'spec.md'];

function refuseFolder(context: Context, folder: string): never {
  const inside = NAMES.map((name) => join(folder, name)).filter(existsSync);
  throw refusal(
    'unreadable-file',
    `${context.path(folder)} is a folder. Name a spec's ${listed(NAMES, 'or')}.`,
    inside.map((file) => ({ args: ['requirements', file], purpose: 'list its criteria' })),
  );
}

export function requirements(context: Context, [file = '']: string[]): number {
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
  return EXIT.ok;
}
