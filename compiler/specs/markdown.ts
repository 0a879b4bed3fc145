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
