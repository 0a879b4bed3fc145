// Splits text into tokens and bracketed groups: enough to find where a block ends, in several languages.

import { Unreadable } from './format';

export interface Token {
  /** For a group, its opening bracket. */
  text: string;
  start: number;
  end: number;
  startsLine: boolean;
  children?: Token[];
}

/** How a language writes comments and strings. Neither pattern may have a group that captures, but for `\1`. */
export interface Lexicon {
  comment: RegExp;
  literal: RegExp;
}

const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
]);
const DEEPEST = 500;

export function tokenize(text: string, { comment, literal }: Lexicon): Token[] {
  const blank = new RegExp(`\\s+|${comment.source}`, 'y');
  const word = new RegExp(`${literal.source}|\\w+|[^]`, 'y');
  const top: Token[] = [];
  const open: Token[] = [];
  let startsLine = true;
  for (let start = 0; start < text.length; ) {
    blank.lastIndex = word.lastIndex = start;
    const skipped = blank.exec(text)?.[0];
    const found = skipped ?? word.exec(text)?.[0] ?? '';
    const end = start + found.length;
    if (skipped) startsLine ||= skipped.includes('\n');
    else if (/^[)\]}]$/.test(found)) {
      const group = open.pop();
      if (!group || CLOSERS.get(group.text) !== found) throw new Unreadable();
      group.end = end;
      startsLine = false;
    } else {
      const token: Token = { text: found, start, end, startsLine };
      (open.at(-1)?.children ?? top).push(token);
      if (CLOSERS.has(found)) {
        token.children = [];
        open.push(token);
      }
      if (found === '"' || open.length > DEEPEST) throw new Unreadable();
      startsLine = false;
    }
    start = end;
  }
  if (open.length > 0) throw new Unreadable();
  return top;
}

/** Tokens as one line, without what formatters change: blanks, comments, last commas and the style of quotes. */
export function plain(tokens: Token[]): string {
  return tokens
    .filter(({ text }, at) => text !== ',' || at < tokens.length - 1)
    .map(({ text, children }) =>
      children ? `${text}${plain(children)}${CLOSERS.get(text)}` : text.replace(/^'([^'"\\]{2,})'$/, '"$1"'),
    )
    .join(' ');
}

/** Cuts a list of tokens before each one that `startsNew` accepts. */
export function split(tokens: Token[], startsNew: (token: Token, before: Token[]) => boolean): Token[][] {
  const lists: Token[][] = [];
  for (const token of tokens) {
    const last = lists.at(-1);
    if (last && !startsNew(token, last)) last.push(token);
    else lists.push([token]);
  }
  return lists;
}

export function rangeOf(tokens: Token[]): { start: number; end: number } {
  return { start: tokens[0]?.start ?? 0, end: tokens.at(-1)?.end ?? 0 };
}
