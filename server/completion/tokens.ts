// Finds where a scalar ends. Indentation ends one that is left open, where a parser would take the rest of the file.
import type { Token } from './cursor';

const QUOTED = { '"': /"[^"\\]*(?:\\[\s\S][^"\\]*)*"/y, "'": /'[^']*(?:''[^']*)*'(?!')/y };
const FLOW_PLAIN = /(?:\$\{\{(?:[^{}\]\r\n]*\}\})?|[^,[\]{}:#$\r\n]+|\$|:(?![\s,[\]{}]|$)|(?<!\s)#)*/y;
const LINE = /[^\r\n]*/y;
const SPACE = /\s*/y;

/** The end of what a sticky pattern matches at an offset, or else that offset. */
export function skip(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

export function lineEnd(text: string, at: number): number {
  return skip(LINE, text, at);
}

export function columnOf(text: string, at: number): number {
  let start = at;
  while (start > 0 && !'\r\n\ufeff'.includes(text.charAt(start - 1))) start--;
  return at - start;
}

/** The offset of the colon, if the line goes on with a key. */
export function colonOf(text: string, at: number): number | undefined {
  const line = text.slice(at, lineEnd(text, at));
  if (/^[[{|>]/.test(line)) return undefined;
  const found = (/^["']/.test(line) ? /(?<=^(?:"[^"]*"|'[^']*')):(?!\S)/ : /:(?!\S)|\s#/).exec(line);
  return found?.[0] === ':' ? at + found.index : undefined;
}

/** The end of the last line that carries on a value, being indented further than what holds it. */
function lastLineEnd(text: string, at: number, indent: number, carriesOn = (_at: number) => true): number {
  let end = lineEnd(text, at);
  for (let next = skip(SPACE, text, end); next < text.length; next = skip(SPACE, text, end)) {
    if (columnOf(text, next) <= indent || !carriesOn(next)) break;
    end = lineEnd(text, next);
  }
  return end;
}

export function readToken(text: string, start: number, indent: number, flow: boolean): Token {
  const first = text.charAt(start);
  if (first === '"' || first === "'") {
    const style = first === '"' ? 'double' : 'single';
    const end = skip(QUOTED[first], text, start);
    const spansLines = /[\r\n]/.test(text.slice(start, end));
    const isText = (at: number): boolean => at < end && (!flow || colonOf(text, at) === undefined);
    if (end > start && (!spansLines || end <= lastLineEnd(text, start, indent, isText)))
      return { start, end, style, open: false };
    const line = text.slice(start, lineEnd(text, start));
    // Brackets that end the line are not part of an unclosed string, unless they close an expression.
    let length = line.length;
    while (flow && /[\s\]}]/.test(line.charAt(length - 1)) && !line.endsWith('}}', length)) length--;
    return { start, end: start + length, style, open: true };
  }
  if (!flow && (first === '|' || first === '>'))
    return { start, end: lastLineEnd(text, start, indent), style: 'block', open: false };
  const isText = (at: number): boolean =>
    indent >= 0 && !/^(?:#|-\s)/.test(text.slice(at, at + 2)) && colonOf(text, at) === undefined;
  const end = flow ? skip(FLOW_PLAIN, text, start) : lastLineEnd(text, start, indent, isText);
  const [written = ''] = text.slice(start, end).split(/\s#/, 1);
  return { start, end: start + written.trimEnd().length, style: 'plain', open: false };
}

export function unquoted(text: string): string {
  return text.replace(/^["']|["']$/g, '');
}
