import { posix } from 'node:path';
import type { Imported, Omission } from '../../compiler/import/import';
import { OPTIONAL_INPUT } from '../../compiler/import/pipeline-text';
import type { Spec } from '../../compiler/import/spec';
import { count, listed } from '../../compiler/reporting/wording';
import { dim, indent, type Line, paragraphs, toned, WRAP } from '../terminal/line';
import { mark } from './marks';

const MOST_SHOWN = 8;

const HEADINGS: Record<Omission['kind'], string> = {
  ticked: 'Left out, as they are ticked (--all keeps them):',
  'unknown-reference': 'Not placed, as the requirements have no such id:',
  'free-text': 'Not placed, as they are words and no id:',
  'unread-reference': 'Not placed, as they name a requirement in a form that is not read:',
  'unread-criterion': 'Not judged, as they look like criteria and were not read:',
  'optional-criterion': `Judged only with -i ${OPTIONAL_INPUT}=true, as only optional tasks name them:`,
  ordering: 'Not followed, though they speak of the order of tasks:',
  checkbox: 'Left out, as these checkboxes belong to no numbered task:',
  unclosed: 'Not read, as a code block or comment is never closed:',
};

/** `paths` are already in the form to show. */
export function importLines(
  { counts, omissions, wholeFiles }: Imported,
  spec: Spec,
  paths: { file: string; workspace: string },
): Line[] {
  const made = [
    count(counts.tasks, 'task') + (counts.optional > 0 ? ` (${counts.optional} optional)` : ''),
    ...(counts.checkpoints > 0 ? [count(counts.checkpoints, 'checkpoint')] : []),
    count(counts.criteria, 'criterion', 'criteria'),
  ];
  const whole = wholeFiles.map((name) => posix.relative(spec.folder, name));
  const unproved =
    spec.criteria.length > 0 ? 'The spec demands no criteria' : 'The spec has no file of criteria';
  const remarks = [
    paths.workspace !== '.' && `Its stages work in ${paths.workspace}.`,
    whole.length > 0 &&
      `Pawl can read no criteria in ${listed(whole, 'or')}, so a judge checks the final files against the whole text.`,
    counts.criteria + whole.length === 0 && `${unproved}, so a judge checks only that each task was done.`,
    spec.tests
      ? `Its gates run "${spec.tests.run}" beside a judge.`
      : 'No test command was found, so only a judge checks the work. Add yours to the gates.',
    counts.parallel > 0 && `${count(counts.parallel, 'stage')} work beside others, each in a worktree.`,
    counts.checkpoints > 0 &&
      'The run does not wait at a checkpoint: it asks for your approval once, at the end.',
    !spec.tickable &&
      `No box will be ticked, as git does not see ${posix.basename(spec.tasks.name)} in the workspace.`,
  ];
  return paragraphs(
    [
      [
        mark('passed'),
        ' ',
        WRAP,
        `Wrote ${paths.file}, with ${listed(made, 'and')}, in ${count(counts.stages, 'stage')}.`,
      ],
      ...indent(remarks.flatMap((remark) => (remark ? [[WRAP, remark]] : []))),
    ],
    ...Object.entries(HEADINGS).map(([kind, heading]) =>
      omissionLines(
        heading,
        omissions.filter((omission) => omission.kind === kind),
        spec.folder,
      ),
    ),
  );
}

function omissionLines(heading: string, omissions: Omission[], folder: string): Line[] {
  if (omissions.length === 0) return [];
  const shown = omissions.slice(0, MOST_SHOWN);
  const places = shown.map(
    ({ file, line, task }) =>
      `${posix.relative(folder, file)}:${line}${task === null ? '' : `, task ${task}`}`,
  );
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
