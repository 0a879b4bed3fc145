// A document as every feature receives it: compiled, or with the reason why it could not be.
import type { Range } from 'vscode-languageserver';
import { type Compilation, compile, type ReadFile } from '../compiler/compile';
import type { Range as SourceRange } from '../compiler/diagnostic';

export interface Pipeline extends Pick<Compilation, 'plan' | 'diagnostics' | 'outline'> {
  uri: string;
  file: string;
}

const TOP = { line: 1, column: 1, endLine: 2, endColumn: 1 };

export function analyse(uri: string, file: string, read: ReadFile, compiler = compile): Pipeline {
  try {
    const { plan, diagnostics, outline } = compiler(file, read);
    return { uri, file, plan, diagnostics, outline };
  } catch (error) {
    // No diagnostics would read as a clean file, so the failure becomes one.
    const message = `Pawl failed while checking this file, so it may hold errors. This is a fault in Pawl: ${error}`;
    return {
      uri,
      file,
      plan: null,
      diagnostics: [{ file, ...TOP, severity: 'error', code: 'internal-error', message }],
      outline: { range: TOP, stages: [] },
    };
  }
}

/** The compiler counts from 1 and LSP from 0. Both count UTF-16 units. */
export function toRange({ line, column, endLine, endColumn }: SourceRange): Range {
  return {
    start: { line: line - 1, character: column - 1 },
    end: { line: endLine - 1, character: endColumn - 1 },
  };
}
