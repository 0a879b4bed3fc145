// Finds and compiles the pipelines that a command is about.

import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Compilation, compile } from '../../compiler/compile';
import type { Diagnostic } from '../../compiler/diagnostic';
import { MAX_FILE_BYTES } from '../../compiler/files/limits';
import { isMarkdown } from '../../compiler/files/load';
import type { Plan } from '../../compiler/plan';
import { count } from '../../compiler/reporting/wording';
import { messageOf, type PawlError } from '../../runtime/errors';
import { GitError, runGitSync } from '../../runtime/git/plumbing/run-git';
import { listFolder } from '../../runtime/system/list-folder';
import { readBytes } from '../../runtime/system/read-bytes';
import type { Context } from '../context';
import { refusal, reportFailure } from '../failure';
import { dim } from '../terminal/line';
import { countBySeverity, diagnosticLines } from '../views/diagnostics';

const MAIN_PIPELINE = /^pipeline\.ya?ml$/i;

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

/** One byte past the limit is enough to refuse a file. */
export function readSource(path: string): Buffer {
  return readBytes(path, MAX_FILE_BYTES + 1);
}

/** `ofOtherTools` counts the files that have a pipeline's name, but belong to other tools. */
export function noPipeline(context: Context, folder: string, { ofOtherTools = 0 } = {}): PawlError {
  const path = context.path(folder);
  const place = path === '.' ? 'this folder' : path;
  if (ofOtherTools > 0) {
    const message = `There is no pipeline for Pawl in ${place}, only ${count(ofOtherTools, 'file')} for other tools. Name a file to check it anyway.`;
    return refusal('no-pipeline', message);
  }
  return refusal(
    'no-pipeline',
    `There is no pipeline.yaml or *.pipeline.yaml in ${place}. Name a file, or write one.`,
    [
      {
        args: folder === '.' ? ['init'] : ['init', join(folder, 'pipeline.yaml')],
        purpose: 'write a first pipeline',
      },
    ],
  );
}

/** Those of a folder's pipelines that a command with no file may mean. */
export function defaultPipelines(files: string[]): string[] {
  const main = files.filter((file) => MAIN_PIPELINE.test(basename(file)));
  return main.length > 0 ? main : files;
}

function onlyPipeline(context: Context, folder: string, command: string): string {
  const files = findPipelines(folder, { deep: false });
  if (files.length === 0) throw noPipeline(context, folder);
  const [file, ...others] = defaultPipelines(files);
  if (file !== undefined && others.length === 0) return file;
  throw refusal(
    'several-pipelines',
    `There are ${files.length} pipelines here. Name one of them: ${files.join(', ')}.`,
    files.slice(0, 1).map((first) => ({ args: [command, first], purpose: `${command} the first` })),
  );
}

/** Throws a refusal for an unreadable file: that is a mistake in the command, not a diagnostic. */
export function compileFile(file: string): Compilation {
  const compilation = compile(file, readSource, listFolder);
  const unreadable = compilation.diagnostics.find(
    (found) => found.code === 'unreadable-file' && found.file === file,
  );
  if (unreadable) throw refusal(unreadable.code, `${file}: ${unreadable.message}`);
  return compilation;
}

/** Warnings in requirements files are only counted, since dozens of them would bury the run's output. */
function isInRequirements({ file, severity }: Diagnostic): boolean {
  return severity === 'warning' && (isMarkdown(file) || /prd\.json$/i.test(file));
}

/** The file that was named, or the only pipeline in a folder. */
export function pipelineFile(context: Context, path: string | undefined, command: string): string {
  return path === undefined || isFolder(path) ? onlyPipeline(context, path ?? '.', command) : path;
}

/** Prints the errors and warnings. For an invalid pipeline, reports that and returns the exit code. */
export function loadPipeline(context: Context, path: string | undefined, command: string): Pipeline | number {
  const file = pipelineFile(context, path, command);
  const { plan, diagnostics, sources } = compileFile(file);
  const shown = diagnostics
    .filter(({ severity }) => severity !== 'hint')
    .filter((found) => !isInRequirements(found));
  context.err.print(diagnosticLines(context, shown, sources));
  const aside = countBySeverity(diagnostics.filter(isInRequirements));
  if (aside) context.err.print([[dim(`The requirements have ${aside}, which "pawl validate" shows.`)]]);
  if (plan !== null) return { file, plan, sources: [...sources.keys()] };
  const error = refusal(
    'invalid-pipeline',
    `${context.path(file)} is not a valid pipeline: it has ${countBySeverity(shown)}.`,
  );
  return reportFailure(context, error, { details: { diagnostics } });
}

export function isPipelineName(name: string): boolean {
  return /(^|\.)pipeline\.ya?ml$/i.test(name);
}

/** A deep search leaves out hidden folders, `node_modules`, links to folders, and what git ignores. */
export function findPipelines(folder: string, { deep }: { deep: boolean }): string[] {
  const ignored = deep ? ignoredIn(folder) : new Set<string>();
  const walk = (parent: string): string[] =>
    readdirSync(parent, { withFileTypes: true }).flatMap((entry) => {
      const path = join(parent, entry.name);
      if (ignored.has(path)) return [];
      if (!entry.isDirectory()) return isPipelineName(entry.name) ? [path] : [];
      return deep && entry.name !== 'node_modules' && !entry.name.startsWith('.') ? walk(path) : [];
    });
  try {
    return walk(folder).sort();
  } catch (error) {
    throw refusal('unreadable-file', `Cannot search for pipelines: ${messageOf(error)}`);
  }
}

/** The paths in a folder that git ignores. None if git fails, or if the folder itself is ignored. */
function ignoredIn(folder: string): Set<string> {
  try {
    const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
    const paths = runGitSync({ cwd: folder }, args).split('\0');
    return new Set(paths.map((path) => join(folder, path.replace(/\/$/, ''))));
  } catch (error) {
    if (error instanceof GitError) return new Set();
    throw error;
  }
}
