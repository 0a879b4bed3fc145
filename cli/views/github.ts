// Diagnostics as the workflow commands that GitHub Actions shows as annotations.
import { resolve } from 'node:path';
import type { Diagnostic, Severity } from '../../compiler/diagnostic';
import { escapeControls, linesOf, withoutCiCommands } from '../terminal/safe-text';
import { pathFrom } from './repository-path';

const COMMANDS: Record<Severity, string> = { error: 'error', warning: 'warning', hint: 'notice' };

/** The characters that GitHub's runner percent-decodes in a message, and in a property. */
const IN_MESSAGE = /[%\r\n]/g;
const IN_PROPERTY = /[%\r\n:,]/g;

function encode(text: string, special: RegExp): string {
  return escapeControls(text.replace(special, encodeURIComponent));
}

function annotation(diagnostic: Diagnostic, top: string): string {
  const { file, line, column, endLine, endColumn, severity, code, message, fix } = diagnostic;
  const properties = Object.entries({
    file: pathFrom(top, file) ?? resolve(file),
    line,
    endLine,
    // GitHub does not allow columns on an annotation of several lines.
    ...(line === endLine && { col: column, endColumn }),
    title: `pawl ${code}`,
  }).map(([name, value]) => `${name}=${encode(String(value), IN_PROPERTY)}`);
  const text = [...linesOf(message), ...(fix ? [`Fix: ${fix.title}`] : [])].join('\n');
  return `::${withoutCiCommands(`${COMMANDS[severity]} ${properties.join(',')}::${encode(text, IN_MESSAGE)}`)}\n`;
}

export function annotations(diagnostics: Diagnostic[], top: string): string {
  return diagnostics.map((diagnostic) => annotation(diagnostic, top)).join('');
}
