import { normalize } from 'node:path';
import type { Context } from '../context';
import { EXIT } from '../exit';
import { compileFile, isFolder, pipelinesIn } from '../pipelines';
import { count } from '../terminal/text';
import { diagnosticLines, tally } from '../views/diagnostics';
import { mark } from '../views/marks';

function filesOf(context: Context, paths: string[]): string[] {
  if (paths.length === 0) return pipelinesIn(context, '.', { deep: false });
  const files = paths.flatMap((path) =>
    isFolder(path) ? pipelinesIn(context, path, { deep: true }) : normalize(path),
  );
  return [...new Set(files)];
}

export default function validate(context: Context, paths: string[]): number {
  const files = filesOf(context, paths);
  const results = files.map(compileFile);
  const diagnostics = results.flatMap((result) => result.diagnostics);
  const valid = diagnostics.every(({ severity }) => severity !== 'error');
  if (context.json) {
    context.out.json({ diagnostics });
  } else {
    const subject = files.length === 1 ? context.path(files[0] ?? '') : count(files.length, 'pipeline');
    const found = tally(diagnostics);
    const verdict = valid
      ? `${subject} ${files.length === 1 ? 'is' : 'are'} valid${found && `, with ${found}`}.`
      : `${found} in ${subject}.`;
    context.out.print([
      ...results.flatMap((result) => diagnosticLines(context, result.diagnostics, result.sources)),
      [mark(valid ? 'passed' : 'failed'), ' ', verdict],
    ]);
  }
  return valid ? EXIT.ok : EXIT.failed;
}
