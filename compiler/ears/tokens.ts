// A sentence's tokens, and the conditions that they form.
import type { Span } from '../files/source';

export interface Token extends Span {
  kind: 'word' | 'comma' | 'colon' | 'stop' | 'quoted' | 'other';
  /** In lower case. Empty unless the token is a word, so that nothing in quotes is a keyword. */
  word: string;
  upperCase: boolean;
}

function patternFor(latin: string, anyLetter: string, flags: string): RegExp {
  const letter = `${latin}\\d_`;
  const quoted = [
    '`[^`]{0,500}`',
    '"[^"]{0,500}"',
    '“[^”]{0,500}”',
    '「[^」]{0,500}」',
    `(?<![${letter}])'[^']{0,500}'(?![${letter}])`,
  ];
  // A word ends where another script begins, since Japanese and Chinese put no space before a keyword.
  const word = `[${letter}]+(?:(?:[-'’./]|(?<=\\d),(?=\\d))[${letter}]+){0,100}`;
  return new RegExp(
    `(${quoted.join('|')})|(${word})|([,，、])|([:：])|([.;。；])|(?:(?![${letter}])${anyLetter}){1,500}|\\*(?<!\\*\\*)(?!\\*)|[^\\s*]`,
    flags,
  );
}

const IN_ASCII = patternFor('A-Za-z', '[A-Za-z]', 'g');
/** Made on first use, since Unicode's classes take milliseconds to compile. */
let inUnicode: RegExp | undefined;

function patternOf(text: string): RegExp {
  if (!/[^\n -~]/.test(text)) return IN_ASCII;
  inUnicode ??= patternFor('\\p{Script=Latin}', '\\p{L}', 'gu');
  return inUnicode;
}

export function tokenize(text: string): Token[] {
  const pattern = patternOf(text);
  const tokens: Token[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { 1: quoted, 2: word = '', 3: comma, 4: colon, 5: stop, index } = match;
    tokens.push({
      kind:
        (quoted && 'quoted') ||
        (word && 'word') ||
        (comma && 'comma') ||
        (colon && 'colon') ||
        (stop && 'stop') ||
        'other',
      word: word.toLowerCase().replace('’', "'"),
      upperCase: word.length > 1 && word === word.toUpperCase(),
      start: index,
      end: pattern.lastIndex,
    });
  }
  return tokens;
}

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}', '（': '）' };

/** What is in brackets becomes one token, like a quotation, so its commas and keywords split nothing. */
export function foldBrackets(text: string, tokens: Token[]): Token[] {
  const folded: Token[] = [];
  const open: { closer: string; at: number; start: number }[] = [];
  for (const token of tokens) {
    const mark = token.kind === 'other' ? text.charAt(token.start) : '';
    const closer = CLOSERS[mark];
    const last = open.at(-1);
    if (closer) open.push({ closer, at: folded.length, start: token.start });
    if (last?.closer === mark) {
      open.pop();
      folded.length = last.at;
      folded.push({ ...token, kind: 'quoted', start: last.start });
    } else folded.push(token);
  }
  return folded;
}

/** Without the commas and stops at either end. */
export function trim(tokens: Token[]): Token[] {
  const isText = ({ kind }: Token): boolean => !['comma', 'colon', 'stop'].includes(kind);
  // A dot may begin a name, such as ".env".
  const first = tokens.findIndex((token, index) => isText(token) || isGlued(token, tokens[index + 1]));
  return tokens.slice(Math.max(0, first), tokens.findLastIndex(isText) + 1);
}

function isGlued({ kind, end }: Token, next: Token | undefined): boolean {
  return kind === 'stop' && next?.kind === 'word' && next.start === end;
}

export function spanOf(tokens: Token[], orAt = 0): Span {
  return { start: tokens[0]?.start ?? orAt, end: tokens.at(-1)?.end ?? orAt };
}

export function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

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
