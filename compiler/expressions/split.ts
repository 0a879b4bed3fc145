import type { Span } from '../files/source';

/** A `${{ }}` in a text. `body` is what stands between the braces, and is missing if they never close. */
export interface Slot extends Span {
  body: Span | undefined;
}

/** A CEL string literal, or the start of one that never ends. */
export const STRING_LITERAL =
  /(?<!\w)[rR](?:"[^"\n]*"|'[^'\n]*')|"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?/;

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

// CEL reads `stages.run-tests` as a subtraction. These names are masked for the parser, letter for
// letter so that offsets hold, and the checker reads the real ones from the source.

const MEMBER = new RegExp(`${STRING_LITERAL.source}|(?<=\\.)([A-Za-z_][\\w-]*)`, 'g');
const KEYWORDS = ['in', 'true', 'false', 'null'];
const MAY_NEED_MASK = new RegExp(`-|\\.(?:${KEYWORDS.join('|')})\\b`);
const LONGEST_NAME = 200;

export function maskNames(source: string, declared: Set<string>, variables: Iterable<string>): string {
  if (!MAY_NEED_MASK.test(source)) return source;
  // The names that macros such as `all(x, …)` bind can be subtracted too.
  const operands = new Set([
    ...variables,
    ...Array.from(source.matchAll(/\(\s*(\w+)\s*,/g), ([, name]) => name),
  ]);
  const isOperand = (at: number): boolean => {
    const rest = source.slice(at, at + LONGEST_NAME);
    const word = /^\w*/.exec(rest)?.[0] ?? '';
    if (/^\d+$/.test(word)) return !/^\d+(?:\.[A-Za-z_]|-[A-Za-z_])/.test(rest);
    return word === '' || operands.has(word) || rest[word.length] === '(';
  };
  let masked = '';
  MEMBER.lastIndex = 0;
  for (let match = MEMBER.exec(source); match; match = MEMBER.exec(source)) {
    const { 1: run, index } = match;
    if (!run || !needsMask(run)) continue;
    const ends = [
      ...Array.from(run.slice(0, LONGEST_NAME).matchAll(/-/g), (hyphen) => hyphen.index),
      run.length,
    ];
    const known = ends.findLast((end) => declared.has(run.slice(0, end)));
    // An undeclared name is taken to run on until a real subtraction, so that a typo gives one error.
    const length =
      ends.find((end) => end >= (known ?? 0) && (end === run.length || isOperand(index + end + 1))) ??
      run.length;
    const name = run.slice(0, length);
    if (needsMask(name)) masked += source.slice(masked.length, index) + '_'.repeat(length);
    MEMBER.lastIndex = index + length;
  }
  return masked + source.slice(masked.length);
}

export function needsMask(name: string): boolean {
  return name.includes('-') || KEYWORDS.includes(name);
}
