// What `pawl import` prints: what it wrote, and what it left out.
import type { Imported, Omission } from '../../compiler/import/import';
import type { Spec } from '../../compiler/import/spec';
import { count, listed } from '../../compiler/reporting/wording';
import { dim, indent, type Line, paragraphs, toned, WRAP } from '../terminal/line';
import { mark } from './stage';

const MOST_SHOWN = 8;

const HEADINGS: Record<Omission['kind'], string> = {
  ticked: 'Left out, as they are ticked (--all keeps them):',
  'unknown-reference': 'Not placed, as the requirements have no such id:',
  'free-text': 'Not placed, as they are words and no id:',
  checkbox: 'Left out, as these checkboxes belong to no numbered task:',
  unclosed: 'Not read, as a code block or comment is never closed:',
};

/** `paths` are already in the form to show. */
export function importLines(
  { counts, omissions }: Imported,
  spec: Spec,
  paths: { file: string; workspace: string },
): Line[] {
  const made = [
    count(counts.tasks, 'task') + (counts.optional > 0 ? ` (${counts.optional} optional)` : ''),
    ...(counts.checkpoints > 0 ? [count(counts.checkpoints, 'approval')] : []),
    count(counts.criteria, 'criterion', 'criteria') +
      (counts.finalGate > 0 ? ` (${counts.finalGate} in the final gate)` : ''),
  ];
  const unproved = spec.requirements
    ? `${spec.requirements.name} has no criteria that Pawl can read`
    : 'The spec has no requirements.md, bugfix.md or spec.md';
  const remarks = [
    paths.workspace !== '.' && `Its stages work in ${paths.workspace}.`,
    counts.criteria === 0 && `${unproved}, so a judge checks only that each task was done.`,
    spec.tests
      ? `Its gates run "${spec.tests.run}" beside a judge.`
      : 'No test command was found, so only a judge checks the work. Add yours to the gates.',
  ];
  return paragraphs(
    [
      [mark('passed'), ' ', WRAP, `Wrote ${paths.file}, with ${listed(made, 'and')}.`],
      ...indent(remarks.flatMap((remark) => (remark ? [[WRAP, remark]] : []))),
    ],
    ...Object.entries(HEADINGS).map(([kind, heading]) =>
      omissionLines(
        heading,
        omissions.filter((omission) => omission.kind === kind),
        spec.tasks.name,
      ),
    ),
  );
}

function omissionLines(heading: string, omissions: Omission[], file: string): Line[] {
  if (omissions.length === 0) return [];
  const shown = omissions.slice(0, MOST_SHOWN);
  const places = shown.map(({ line, task }) => `${file}:${line}${task === null ? '' : `, task ${task}`}`);
  const width = Math.max(...places.map((place) => place.length));
  const more = omissions.length - shown.length;
  return [
    [toned('yellow', heading)],
    ...indent([
      ...shown.map(({ text }, index) => [dim((places[index] ?? '').padEnd(width + 2)), WRAP, text]),
      ...(more > 0 ? [[dim(`and ${more} more, which --json lists`)]] : []),
    ]),
  ];
}
