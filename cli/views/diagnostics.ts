import type { Diagnostic } from '../../compiler/diagnostic';
import { count } from '../../compiler/reporting/wording';
import type { Context } from '../context';
import { widthOf } from '../terminal/layout';
import { bold, dim, type Line, type Tone, toned, WRAP } from '../terminal/line';
import { linesOf } from '../terminal/safe-text';

const TONES: Record<Diagnostic['severity'], Tone> = { error: 'red', warning: 'yellow', hint: 'cyan' };

/** How much of a long line is shown, and how much of that comes before the mistake. */
const EXCERPT = 100;
const LEAD = 30;
const PREVIEW_LINES = 6;
const LINE_ENDING = /\r\n|\r|\n/;

type Fix = NonNullable<Diagnostic['fix']>;

function excerpt(diagnostic: Diagnostic, source: string, columns: number): Line[] {
  const { line, column, endLine, endColumn, severity } = diagnostic;
  const gutter = ` ${line} │ `;
  const room = Math.max(LEAD, Math.min(EXCERPT, columns - gutter.length - 2));
  const start = column - 1;
  const end = endLine === line ? endColumn - 1 : source.length;
  const from = end > room ? Math.max(0, start - Math.min(LEAD, room >> 2)) : 0;
  const to = from + room;
  const part = (a: number, b: number): string => source.slice(a, Math.min(b, to)).replaceAll('\t', '→');
  const before = (from > 0 ? '…' : '') + part(from, start);
  const underline = '^'.repeat(Math.max(1, widthOf([part(start, end)])));
  return [
    [dim(gutter), before, part(start, to), source.length > to ? '…' : ''],
    [dim('│ '.padStart(gutter.length)), ' '.repeat(widthOf([before])), toned(TONES[severity], underline)],
  ];
}

/** The lines that the fix changes, as they would then read, unless they are too many or too long to help. */
function preview({ edits }: Fix, source: string[]): string[] {
  const ordered = edits.toSorted((a, b) => a.line - b.line || a.column - b.column);
  const [first, last] = [ordered[0], ordered.at(-1)];
  if (!first || !last || last.endLine - first.line >= PREVIEW_LINES) return [];
  const before = source.slice(first.line - 1, last.endLine);
  const offset = (line: number, column: number): number =>
    before.slice(0, line - first.line).reduce((sum, text) => sum + text.length + 1, column - 1);
  if (before.some((text) => text.length > 2 * EXCERPT)) return [];
  const after = ordered.reduceRight(
    (text, edit) =>
      text.slice(0, offset(edit.line, edit.column)) +
      edit.text +
      text.slice(offset(edit.endLine, edit.endColumn)),
    before.join('\n'),
  );
  const changed = after.split(LINE_ENDING).filter((text) => text.trim() && !before.includes(text));
  return changed.length <= PREVIEW_LINES ? changed : [];
}

function fixLines(fix: Fix, line: number, source: string[]): Line[] {
  const margin = ' '.repeat(String(line).length + 2);
  return [
    [margin, toned('green', 'fix'), ': ', WRAP, fix.title],
    ...preview(fix, source).map((text) => [margin, toned('green', '+ '), text.replaceAll('\t', '→')]),
  ];
}

/** Each diagnostic with its place, its line of source, an underline and its fix, and then a blank line. */
export function diagnosticLines(
  context: Context,
  diagnostics: Diagnostic[],
  sources: Map<string, string>,
): Line[] {
  const texts = new Map([...sources].map(([file, text]) => [file, text.split(LINE_ENDING)]));
  const columns = context.human.terminal ? context.human.columns : Number.POSITIVE_INFINITY;
  return diagnostics.flatMap((diagnostic) => {
    const { file, line, column, severity, code, message, fix } = diagnostic;
    const source = texts.get(file)?.[line - 1];
    const [first = '', ...rest] = linesOf(message);
    const place = bold(`${context.path(file)}:${line}:${column}`);
    return [
      [WRAP, place, ': ', toned(TONES[severity], severity), `: ${first} `, dim(`[${code}]`)],
      ...rest.map((text) => ['  ', text]),
      ...(source?.trim() ? excerpt(diagnostic, source, columns) : []),
      ...(fix ? fixLines(fix, line, texts.get(file) ?? []) : []),
      [],
    ];
  });
}

/** Such as "2 errors, 1 warning". Empty if there are none. */
export function countBySeverity(diagnostics: Diagnostic[]): string {
  return Object.keys(TONES)
    .flatMap((severity) => {
      const amount = diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
      return amount === 0 ? [] : [count(amount, severity)];
    })
    .join(', ');
}
