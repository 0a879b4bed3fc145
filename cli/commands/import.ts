import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, posix, resolve } from 'node:path';
import { compile } from '../../compiler/compile';
import { type Imported, type ImportFailure, importSpec, type Omission } from '../../compiler/import/import';
import { OPTIONAL_INPUT } from '../../compiler/import/pipeline-text';
import type { Spec } from '../../compiler/import/spec';
import { isPreset, PRESETS } from '../../compiler/presets';
import { count, listed, quote, quoteAll } from '../../compiler/reporting/wording';
import { messageOf, type NextCommand } from '../../runtime/errors';
import { listFolder } from '../../runtime/system/list-folder';
import type { Context } from '../context';
import { refusal } from '../failure';
import { readSource } from '../pipelines/load';
import { readSpec, specName } from '../pipelines/spec-folder';
import { dim, indent, type Line, paragraphs, toned, WRAP } from '../terminal/line';
import { nextLines } from '../views/next-commands';
import { mark } from '../views/stage';

interface Options {
  all?: boolean;
  output?: string;
  agent?: string;
}

export function importCommand(context: Context, [folder = '.']: string[], options: Options): void {
  const { all = false, agent = 'claude' } = options;
  if (!isPreset(agent)) {
    const known = quoteAll(Object.keys(PRESETS), 'or');
    throw refusal('unknown-agent', `There is no agent ${quote(agent)}. Give --agent one of ${known}.`);
  }
  const name = specName(folder);
  const file = options.output ?? `${name}.pipeline.yaml`;
  if (!/\.ya?ml$/.test(file))
    throw refusal(
      'usage',
      `-o names a YAML file, such as ${name}.pipeline.yaml, and ${quote(file)} is none.`,
    );
  const spec = readSpec(context, folder, file);
  const imported = importSpec(spec, { all, agent });
  if ('cause' in imported)
    throw nothingToImport(
      imported,
      context.path(resolve(dirname(file), spec.root, spec.tasks.name)),
      importArgs(folder, { ...options, all: true }),
    );
  check(imported.text, file);
  write(context, file, imported.text, (output) => importArgs(folder, { ...options, output }));

  const workspace = context.path(resolve(dirname(file), spec.root));
  context.human.print(
    paragraphs(
      importLines(imported, spec, { file: context.path(file), workspace }),
      nextLines(context, nextCommands(file, agent, imported.counts.optional > 0)),
    ),
  );
  if (context.json) context.out.json({ file, ...imported.counts, omissions: imported.omissions });
}

function importArgs(folder: string, { all, output, agent }: Options): string[] {
  const flags = [all && ['--all'], output && ['-o', output], agent && ['--agent', agent]];
  return ['import', folder, ...flags.flatMap((flag) => flag || [])];
}

function nothingToImport({ cause, unclosed }: ImportFailure, file: string, withAll: string[]): Error {
  const hidden = unclosed === null ? '' : ` The code block or comment on line ${unclosed} is never closed.`;
  const messages = {
    'no-tasks': `${file} has no tasks. ${file.endsWith('.json') ? 'List them under "userStories".' : 'Write each as "- [ ] Title".'}`,
    'all-ticked': `Every task in ${file} is ticked as done. Untick those that are still to do, or keep them all.`,
    'too-many-tasks': `${file} has more tasks than the limit of 10,000 stages. Split the spec.`,
  };
  const next = cause === 'all-ticked' ? [{ args: withAll, purpose: 'import them all' }] : [];
  return refusal(cause, messages[cause] + hidden, next);
}

function check(text: string, file: string): void {
  const { diagnostics } = compile(file, (path) => (path === file ? text : readSource(path)), listFolder);
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error)
    throw refusal(
      'invalid-pipeline',
      `This spec gives no valid pipeline, so none was written. ${error.message}`,
    );
}

function write(context: Context, file: string, text: string, elsewhere: (output: string) => string[]): void {
  const taken = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  let other: string;
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (!taken(file)) {
      writeFileSync(file, text, { flag: 'wx' });
      return;
    }
    other = file;
    for (let copy = 2; taken(other); copy++)
      other = file.replace(/(?:\.pipeline)?\.ya?ml$/, `-${copy}.pipeline.yaml`);
  } catch (error) {
    throw refusal('unwritable-file', `Cannot write ${context.path(file)}: ${messageOf(error)}`);
  }
  throw refusal('file-exists', `${context.path(file)} already exists, and was left as it is.`, [
    { args: elsewhere(other), purpose: 'write another' },
  ]);
}

function nextCommands(file: string, agent: string, optional: boolean): NextCommand[] {
  const path = file.startsWith('-') ? `./${file}` : file;
  const withOptional = {
    args: ['run', path, '-i', `${OPTIONAL_INPUT}=true`],
    purpose: 'run the optional tasks too',
  };
  return [
    { args: ['plan', path], purpose: 'see what it would do' },
    { args: ['doctor', path], purpose: `check that ${agent} is ready` },
    { args: ['run', path], purpose: 'run it' },
    ...(optional ? [withOptional] : []),
  ];
}

// What `pawl import` prints: what it wrote, and what it left out.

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
function importLines(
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
