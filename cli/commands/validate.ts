// `pawl validate`: checks many pipelines at once.
import { normalize, resolve } from 'node:path';
import type { Diagnostic } from '../../compiler/diagnostic';
import { load } from '../../compiler/files/load';
import { otherToolOf } from '../../compiler/files/other-tools';
import { groupBy } from '../../compiler/group-by';
import { ignoreFinder } from '../../compiler/reporting/ignores';
import { count, listed } from '../../compiler/reporting/wording';
import { PawlError } from '../../runtime/errors';
import { findOnPath } from '../../runtime/system/shells';
import type { Context } from '../context';
import { EXIT } from '../exit';
import { reportFailure } from '../failure';
import { compileFile, findPipelines, isFolder, noPipeline, readSource } from '../pipelines/load';
import { shellcheck } from '../pipelines/shellcheck';
import { dim, type Line, toned, WRAP } from '../terminal/line';
import { annotations, repositoryRoot, sarif } from '../views/code-hosts';
import { countBySeverity, diagnosticLines } from '../views/diagnostics';
import { mark } from '../views/marks';

interface Options {
  strict?: boolean;
  format: 'pretty' | 'json' | 'sarif' | 'github';
}

function summary(
  context: Context,
  { files, ofOtherTools }: Selection,
  diagnostics: Diagnostic[],
  passed: boolean,
): Line[] {
  const subject = files.length === 1 ? context.path(files[0] ?? '') : count(files.length, 'pipeline');
  const found = countBySeverity(diagnostics);
  const onlyWarnings = diagnostics.every(({ severity }) => severity !== 'error');
  const verdict = passed
    ? `${subject} ${files.length === 1 ? 'is' : 'are'} valid${found && `, with ${found}`}.`
    : `${found || 'Scripts went unchecked'} in ${subject}.${onlyWarnings ? ' With --strict, a warning fails.' : ''}`;
  const tools = listed([...new Set(ofOtherTools.values())].sort(), 'and');
  return [
    ...(ofOtherTools.size > 0
      ? [[dim(`Left alone: ${count(ofOtherTools.size, 'file')} for ${tools}.`)]]
      : []),
    [mark(passed ? 'passed' : 'failed'), ' ', verdict],
  ];
}

export function validate(context: Context, paths: string[], { strict, format }: Options): number {
  let selection: Selection;
  try {
    selection = selectPipelines(context, paths.length > 0 ? paths : ['.']);
  } catch (error) {
    if (!(error instanceof PawlError && error.code === 'no-pipeline')) throw error;
    reportFailure(context, error);
    return EXIT.failed;
  }
  const { diagnostics, sources, failure } = validateFiles(selection.files);
  const passed =
    !(strict && failure) &&
    !diagnostics.some(({ severity }) => severity === 'error' || (strict && severity === 'warning'));
  const ending = summary(context, selection, diagnostics, passed);
  const { out, err } = context;
  if (failure) err.print([[toned('yellow', 'warning'), ': ', WRAP, failure]]);
  if (context.json) out.json({ diagnostics });
  else if (format === 'sarif') {
    out.json(sarif(diagnostics, repositoryRoot(process.cwd())));
    err.print(ending);
  } else {
    if (format === 'github') out.write(annotations(diagnostics, repositoryRoot(process.cwd())));
    else out.print(diagnosticLines(context, diagnostics, sources));
    out.print(ending);
  }
  return passed ? EXIT.ok : EXIT.failed;
}

interface Selection {
  files: string[];
  /** The files that a search skipped, each with the tool that it belongs to. */
  ofOtherTools: Map<string, string>;
}

interface Findings {
  diagnostics: Diagnostic[];
  sources: Map<string, string>;
  /** Why the scripts went unchecked, although ShellCheck is installed. */
  failure: string | undefined;
}

/** A file that is named is always checked. Each folder must hold a pipeline. */
function selectPipelines(context: Context, paths: string[]): Selection {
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

function validateFiles(files: string[]): Findings {
  const lints = findOnPath('shellcheck') !== undefined;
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
