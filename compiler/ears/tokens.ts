import type { Span } from '../source';

export interface Token extends Span {
  kind: 'word' | 'comma' | 'quoted' | 'other';
  /** In lower case. Empty unless the token is a word, so that nothing in quotes is a keyword. */
  word: string;
  upperCase: boolean;
}

const LETTER = '\\p{Script=Latin}\\d_';
const QUOTED = [
  '`[^`]{0,500}`',
  '"[^"]{0,500}"',
  '“[^”]{0,500}”',
  '「[^」]{0,500}」',
  `(?<![${LETTER}])'[^']{0,500}'(?![${LETTER}])`,
];
// A word ends where another script begins, since Japanese and Chinese put no space before a keyword.
const WORD = `[${LETTER}]+(?:[-'’./][${LETTER}]+)*`;
const TOKEN = new RegExp(
  `(${QUOTED.join('|')})|(${WORD})|([,，、;])|(?:(?![${LETTER}])\\p{L})+|[^\\s*]`,
  'gu',
);

export function tokenize(text: string): Token[] {
  return Array.from(text.matchAll(TOKEN), ({ 0: all, 1: quoted, 2: word = '', 3: comma, index }) => ({
    kind: (quoted && 'quoted') || (word && 'word') || (comma && 'comma') || 'other',
    word: word.toLowerCase(),
    upperCase: word.length > 1 && word === word.toUpperCase(),
    start: index,
    end: index + all.length,
  }));
}
