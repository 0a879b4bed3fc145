import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { compile } from '../../compiler/compile';
import { type ImportFailure, importSpec } from '../../compiler/import/import';
import { OPTIONAL_INPUT } from '../../compiler/import/pipeline-text';
import { isPreset, PRESETS } from '../../compiler/presets';
import { quote, quoteAll } from '../../compiler/reporting/wording';
import { messageOf, type NextCommand } from '../../runtime/errors';
import { listFolder } from '../../runtime/system/list-folder';
import type { Context } from '../context';
import { refusal } from '../failure';
import { readSource } from '../pipelines/load';
import { readSpec, specName } from '../pipelines/spec-folder';
import { paragraphs } from '../terminal/line';
import { importLines } from '../views/import';
import { nextLines } from '../views/next-commands';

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
  if (!error) return;
  // A limit's own message is about the pipeline's file, which the user never sees.
  const why = error.code === 'limit' ? 'The pipeline would be too large. Split the spec.' : error.message;
  throw refusal('invalid-pipeline', `This spec gives no valid pipeline, so none was written. ${why}`);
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
