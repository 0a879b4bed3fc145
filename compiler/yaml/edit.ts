// Edits for fixes, which keep the file's own style and line endings.
import { applyEdits, type Source, type Span } from '../files/source';
import type { Fix } from '../reporting/report';
import { locate } from './locate';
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
    return [{ start: node.start, end: node.end, text: quoted(edited) }];
  return edits.map((edit) => ({ ...spanInFile(source, node, edit), text: escaped(edit.text, node.style) }));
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
  const ending = source.text.startsWith('\r\n', line.end) ? 2 : 1;
  return { start: line.start, end: Math.min(line.end + ending, source.text.length), text: '' };
}
