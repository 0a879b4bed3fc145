// Fixes that change how lines are indented.
import { applyEdits, type Source, type Span } from '../files/source';
import type { Fix } from '../reporting/report';
import { quote } from '../reporting/wording';
import { type Edit, lineEndingOf } from './edit';
import { parse } from './parse';

const TAB_WIDTHS = [2, 4, 6, 8, 10, 12, 14, 16];
/** A longer text gets no fix for tabs, since each width that is tried costs a parse. */
const MAX_FIXED_LENGTH = 32 * 1024;

export function columnOf(source: Source, offset: number): number {
  return offset - source.lineAt(offset).start;
}

/** Where tabs and spaces are mixed, a tab's width decides the nesting. There is a fix only if exactly one width parses. */
export function tabsToSpaces(source: Source, errors: Span[]): Fix | undefined {
  if (source.text.length > MAX_FIXED_LENGTH) return undefined;
  // A tab after spaces may be part of a script, so it is replaced only if the parser objected to it.
  const errorLines = new Set(errors.map(({ start }) => source.lineAt(start).start));
  const indents = [...source.text.matchAll(/^ *\t[ \t]*/gm)].filter(
    ({ 0: indent, index }) => indent.startsWith('\t') || errorLines.has(index),
  );
  const fixes = (/^ +[^\s#]/m.test(source.text) ? TAB_WIDTHS : [2]).flatMap((width) => {
    const edits = indents.map(({ 0: indent, index: start }) => {
      return { start, end: start + indent.length, text: indent.replaceAll('\t', ' '.repeat(width)) };
    });
    return parse(applyEdits(source.text, edits)).errors.length === 0
      ? [{ title: 'Indent with spaces', edits }]
      : [];
  });
  return fixes.length === 1 ? fixes[0] : undefined;
}

/** Moves a key and its value left to a column. They go below any later lines that are deeper than that column. */
export function outdent(source: Source, key: Span, column: number): Fix | undefined {
  const line = source.lineAt(key.start);
  const depth = key.start - line.start;
  if (depth <= column || source.slice({ start: line.start, end: key.start }).trim() !== '') return undefined;
  const own = { start: line.start, end: endOfBlock(source, line.end, depth) };
  const text = source.slice(own).replace(new RegExp(`^ {1,${depth - column}}`, 'gm'), '');
  const end = endOfBlock(source, own.end, column);
  const ending = lineEndingOf(source);
  const edits: Edit[] =
    end === own.end
      ? [{ ...own, text }]
      : [
          { start: own.start, end: own.end + ending.length, text: '' },
          { start: end, end, text: ending + text },
        ];
  return { title: `Move ${quote(source.slice(key))} out`, edits };
}

/** Puts an entry of one line under a new key. */
export function nest(source: Source, key: Span, value: Span, under: string): Fix | undefined {
  const line = source.lineAt(key.start);
  const lead = source.slice({ start: line.start, end: key.start });
  if (!/^[ -]*$/.test(lead) || value.start < key.end || value.end > line.end) return undefined;
  const text = `${under}:${lineEndingOf(source)}${' '.repeat(lead.length + 2)}`;
  return { title: `Move it under ${quote(under)}`, edits: [{ start: key.start, end: key.start, text }] };
}

/** The end of the last line that belongs to a key at this column. The dashes of its list may be at the same column. */
export function endOfBlock({ text }: Source, from: number, column: number): number {
  const next = /[\r\n]( *)([^\r\n]*)/y;
  let end = from;
  next.lastIndex = from;
  for (let match = next.exec(text); match; match = next.exec(text)) {
    const [, indent = '', rest = ''] = match;
    if (indent.length > column ? rest.trim() !== '' : indent.length === column && rest.startsWith('- '))
      end = next.lastIndex;
    else if (rest.trim() !== '' && !rest.startsWith('#')) break;
  }
  return end;
}
