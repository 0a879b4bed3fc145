// Finds and compiles the pipelines that a command is about.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Compilation, compile } from '../compiler/compile';
import type { Plan } from '../compiler/plan';
import { messageOf } from '../runtime/errors';
import type { Context } from './context';
import { refusal, reportFailure } from './failure';
import { diagnosticLines, tally } from './views/diagnostics';

const PIPELINE = /(^|\.)pipeline\.ya?ml$/;
const MAIN_PIPELINE = /^pipeline\.ya?ml$/;

export interface Pipeline {
  file: string;
  plan: Plan;
  sources: string[];
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function search(folder: string, deep: boolean): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return PIPELINE.test(entry.name) ? [path] : [];
    return deep && entry.name !== 'node_modules' && !entry.name.startsWith('.') ? search(path, deep) : [];
  });
}

/** At least one. A deep search leaves out hidden folders and `node_modules`. */
export function pipelinesIn(context: Context, folder: string, { deep }: { deep: boolean }): string[] {
  let files: string[];
  try {
    files = search(folder, deep).sort();
  } catch (error) {
    throw refusal('unreadable-file', `Cannot search for pipelines: ${messageOf(error)}`);
  }
  if (files.length > 0) return files;
  const place = context.path(folder);
  throw refusal(
    'no-pipeline',
    `There is no pipeline.yaml or *.pipeline.yaml in ${place === '.' ? 'this folder' : place}. Name a file, or write one.`,
    [
      {
        args: folder === '.' ? ['init'] : ['init', join(folder, 'pipeline.yaml')],
        purpose: 'write a first pipeline',
      },
    ],
  );
}

function onlyPipeline(context: Context, folder: string, command: string): string {
  const files = pipelinesIn(context, folder, { deep: false });
  const main = files.filter((file) => MAIN_PIPELINE.test(basename(file)));
  const [file, ...others] = main.length > 0 ? main : files;
  if (file !== undefined && others.length === 0) return file;
  throw refusal(
    'several-pipelines',
    `There are ${files.length} pipelines here. Name one of them: ${files.join(', ')}.`,
    files.slice(0, 1).map((first) => ({ args: [command, first], purpose: `${command} the first` })),
  );
}

/** A file that cannot be read is a mistake in the command, not in a pipeline. */
export function compileFile(file: string): Compilation {
  const compilation = compile(file, readFileSync);
  const unreadable = compilation.diagnostics.find(
    (found) => found.code === 'unreadable-file' && found.file === file,
  );
  if (unreadable) throw refusal(unreadable.code, `${file}: ${unreadable.message}`);
  return compilation;
}

/** Prints the errors and warnings. For an invalid pipeline, reports that and returns the exit code. */
export function loadPipeline(context: Context, path: string | undefined, command: string): Pipeline | number {
  const file = path === undefined || isFolder(path) ? onlyPipeline(context, path ?? '.', command) : path;
  const { plan, diagnostics, sources } = compileFile(file);
  const shown = diagnostics.filter(({ severity }) => severity !== 'hint');
  context.err.print(diagnosticLines(context, shown, sources));
  if (plan !== null) return { file, plan, sources: [...sources.keys()] };
  const error = refusal(
    'invalid-pipeline',
    `${context.path(file)} is not a valid pipeline: it has ${tally(shown)}.`,
  );
  return reportFailure(context, error, { details: { diagnostics } });
}
