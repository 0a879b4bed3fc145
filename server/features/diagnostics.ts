import { resolve } from 'node:path';
import { type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import type { Diagnostic as Found } from '../../compiler/diagnostic';
import { type Pipeline, toRange } from '../pipeline';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Hint,
};

/** What these pipelines found in one file, each thing once. */
export function foundIn(file: string, pipelines: Pipeline[]): Found[] {
  const found = pipelines.flatMap(({ diagnostics }) =>
    diagnostics.filter((each) => each.file === file || resolve(each.file) === file),
  );
  return [...new Map(found.map((each) => [`${each.code} ${each.line} ${each.column}`, each])).values()];
}

export function toDiagnostic(found: Found): Diagnostic {
  const { severity, code, message } = found;
  return { range: toRange(found), severity: SEVERITIES[severity], source: 'pawl', code, message };
}
