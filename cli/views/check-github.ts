// What `pawl check` found, as GitHub's annotations and a job summary.
import { join } from 'node:path';
import type { CheckResult } from '../../runtime/operations/check/result';
import { type CriterionSummary, cautionText } from '../../runtime/summary';
import { block, code, row, text } from '../report/markdown-text';
import { checkSummary, gateName, refusalText } from './check';
import { fileAnnotation } from './code-hosts';

/** GitHub shows 10 errors of a step, and drops a summary of over 1 MiB. */
const MOST_FILES = 3;
const MOST_ROWS = 300;
const MOST_OUTPUTS = 10;
const OUTPUT_LINES = 20;

interface Place {
  file: string;
  workspace: string;
  /** The top of the repository. */
  top: string;
}

function hasFailed({ verdict }: CriterionSummary): boolean {
  return verdict === 'failed' || verdict === 'error';
}

export function checkAnnotations(result: CheckResult, { file, workspace, top }: Place): string {
  const refusals = result.refusals.flatMap((refusal) => {
    const message = [refusalText(refusal), ...refusal.failures.map((each) => each.message)].join('\n');
    const paths = refusal.paths.slice(0, MOST_FILES).map((path) => join(workspace, path));
    return (paths.length > 0 ? paths : [file]).map((each) =>
      fileAnnotation('error', { file: each, title: `pawl ${refusal.kind}`, message }, top),
    );
  });
  const failures = result.gates.flatMap((gate) =>
    gate.criteria.filter(hasFailed).map((criterion) => {
      const message = `${criterion.text}\n${criterion.message ?? ''}`;
      const title = `pawl ${gateName(gate)}`;
      return fileAnnotation(criterion.advisory ? 'warning' : 'error', { file, title, message }, top);
    }),
  );
  const cautions = result.cautions.map((caution) =>
    fileAnnotation('warning', { file, title: `pawl ${caution.kind}`, message: cautionText(caution) }, top),
  );
  const all = [...refusals, ...failures, ...cautions];
  if (!result.ok && all.length === cautions.length)
    all.push(fileAnnotation('error', { file, title: 'pawl check', message: checkSummary(result) }, top));
  return all.join('');
}

export function jobSummary(result: CheckResult, name: string): string {
  const { ok, gates, refusals, cautions, base } = result;
  const all = gates.flatMap((gate) =>
    gate.criteria.map((criterion) => ({ ...criterion, gate: gateName(gate) })),
  );
  const failed = all.filter(hasFailed);
  const rows = [...failed, ...all.filter((each) => !hasFailed(each))]
    .slice(0, MOST_ROWS)
    .map((each) =>
      row([
        text(each.gate, 100),
        text(each.text, 200),
        each.advisory ? `${each.verdict} (advisory)` : each.verdict,
        text(each.message ?? '', 200),
      ]),
    );
  const outputs = [
    ...refusals.flatMap(({ stage, failures }) => failures.map((each) => ({ ...each, gate: stage ?? '' }))),
    ...failed.map((each) => ({ ...each, criterion: each.id })),
  ].slice(0, MOST_OUTPUTS);
  const list = (title: string, items: string[]): string | false =>
    items.length > 0 &&
    `### ${title}\n\n${items
      .slice(0, MOST_ROWS)
      .map((item) => `- ${text(item, 400)}`)
      .join('\n')}`;
  const parts = [
    `## ${text(name, 100)}: ${ok ? (cautions.length > 0 ? 'passed with cautions' : 'passed') : 'failed'}`,
    `${checkSummary(result)}${base ? ` The base is ${code(base.slice(0, 12))}.` : ''}`,
    list('Refused', refusals.map(refusalText)),
    list('Cautions', cautions.map(cautionText)),
    rows.length > 0 &&
      [row(['Stage', 'Criterion', 'Verdict', 'Why']), row(Array(4).fill('---')), ...rows].join('\n'),
    all.length > rows.length && `The step's log has ${all.length - rows.length} more.`,
    ...outputs.flatMap(({ gate, criterion, message, output }) => [
      text(`${gate}, criterion ${criterion}: ${message ?? ''}`, 400),
      output?.trim() ? block(output, OUTPUT_LINES) : false,
    ]),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n\n`;
}
