import type { Span } from '../files/source';
import type { Line } from './markdown';

/** Lines of Markdown as one line of plain text. */
export interface PlainText extends Span {
  text: string;
  /** Maps the text back to the file: offset `at` of the text is offset `start` of the file. */
  anchors: { at: number; start: number }[];
}

const WORDS = '[^\\s*_`](?:[^*_`]{0,200}[^\\s*_`])?';
// Emphasis, escapes and extra space. Code spans, and a star or underscore in a name or glob, are kept.
const MARKUP = new RegExp(
  [
    '(`[^`]{1,500}`)',
    '(?<![/*])\\*{2,3}(?![*/])',
    `(?<![^\\s(])([*_])(${WORDS})\\2(?![^\\s,.:;)])`,
    '\\\\(?=[*_<>[\\]#|])',
    '\\s{2,}|[^\\S ]',
  ].join('|'),
  'g',
);

/** Joins lines as plain text. A nested item follows a semicolon, unless the line before ends in punctuation. */
export function plainText(file: string, lines: Line[]): PlainText {
  const anchors: PlainText['anchors'] = [];
  let text = '';
  let last = '';
  const add = (piece: string, start: number): void => {
    if (piece === '' || (piece === ' ' && (last === '' || last === ' '))) return;
    anchors.push({ at: text.length, start });
    text += piece;
    last = piece.slice(-1);
  };
  for (const { kind, start, end } of lines) {
    if (text !== '') text += kind === 'prose' || /[.,:;。：、]/.test(last) ? ' ' : '; ';
    const line = file.slice(start, end);
    let from = 0;
    for (const { 0: markup, 1: code, 3: stressed, index } of line.search(MARKUP) < 0
      ? []
      : line.matchAll(MARKUP)) {
      if (code || (markup === '**' && line[index - 1] === ' ' && line[index + 2] === ' ')) continue;
      add(line.slice(from, index), start + from);
      if (stressed) add(stressed, start + index + 1);
      else if (markup.trim() === '') add(' ', start + index);
      from = index + markup.length;
    }
    add(line.slice(from), start + from);
  }
  const plain = { text: text.trimEnd(), anchors, start: lines[0]?.start ?? 0, end: lines.at(-1)?.end ?? 0 };
  return /^\s/.test(plain.text) ? dropStart(plain, 0) : plain;
}

/** Where a part of the text is in the file. */
export function inFile({ anchors, start: first }: PlainText, { start, end }: Span): Span {
  const offset = (index: number): number => {
    let [low, high] = [0, anchors.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((anchors[middle]?.at ?? 0) <= index) low = middle;
      else high = middle - 1;
    }
    const anchor = anchors[low];
    return anchor ? anchor.start + index - anchor.at : first;
  };
  return { start: offset(start), end: end > start ? offset(end - 1) + 1 : offset(start) };
}

/** Drops the first `count` characters, and the space after them. */
export function dropStart(plain: PlainText, count: number): PlainText {
  const length = plain.text.length - plain.text.slice(count).trimStart().length;
  const { start } = inFile(plain, { start: length, end: length });
  const later = plain.anchors.filter(({ at }) => at > length);
  return {
    text: plain.text.slice(length),
    anchors: [{ at: 0, start }, ...later.map((anchor) => ({ ...anchor, at: anchor.at - length }))],
    start: Math.min(start, plain.end),
    end: plain.end,
  };
}
