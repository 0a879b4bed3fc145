// Fixes that change how lines are indented.

import type { Source, Span } from '../files/source';
import type { Fix } from '../reporting/report';
import { quote } from '../reporting/wording';
import { type Edit, endingOf } from './edit';

const TAB_WIDTHS = [2, 4, 6, 8, 10, 12, 14, 16];
/** Each width that is tried costs a parse. */
const LONGEST_TRIED = 32 * 1024;

export function columnOf(source: Source, offset: number): number {
  return offset - source.lineAt(offset).start;
}

/** Among lines with spaces, a tab's width decides what its line belongs to, so only one width may give sound YAML. */
export function withSpaces(source: Source, faults: Span[]): Fix | undefined {
  if (source.text.length > LONGEST_TRIED) return undefined;
  // A tab after spaces may be a script's own, so only one at fault goes.
  const faulty = new Set(faults.map(({ start }) => source.lineAt(start).start));
  const indents = [...source.text.matchAll(/^ *\t[ \t]*/gm)].filter(
    ({ 0: indent, index }) => indent.startsWith('\t') || faulty.has(index),
  );
  const sound = (/^ +[^\s#]/m.test(source.text) ? TAB_WIDTHS : [2]).flatMap((width) => {
    const edits = indents.map(({ 0: indent, index: start }) => {
      return { start, end: start + indent.length, text: indent.replaceAll('\t', ' '.repeat(width)) };
    });
    const pieces = edits.map(
      ({ start, text }, index) => source.text.slice(edits[index - 1]?.end ?? 0, start) + text,
    );
    const mended = pieces.join('') + source.text.slice(edits.at(-1)?.end);
    const { parse }: typeof import('./parse') = require('./parse');
    return parse(mended).faults.length === 0 ? [{ title: 'Indent with spaces', edits }] : [];
  });
  return sound.length === 1 ? sound[0] : undefined;
}

/** Moves a key and all under it out to a column, past whatever else is deeper than that. */
export function outdent(source: Source, key: Span, column: number): Fix | undefined {
  const line = source.lineAt(key.start);
  const depth = key.start - line.start;
  if (depth <= column || source.slice({ start: line.start, end: key.start }).trim() !== '') return undefined;
  const own = { start: line.start, end: endOfBlock(source, line.end, depth) };
  const text = source.slice(own).replace(new RegExp(`^ {1,${depth - column}}`, 'gm'), '');
  const end = endOfBlock(source, own.end, column);
  const ending = endingOf(source);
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
  const text = `${under}:${endingOf(source)}${' '.repeat(lead.length + 2)}`;
  return { title: `Move it under ${quote(under)}`, edits: [{ start: key.start, end: key.start, text }] };
}

/** The end of the last line that belongs to a key at this column, whose list may stand level with it. */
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
