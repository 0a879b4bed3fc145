import { type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import { type Pipeline, toRange } from '../pipeline';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Hint,
};

export function diagnostics(pipeline: Pipeline): Diagnostic[] {
  // An error in a file that it uses also marks the `uses` line, and has its own place when that file is open.
  return pipeline.diagnostics
    .filter(({ file }) => file === pipeline.file)
    .map((found) => ({
      range: toRange(found),
      severity: SEVERITIES[found.severity],
      source: 'pawl',
      code: found.code,
      message: found.message,
    }));
}
