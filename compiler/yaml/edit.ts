// Edits for fixes, which keep the file's own style and line endings.
import { applyEdits, type Source, type Span } from '../files/source';
import type { Fix } from '../reporting/report';
import { quote } from '../reporting/wording';
import { locate } from './locate';
import { parse } from './parse';
import type { Entry, Mapping, Scalar } from './tree';

export type Edit = Fix['edits'][number];

/** Changes parts of a scalar's text. The edits have offsets in that text, span no line break, and are in order. */
export function editText(source: Source, node: Scalar, edits: Edit[]): Edit[] {
  const edited = applyEdits(node.text, edits);
  const staysPlain =
    (edited[0] === node.text[0] || /^[\w$./(]/.test(edited)) &&
    !/:(?:\s|$)|\s#/.test(edited) &&
    !edits.some(({ text }) => /[,[\]{}]/.test(text));
  if (node.style === 'plain' && !staysPlain)
    return [{ start: node.start, end: node.end, text: inQuotes(source, node, edits) }];
  return edits.map((edit) => ({ ...spanInFile(source, node, edit), text: escaped(edit.text, node.style) }));
}

/** An unquoted scalar after the edits, in quotes. Single quotes fold lines as no quotes do, so its lines stay. */
function inQuotes(source: Source, node: Scalar, edits: Edit[]): string {
  if (node.end <= source.lineAt(node.start).end) return quoted(applyEdits(node.text, edits));
  const inFile = edits.map((edit) => {
    const { start, end } = spanInFile(source, node, edit);
    return { start: start - node.start, end: end - node.start, text: edit.text };
  });
  return `'${escaped(applyEdits(source.slice(node), inFile), 'single')}'`;
}

function spanInFile(source: Source, node: Scalar, { start, end }: Span): Span {
  if (start < end) return locate(source, node, { start, end });
  // An insertion covers no characters, so it is placed by the one next to it.
  const at = /\S/.test(node.text.charAt(start))
    ? locate(source, node, { start, end: start + 1 }).start
    : locate(source, node, { start: start - 1, end: start }).end;
  return { start: at, end: at };
}

function escaped(text: string, style: Scalar['style']): string {
  if (style === 'double') return JSON.stringify(text).slice(1, -1);
  return style === 'single' ? text.replaceAll("'", "''") : text;
}

/** Text as a YAML scalar that can stand anywhere. */
export function quoted(text: string): string {
  return text.includes('"') && !/[\p{Cc}']/u.test(text) ? `'${text}'` : JSON.stringify(text);
}

export function lineEndingOf(source: Source): string {
  return /\r\n?|\n/.exec(source.text)?.[0] ?? '\n';
}

function isFlow(source: Source, node: Mapping): boolean {
  return source.text[node.start] === '{';
}

/**
 * Adds an entry in front of one of a mapping's keys. `lines` are for a mapping in block style, and `inline`
 * for one in braces. Undefined if that key is written elsewhere, as after a merge.
 */
export function addEntry(
  source: Source,
  node: Mapping,
  before: Scalar,
  lines: string[],
  inline = lines.join(' '),
): Edit | undefined {
  const { start } = before;
  if (start < node.start || start >= node.end) return undefined;
  if (isFlow(source, node)) return { start, end: start, text: `${inline}, ` };
  const line = source.lineAt(start);
  const lead = source.slice({ start: line.start, end: start });
  if (!/^[ -]*$/.test(lead) || start - line.start !== node.start - source.lineAt(node.start).start)
    return undefined;
  const ending = lineEndingOf(source);
  return { start, end: start, text: lines.map((text) => text + ending + ' '.repeat(lead.length)).join('') };
}

/** Undefined unless the entry has a line to itself among others, or stands in braces. */
export function removeEntry(source: Source, node: Mapping, { key, value }: Entry): Edit | undefined {
  if (key.start < node.start || value.start < key.end || value.end > node.end) return undefined;
  if (isFlow(source, node)) {
    const after = /^\s*,\s*/.exec(source.slice({ start: value.end, end: node.end }));
    if (after) return { start: key.start, end: value.end + after[0].length, text: '' };
    const before = source.slice({ start: node.start, end: key.start }).trimEnd();
    return { start: node.start + before.length - Number(before.endsWith(',')), end: value.end, text: '' };
  }
  const line = source.lineAt(key.start);
  const alone = source.slice({ start: line.start, end: key.start }).trim() === '' && value.end <= line.end;
  if (!alone || (key.start === node.start && value.end === node.end)) return undefined;
  const comment = source.slice({ start: value.end, end: line.end }).indexOf('#');
  if (comment >= 0) return { start: key.start, end: value.end + comment, text: '' };
  const ending = source.text.startsWith('\r\n', line.end) ? 2 : 1;
  return { start: line.start, end: Math.min(line.end + ending, source.text.length), text: '' };
}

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

/** Moves right each line that starts inside a span, unless it is blank. */
export function indent(source: Source, { start, end }: Span, by: number): Edit[] {
  const from = Math.max(0, start - 1);
  return Array.from(source.slice({ start: from, end }).matchAll(/[\r\n](?= *\S)/g), ({ index }) => {
    const at = from + index + 1;
    return { start: at, end: at, text: ' '.repeat(by) };
  });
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
