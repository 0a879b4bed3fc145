import type { Diagnostic } from '../../compiler/diagnostic';
import { count, listed } from '../../compiler/reporting/wording';
import { PawlError } from '../../runtime/errors';
import type { Context } from '../context';
import { EXIT } from '../exit';
import { reportFailure } from '../failure';
import { type Selection, selectPipelines, validateFiles } from '../pipelines/validate';
import { dim, type Line, toned, WRAP } from '../terminal/line';
import { countBySeverity, diagnosticLines } from '../views/diagnostics';
import { annotations } from '../views/github';
import { mark } from '../views/marks';
import { repositoryRoot } from '../views/repository-path';
import { sarif } from '../views/sarif';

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
