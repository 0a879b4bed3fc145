import { type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import { type Pipeline, toRange } from '../pipeline';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Hint,
};

export function diagnostics(pipeline: Pipeline): Diagnostic[] {
  return pipeline.diagnostics.map((found) => ({
    range: toRange(found),
    severity: SEVERITIES[found.severity],
    source: 'pawl',
    code: found.code,
    message: found.message,
  }));
}
