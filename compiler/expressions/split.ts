import type { Span } from '../files/source';
import { STRING_LITERAL } from './hyphens';

/** A `${{ }}` in a text. `body` is what stands between the braces, and is missing if they never close. */
export interface Slot extends Span {
  body: Span | undefined;
}

const BRACE = new RegExp(`${STRING_LITERAL.source}|[{}]`, 'g');

/** Cuts text into literal parts and expressions. `$${{` is a literal `${{`. */
export function split(text: string): (string | Slot)[] {
  const parts: (string | Slot)[] = [];
  let literal = '';
  let at = 0;
  for (let start = text.indexOf('${{'); start >= 0; start = text.indexOf('${{', at)) {
    if (start > at && text[start - 1] === '$') {
      literal += `${text.slice(at, start - 1)}\${{`;
      at = start + 3;
      continue;
    }
    literal += text.slice(at, start);
    if (literal) parts.push(literal);
    literal = '';
    const close = findClose(text, start + 3);
    if (close < 0) return [...parts, { start, end: start + 3, body: undefined }];
    at = close + 2;
    parts.push({ start, end: at, body: trimmed(text, { start: start + 3, end: close }) });
  }
  literal += text.slice(at);
  return literal ? [...parts, literal] : parts;
}

/** The offset of the closing `}}`, skipping strings and maps. After an unclosed quote, that of the last `}}`. */
function findClose(text: string, from: number): number {
  let depth = 0;
  BRACE.lastIndex = from;
  for (let match = BRACE.exec(text); match; match = BRACE.exec(text)) {
    if (match[0] === '{') depth++;
    else if (match[0] === '}' && depth > 0) depth--;
    else if (match[0] === '}' && text[match.index + 1] === '}') return match.index;
  }
  return text.lastIndexOf('}}') >= from ? text.lastIndexOf('}}') : -1;
}

export function trimmed(text: string, { start, end }: Span): Span {
  const inner = text.slice(start, end);
  const first = start + inner.length - inner.trimStart().length;
  return { start: first, end: first + inner.trim().length };
}

export function slotsIn(text: string): Slot[] {
  return split(text).filter((part) => typeof part !== 'string');
}
