// Splits Markdown into headings, list items and lines of prose. This is not CommonMark: specs number
// lines `2.1` and indent freely, and a finding needs columns, which Markdown parsers do not keep.
import type { Span } from '../files/source';

/** Its span is its text, without the marker, a checkbox or the space around it. */
export interface Line extends Span {
  kind: 'heading' | 'numbered' | 'bullet' | 'row' | 'prose';
  /** A heading's level, or else the indent. */
  depth: number;
  /** As written before a numbered item. */
  number: number | null;
  /** Whether it directly follows a line that it could continue. */
  adjacent: boolean;
}

/** Replaces the text of comments: it is white space, but does not count as indentation. */
const HIDDEN = '\ufeff';
const HEADING = /^(#{1,6})(?:\s+|$)/;
const ITEM = /^(?:(\d{1,9}\\?[.)](?:\s+|$)|\d{1,9}(?:．|\.(?=[A-Z]{2}))\s*)|[-*+•](?:\s+|$))/;
const QUOTING = /^(?: {0,3}> ?){1,9}/;
const ROW = /^\|[^|]*\|.*?(?=(?<!\\)\||$)/;
const BOX = /^\[[ xX-]\](?:\\?\*(?!\*))?(?:\s+|$)/;

/** The same text with fenced code and comments turned to spaces, so that every offset still holds. */
export function withoutHidden(text: string): string {
  let fence = '';
  let inComment = false;
  return text.replace(/[^\r\n]+/g, (line) => {
    const content = line.trim();
    if (fence) {
      if (content.startsWith(fence) && !/[^`~]/.test(content)) fence = '';
      return ' '.repeat(line.length);
    }
    if (!inComment) fence = opensFence(content);
    if (fence) return ' '.repeat(line.length);
    if (!inComment && !line.includes('<!--')) return line;
    let shown = '';
    let from = 0;
    let inCode = false;
    for (const { 0: mark, index } of line.matchAll(/`+|<!--|-->/g)) {
      if (inComment && mark === '-->') {
        from = index + mark.length;
        shown = shown.padEnd(from, HIDDEN);
        inComment = false;
      } else if (!inComment && mark.startsWith('`')) inCode = !inCode;
      else if (!inComment && !inCode && mark === '<!--') {
        shown += line.slice(from, index);
        inComment = true;
      }
    }
    return inComment ? shown.padEnd(line.length, HIDDEN) : shown + line.slice(from);
  });
}

function opensFence(content: string): string {
  const fence = /^(?:`{3,}|~{3,})/.exec(content)?.[0] ?? '';
  return fence.startsWith('`') && content.includes('`', fence.length) ? '' : fence;
}

/** Leaves out blank lines and rules. A table's row is its first two cells, and a quotation is what it quotes. */
export function readLines(text: string): Line[] {
  const lines: Line[] = [];
  let adjacent = false;
  for (const { 1: whole = '', index: from } of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const quoting = QUOTING.exec(whole)?.[0].length ?? 0;
    const [raw, index] = [whole.slice(quoting), from + quoting];
    const content = raw.trim();
    const last = lines.at(-1);
    if (adjacent && last?.kind === 'prose' && !last.adjacent && /^(?:={3,}|-{3,})$/.test(content)) {
      last.kind = 'heading';
      last.depth = content.startsWith('=') ? 1 : 2;
    }
    if (!/[^-*_=|:\s]/.test(content)) {
      adjacent = false;
      continue;
    }
    const indent = raw.slice(0, raw.length - raw.trimStart().length);
    const row = ROW.exec(content);
    if (row) {
      const start = index + indent.length;
      const end = start + row[0].trimEnd().length;
      lines.push({ kind: 'row', depth: 0, number: null, adjacent: false, start, end });
      adjacent = false;
      continue;
    }
    const heading = HEADING.exec(content);
    const item = ITEM.exec(content);
    const marker = (heading ?? item)?.[0].length ?? 0;
    lines.push({
      kind: heading ? 'heading' : item ? (item[1] ? 'numbered' : 'bullet') : 'prose',
      depth: heading?.[1]?.length ?? indent.replaceAll(HIDDEN, '').replaceAll('\t', '    ').length,
      number: item?.[1] ? Number.parseInt(item[1], 10) : null,
      adjacent,
      start: index + indent.length + marker + (BOX.exec(content.slice(marker))?.[0].length ?? 0),
      end: index + indent.length + content.length,
    });
    adjacent = !heading;
  }
  return lines;
}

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
