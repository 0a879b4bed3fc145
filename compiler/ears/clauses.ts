import type { Span } from '../files/source';
import { spanOf, type Token, trim, wordSet } from './tokens';

export type Keyword = 'where' | 'while' | 'when' | 'if';

/** Its span covers the clause's own words, without the keyword or a full stop. */
export interface Clause extends Span {
  role: 'scope' | Keyword | 'system' | 'response';
  keyword?: Token;
}

const KEYWORDS = wordSet('where while when if');

/** Other words that open a condition. Inside a clause they are ordinary words. */
const SYNONYMS = new Map<string, Keyword>([
  ['whenever', 'when'],
  ['after', 'when'],
  ['once', 'when'],
  ['upon', 'when'],
  ['during', 'while'],
  ['whilst', 'while'],
  ['given', 'while'],
]);

export const DETERMINERS = wordSet('the a an each every all any no its their it they');

export function isKeyword(word: string): word is Keyword {
  return KEYWORDS.has(word);
}

export function roleOf(word: string): Keyword | undefined {
  return isKeyword(word) ? word : SYNONYMS.get(word);
}

/** Splits conditions. A keyword starts a new one only after a comma, "and" or "then", or when in capitals. */
export function parseConditions(tokens: Token[]): Clause[] {
  const groups: Token[][] = [];
  const given = tokens[0]?.word === 'given';
  for (const [index, token] of tokens.entries()) {
    const before = tokens[index - 1];
    const joined = joins(before) || (given && groups.length === 1 && token.word === 'when');
    // "when a or when b" is one trigger with two causes.
    const opens = isKeyword(token.word) && (token.upperCase || joined) && before?.word !== 'or';
    if (!before || opens) {
      const last = groups.at(-1) ?? [];
      while (last.length > 1 && joins(last.at(-1))) last.pop();
      groups.push([]);
    }
    groups.at(-1)?.push(token);
  }
  return groups.filter((group) => group.length > 0).map(toCondition);
}

function joins(token: Token | undefined): boolean {
  return token?.kind === 'comma' || token?.word === 'and' || token?.word === 'then';
}

function toCondition(tokens: Token[]): Clause {
  const [keyword, ...rest] = tokens;
  const role = roleOf(keyword?.word ?? '');
  if (!keyword || !role) return { role: 'scope', ...spanOf(trim(tokens)) };
  return { role, keyword, ...spanOf(trim(rest), keyword.end) };
}
