// Splits Markdown into headings, list items and lines of prose. This is not CommonMark: specs number
// lines `2.1` and indent freely, and a finding needs columns, which Markdown parsers do not keep.
import type { Span } from '../source';

/** Its span is its text, without the marker, a checkbox or the space around it. */
export interface Line extends Span {
  kind: 'heading' | 'numbered' | 'bullet' | 'prose';
  /** A heading's level, or else the indent. */
  depth: number;
  /** Whether it directly follows a line that it could continue. */
  adjacent: boolean;
}

const HEADING = /^(#{1,6})(?:\s+|$)/;
const ITEM = /^(?:(\d{1,9}\\?[.)](?:\s+|$)|\d{1,9}(?:．|\.(?=[A-Z]{2}))\s*)|[-*+•](?:\s+|$))/;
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
    let shown = '';
    let from = 0;
    let inCode = false;
    for (const { 0: mark, index } of line.matchAll(/`+|<!--|-->/g)) {
      if (inComment && mark === '-->') {
        from = index + mark.length;
        shown = shown.padEnd(from);
        inComment = false;
      } else if (!inComment && mark.startsWith('`')) inCode = !inCode;
      else if (!inComment && !inCode && mark === '<!--') {
        shown += line.slice(from, index);
        inComment = true;
      }
    }
    return inComment ? shown.padEnd(line.length) : shown + line.slice(from);
  });
}

function opensFence(content: string): string {
  const fence = /^(?:`{3,}|~{3,})/.exec(content)?.[0] ?? '';
  return fence.startsWith('`') && content.includes('`', fence.length) ? '' : fence;
}

/** Leaves out blank lines, rules, tables and quotations. */
export function readLines(text: string): Line[] {
  const lines: Line[] = [];
  let adjacent = false;
  for (const { 1: raw = '', index } of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const content = raw.trim();
    const last = lines.at(-1);
    if (adjacent && last?.kind === 'prose' && !last.adjacent && /^(?:={3,}|-{3,})$/.test(content)) {
      last.kind = 'heading';
      last.depth = content.startsWith('=') ? 1 : 2;
    }
    if (!/[^-*_=\s]/.test(content) || /^[|>]/.test(content)) {
      adjacent = false;
      continue;
    }
    const indent = raw.slice(0, raw.length - raw.trimStart().length);
    const heading = HEADING.exec(content);
    const item = ITEM.exec(content);
    const marker = (heading ?? item)?.[0].length ?? 0;
    lines.push({
      kind: heading ? 'heading' : item ? (item[1] ? 'numbered' : 'bullet') : 'prose',
      depth: heading?.[1]?.length ?? indent.replaceAll('\ufeff', '').replaceAll('\t', '    ').length,
      adjacent,
      start: index + indent.length + marker + (BOX.exec(content.slice(marker))?.[0].length ?? 0),
      end: index + indent.length + content.length,
    });
    adjacent = !heading;
  }
  return lines;
}
