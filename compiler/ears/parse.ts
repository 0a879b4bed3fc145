// sentence  = [scope ","] {condition} ["then"] system modal response [condition]
// scope     = "for" ("all" | "any" | "each" | "every") text
// condition = ("where" | "while" | "when" | "if") text ["," | "and"]
//
// Commas and "then" are optional, so the parser finds the modal first and works outwards from it.
import type { Span } from '../source';
import { type Token, tokenize } from './tokens';

export type Keyword = 'where' | 'while' | 'when' | 'if';
export type Pattern = 'ubiquitous' | 'event' | 'state' | 'optional' | 'unwanted' | 'complex';

/** Its span covers the clause's own words, without the keyword. */
export interface Clause extends Span {
  role: 'scope' | Keyword | 'system' | 'response';
  keyword?: Span;
}

export type Sentence =
  | { kind: 'requirement'; pattern: Pattern; clauses: Clause[]; modal: Token }
  /** Given, when, then. */
  | { kind: 'scenario' }
  /** In another script, with no English "shall". */
  | { kind: 'unparsed' }
  | { kind: 'invalid'; lacks: 'shall' | 'system' | 'response' | 'condition'; nearest: Pattern };

const PATTERNS: Record<Keyword, Pattern> = {
  where: 'optional',
  while: 'state',
  when: 'event',
  if: 'unwanted',
};
const WEAK_MODALS = ['must', 'should', 'will', 'may'];
const ARTICLES = ['the', 'a', 'an', 'each', 'every', 'it'];

export function parseEars(text: string): Sentence {
  const tokens = tokenize(text);
  const words = tokens.map(({ word }) => word);
  const opening = words.find((word) => word !== '') ?? '';
  if (opening === 'given' && words.includes('then')) return { kind: 'scenario' };

  const nearest = isKeyword(opening) ? PATTERNS[opening] : 'ubiquitous';
  const at = findModal(words);
  const modal = tokens[at];
  if (!modal) return isForeign(text) ? { kind: 'unparsed' } : { kind: 'invalid', lacks: 'shall', nearest };

  const head = parseHead(trim(tokens.slice(0, at)));
  const leading = head.filter(({ role }) => isKeyword(role));
  const tail = parseTail(tokens.slice(at + 1), leading.length === 0);
  if (leading.some(({ start, end }) => start === end))
    return { kind: 'invalid', lacks: 'condition', nearest };
  if (head.length === 0) return { kind: 'invalid', lacks: 'system', nearest };
  if (tail.length === 0) return { kind: 'invalid', lacks: 'response', nearest };

  const clauses = [...head, ...tail];
  const [first, second] = clauses.map(({ role }) => role).filter(isKeyword);
  const pattern = second ? 'complex' : first ? PATTERNS[first] : 'ubiquitous';
  return { kind: 'requirement', pattern, clauses, modal };
}

export function isKeyword(word: string): word is Keyword {
  return Object.hasOwn(PATTERNS, word);
}

/** Such a sentence may keep WHEN and THEN, and still say "shall" in its own language. */
function isForeign(text: string): boolean {
  const letters = text.match(/\p{L}/gu) ?? [];
  return letters.filter((letter) => !/\p{Script=Latin}/u.test(letter)).length * 4 > letters.length;
}

/** A condition may hold a weaker modal of its own: "When a job must wait, the queue shall…". */
function findModal(words: string[]): number {
  const shall = words.indexOf('shall');
  if (shall >= 0) return shall;
  const then = words.indexOf('then');
  const weak = words.findIndex((word, index) => index > then && WEAK_MODALS.includes(word));
  return weak >= 0 ? weak : words.findIndex((word) => WEAK_MODALS.includes(word));
}

function parseHead(tokens: Token[]): Clause[] {
  const [first, second] = tokens;
  if (!first) return [];
  const scoped = first.word === 'for' && ['all', 'any', 'each', 'every'].includes(second?.word ?? '');
  const opened =
    scoped || isKeyword(first.word) || tokens.some((token) => token.upperCase && isKeyword(token.word));
  if (!opened) return [{ role: 'system', ...cover(tokens) }];
  const [conditionsEnd, systemStart] = findSystem(tokens);
  const system = trim(tokens.slice(systemStart));
  const conditions = parseConditions(tokens.slice(0, conditionsEnd));
  return system.length > 0 ? [...conditions, { role: 'system', ...cover(system) }] : conditions;
}

/** Where the conditions end and the system starts, by the surest sign that the sentence gives. */
function findSystem(tokens: Token[]): [number, number] {
  const then = tokens.findLastIndex(({ word }) => word === 'then');
  if (then > 0) return [then, then + 1];
  const comma = tokens.findLastIndex(({ kind }) => kind === 'comma');
  const loud = tokens.findLastIndex(({ word, upperCase }) => upperCase && word === 'the');
  if (loud > Math.max(comma, 1)) return [loud, loud];
  if (comma > 0) return [comma, comma + 1];
  const article = tokens.findLastIndex(({ word }) => ARTICLES.includes(word));
  const start = article > 0 ? article : Math.max(1, tokens.length - 1);
  return [start, start];
}

/** Within a clause, a keyword starts the next only after a comma or "and", or when it is in capitals. */
function parseConditions(tokens: Token[]): Clause[] {
  const groups: Token[][] = [];
  for (const [index, token] of tokens.entries()) {
    const before = tokens[index - 1];
    const joined = before?.kind === 'comma' || before?.word === 'and';
    if (!before || (isKeyword(token.word) && (token.upperCase || joined))) {
      if (before?.word === 'and') groups.at(-1)?.pop();
      groups.push([]);
    }
    groups.at(-1)?.push(token);
  }
  return groups.filter((group) => group.length > 0).map(toCondition);
}

function toCondition(tokens: Token[]): Clause {
  const [keyword, ...rest] = tokens;
  if (!keyword || !isKeyword(keyword.word)) return { role: 'scope', ...cover(trim(tokens)) };
  return {
    role: keyword.word,
    keyword: { start: keyword.start, end: keyword.end },
    ...cover(trim(rest), keyword.end),
  };
}

/** "shall report when it ends" and "even if" are part of the response, not conditions on it. */
function parseTail(tokens: Token[], mayEndInCondition: boolean): Clause[] {
  const body = trim(tokens);
  const verb = body[0]?.word === 'not' ? 1 : 0;
  if (!body.slice(verb).some(({ kind, start, end }) => kind !== 'other' || end - start > 1)) return [];
  const split = body.findIndex(
    ({ word }, index) =>
      index > verb + 1 &&
      index < body.length - 2 &&
      isKeyword(word) &&
      word !== 'where' &&
      !['even', 'as', 'only', 'and', 'or', 'except', 'that'].includes(body[index - 1]?.word ?? '') &&
      !(word === 'while' && body[index + 1]?.word.endsWith('ing')),
  );
  if (split < 0 || !mayEndInCondition) return [{ role: 'response', ...cover(body) }];
  return [{ role: 'response', ...cover(trim(body.slice(0, split))) }, toCondition(body.slice(split))];
}

function trim(tokens: Token[]): Token[] {
  const isText = ({ kind }: Token): boolean => kind !== 'comma';
  return tokens.slice(Math.max(0, tokens.findIndex(isText)), tokens.findLastIndex(isText) + 1);
}

function cover(tokens: Token[], orAt = 0): Span {
  return { start: tokens[0]?.start ?? orAt, end: tokens.at(-1)?.end ?? orAt };
}
