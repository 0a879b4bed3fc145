// Checks many pipelines at once.
import { normalize, resolve } from 'node:path';
import type { Diagnostic } from '../../compiler/diagnostic';
import { load } from '../../compiler/files/load';
import { otherToolOf } from '../../compiler/files/other-tools';
import { groupBy } from '../../compiler/group-by';
import { ignoreFinder } from '../../compiler/reporting/ignores';
import type { Context } from '../context';
import { compileFile, isFolder, noPipeline, readSource } from './load';
import { findPipelines } from './search';
import { findShellcheck, shellcheck } from './shellcheck';

export interface Selection {
  files: string[];
  /** The files that a search skipped, each with the tool that it belongs to. */
  ofOtherTools: Map<string, string>;
}

export interface Findings {
  diagnostics: Diagnostic[];
  sources: Map<string, string>;
  /** Why the scripts went unchecked, although ShellCheck is installed. */
  failure: string | undefined;
}

/** A file that is named is always checked. Each folder must hold a pipeline. */
export function selectPipelines(context: Context, paths: string[]): Selection {
  const files = new Map<string, string>();
  const ofOtherTools = new Map<string, string>();
  const ours = (folder: string): string[] => {
    const found = findPipelines(folder, { deep: true });
    const kept = found.filter((file) => {
      const tool = otherToolOf(load(file, readSource).report.source.text);
      if (tool) ofOtherTools.set(resolve(file), tool);
      return !tool;
    });
    if (kept.length === 0) throw noPipeline(context, folder, { ofOtherTools: found.length });
    return kept;
  };
  for (const file of paths.flatMap((path) => (isFolder(path) ? ours(path) : normalize(path))))
    if (!files.has(resolve(file))) files.set(resolve(file), file);
  for (const path of files.keys()) ofOtherTools.delete(path);
  return { files: [...files.values()], ofOtherTools };
}

export function validateFiles(files: string[]): Findings {
  const lints = findShellcheck() !== undefined;
  // To save memory, scripts are kept only for ShellCheck: each refers to its whole compiled pipeline.
  const compilations = files.map((file) => {
    const { diagnostics, sources, ignores, scripts } = compileFile(file);
    return { diagnostics, sources, ignores, scripts: lints ? scripts : [] };
  });
  const linted = shellcheck(compilations.flatMap(({ scripts }) => scripts));
  const findIgnore = ignoreFinder(compilations.flatMap(({ ignores }) => ignores));
  return {
    diagnostics: arranged([
      ...compilations.flatMap(({ diagnostics }) => diagnostics),
      ...linted.diagnostics.filter((found) => !findIgnore(found)),
    ]),
    failure: linted.failure,
    sources: new Map(compilations.flatMap(({ sources }) => [...sources])),
  };
}

/** Sorts by file and position, and drops the duplicates from files that several pipelines share. */
function arranged(diagnostics: Diagnostic[]): Diagnostic[] {
  const stamp = ({ line, column, endLine, endColumn, code, message }: Diagnostic): string =>
    [line, column, endLine, endColumn, code, message].join();
  return [...groupBy(diagnostics, ({ file }) => resolve(file)).values()].flatMap((all) =>
    [...new Map(all.map((found) => [stamp(found), found])).values()].sort(
      (a, b) => a.line - b.line || a.column - b.column,
    ),
  );
}
