// LSP diagnostics: the compiler's findings, and the criteria that failed or got a caution in the latest run.
import { resolve } from 'node:path';
import { type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import type { Diagnostic as Found } from '../../compiler/diagnostic';
import { groupBy } from '../../compiler/group-by';
import { foldedCautions } from '../../runtime/reading/cautions';
import type { LoadedRun } from '../../runtime/reading/detail';
import { outlineOf } from '../outline';
import { fileOf, type Pipeline, toRange } from '../pipeline';
import { cautionsAt, resultsOf, stagesAt } from '../runs/results';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Hint,
};

/** The diagnostics of these pipelines in one file, without duplicates. */
export function foundIn(file: string, pipelines: Pipeline[]): Found[] {
  const found = pipelines.flatMap(({ diagnostics }) =>
    diagnostics.filter((each) => each.file === file || resolve(each.file) === file),
  );
  return withoutDuplicates(found);
}

/** The errors of these pipelines by file, without duplicates. */
export function errorsByFile(pipelines: Pipeline[]): Map<string, Found[]> {
  const errors = pipelines.flatMap(({ diagnostics }) =>
    diagnostics.filter(({ severity }) => severity === 'error'),
  );
  const byFile = groupBy(errors, ({ file }) => resolve(file));
  return new Map([...byFile].map(([file, found]) => [file, withoutDuplicates(found)]));
}

function withoutDuplicates(found: Found[]): Found[] {
  return [...new Map(found.map((each) => [`${each.code} ${each.line} ${each.column}`, each])).values()];
}

export function toDiagnostic(found: Found): Diagnostic {
  const { severity, code, message } = found;
  return { range: toRange(found), severity: SEVERITIES[severity], source: 'pawl', code, message };
}

/** The most failures shown for one criterion's instances and refs. */
const MOST = 20;

/** The latest run's failed criteria. They are warnings, since the pipeline is valid and can be run. */
export function failures(pipeline: Pipeline, run: LoadedRun | undefined, file: string): Diagnostic[] {
  if (!run) return [];
  return [...outlineOf(pipeline).stages.values()].flatMap((stage) =>
    resultsOf(run.under(pipeline.plan), stage).flatMap((results, index) => {
      const location = stage.criteria[index]?.location;
      const failed = results.filter(({ verdict }) => verdict === 'failed' || verdict === 'error');
      if (!location || failed.length === 0 || fileOf(location.uri) !== file) return [];
      return failed.slice(0, MOST).map(({ verdict, message, by, ref, advisory, stage: path }) => {
        const subject = `${ref ? `Criterion ${ref.id}` : 'This criterion'}${path === stage.path ? '' : ` of ${path}`}`;
        const outcome =
          by !== null
            ? `was rejected by ${by}`
            : verdict === 'error'
              ? 'could not be checked'
              : advisory
                ? 'is advisory, and was not met'
                : 'failed';
        return {
          range: location.range,
          severity: advisory ? DiagnosticSeverity.Information : DiagnosticSeverity.Warning,
          source: 'pawl',
          code: 'failed-criterion',
          message: `${subject} ${outcome} in run ${run.summary.id}${message ? `: ${message}` : '.'}`,
        };
      });
    }),
  );
}

/** The latest run's cautions, each on its criterion's line, or else on its stage's. */
export function cautions(pipeline: Pipeline, latest: LoadedRun | undefined, file: string): Diagnostic[] {
  const run = latest?.under(pipeline.plan);
  if (!run?.summary.cautions.length) return [];
  return [...outlineOf(pipeline).stages.values()].flatMap((stage) => {
    if (fileOf(stage.location.uri) !== file) return [];
    const own = stagesAt(run, stage.path).flatMap(({ id }) => cautionsAt(run, id));
    const places = resultsOf(run, stage).map((results, index) => ({
      location: stage.criteria[index]?.location ?? stage.location,
      found: results.flatMap((result) => result.cautions ?? []).filter(({ criterion }) => criterion !== null),
    }));
    places.push({ location: stage.location, found: own.filter(({ criterion }) => criterion === null) });
    return places.flatMap(({ location, found }) =>
      foldedCautions(found)
        .slice(0, MOST)
        .map(({ kind, stage: path, message }) => ({
          range: location.range,
          severity: DiagnosticSeverity.Information,
          source: 'pawl',
          code: 'caution',
          message: `Caution (${kind})${path === stage.path ? '' : ` at ${path}`} in run ${run.summary.id}: ${message}`,
        })),
    );
  });
}
