// The line breaks that YAML folds into spaces, in every style of text but `|`.
import { applyEdits, type Source, type Span } from '../files/source';
import { columnOf, type Edit, lineEndingOf } from './edit';
import { locate } from './locate';
import type { Scalar } from './tree';

/** White space in a scalar's text, where the file has a line break. */
export interface LineBreak extends Span {
  /** Whether the text has only a space there. */
  folded: boolean;
  /** The line endings that the file has there. */
  endings: number;
  /** Where the next line's text starts in the file, from 0. */
  column: number;
}

/** None for `|` text, which is never folded. */
export function lineBreaksOf(source: Source, node: Scalar): LineBreak[] {
  if (source.text[node.start] === '|' || node.end <= source.lineAt(node.start).end) return [];
  const breaks: LineBreak[] = [];
  for (const { 0: blank, index: start } of node.text.matchAll(/(?<=[^ \t\n])[ \t\n]+(?=[^ \t\n])/g)) {
    const end = start + blank.length;
    const from = locate(source, node, { start: start - 1, end: start }).end;
    const to = locate(source, node, { start: end, end: end + 1 }).start;
    const written = source.slice({ start: from, end: to });
    const endings = written.match(/\r\n?|\n/g)?.length ?? 0;
    // In double quotes, a backslash at a line's end is YAML's own way to continue it.
    if (endings === 0 || /\\[\r\n]/.test(written)) continue;
    breaks.push({ start, end, folded: !blank.includes('\n'), endings, column: columnOf(source, to) });
  }
  return breaks;
}

/** Whether a value stands inside `[ ]` or `{ }`, where `|` text cannot. */
export function isInBrackets({ text }: Source, { end }: Span): boolean {
  const next = /(?:\s|#.*(?!.))*[,\]}]/y;
  next.lastIndex = end;
  return next.test(text);
}

/** Writes a scalar as `|` text, in which each of `kept` is a line break again, after its `lead`. */
export function asLiteral(source: Source, node: Scalar, kept: (LineBreak & { lead: string })[]): Edit[] {
  const indent = kept.reduce((least, { column }) => Math.min(least, column), Infinity);
  const breaks = kept.map(({ start, end, lead, endings, column }) => {
    const continued = lead !== '' || node.text[start - 1] === '\\';
    return { start, end, text: lead + '\n'.repeat(continued ? 1 : endings) + ' '.repeat(column - indent) };
  });
  const text = applyEdits(node.text, breaks).trim();
  if (node.style !== 'block' && (isInBrackets(source, node) || /[^\P{Cc}\t\n]/u.test(text)))
    return [{ start: node.start, end: node.end, text: JSON.stringify(text) }];

  const ending = lineEndingOf(source);
  const body = (lines: string[]): string =>
    lines.map((line) => ending + (line && ' '.repeat(indent) + line)).join('');
  const lines = text.split('\n');
  if (node.style === 'block') {
    const header = { start: node.start, end: node.start + 1, text: '|' };
    return [header, { start: source.lineAt(node.start).end, end: node.end, text: body(lines) }];
  }
  const { start, beside, above } = commentsBefore(source, node);
  const { end } = source.lineAt(node.end);
  const after = source.slice({ start: node.end, end }).trimEnd();
  return [{ start, end, text: ` |${beside}${after}${body([...above, ...lines])}` }];
}

/** Where a value's key or dash ends, the comment `beside` that, and the lines of comment `above` the value. */
function commentsBefore(source: Source, node: Scalar): { start: number; beside: string; above: string[] } {
  const above: string[] = [];
  let line = { start: source.lineAt(node.start).start, end: node.start };
  while (line.start > 0 && /^\s*(?:#|$)/.test(source.slice(line))) {
    above.unshift(source.slice(line).trim());
    line = source.lineAt(line.start - 1);
  }
  const written = source.slice(line).trimEnd();
  const beside = /\s+#.*/.exec(written)?.[0] ?? '';
  return { start: line.start + written.length - beside.length, beside, above: above.filter(Boolean) };
}

/** The key of a script with no `|` that a line is under, where a comment or a ": " ends the text. `alone`: no text is beside it. */
export function scriptKeyAbove(source: Source, line: Span): { end: number; alone: boolean } | undefined {
  const depth = source.slice(line).search(/\S/);
  if (/^ *(?:- |[\w-]+:(?: |$))/.test(source.slice(line))) return undefined;
  for (let above = line; above.start > 0; ) {
    above = source.lineAt(above.start - 1);
    const text = source.slice(above);
    const column = text.search(/[^ -]/);
    if (column < 0 || column >= depth || text[column] === '#') continue;
    const [, key, rest = ''] = /^([ -]*(?:run|probe|setup|start|stop|waiting):)(?: +(.*))?$/.exec(text) ?? [];
    if (!key || /^[|>"'[{]/.test(rest)) return undefined;
    return { end: above.start + key.length, alone: /^(?:#|$)/.test(rest) };
  }
  return undefined;
}
