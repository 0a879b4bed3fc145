// The part of a sentence before its modal: conditions, and then the system.
import { type Clause, DETERMINERS, isKeyword, parseConditions, roleOf } from './clauses';
import { spanOf, type Token, trim, wordSet } from './tokens';

const PREPOSITIONS = wordSet(
  'for in on at with without within under before until unless by across regardless as to otherwise',
);
/** Words that, after a comma, continue the phrase before it. */
const CONTINUATIONS = wordSet('and or which who including such except');

export function parseBeforeModal(all: Token[]): Clause[] {
  const tokens = trim(withoutLabel(all));
  const [first] = tokens;
  if (!first) return [];
  const [conditionsEnd, systemStart] = hasLead(first, tokens) ? findSystem(tokens) : [0, 0];
  const system = trim(tokens.slice(systemStart));
  const conditions = parseConditions(tokens.slice(0, conditionsEnd));
  return system.length > 0 ? [...conditions, { role: 'system', ...spanOf(system) }] : conditions;
}

/** Drops a leading label, as in "Performance: the cache shall…". */
function withoutLabel(tokens: Token[]): Token[] {
  const colon = tokens.findIndex(({ kind }) => kind === 'colon');
  const label = tokens.slice(0, Math.max(0, colon));
  const spaced = (tokens[colon + 1]?.start ?? 0) > (tokens[colon]?.end ?? 0);
  return spaced && !label.some(({ word }) => roleOf(word)) ? tokens.slice(colon + 1) : tokens;
}

function hasLead(first: Token, tokens: Token[]): boolean {
  if (isKeyword(first.word) || tokens.some(({ word, upperCase }) => upperCase && isKeyword(word)))
    return true;
  const marked = tokens.some(
    ({ kind, word, upperCase }) => kind === 'comma' || word === 'then' || (upperCase && word === 'the'),
  );
  if (marked) return PREPOSITIONS.has(first.word) || roleOf(first.word) !== undefined;
  return first.word === 'whenever' || (first.word === 'for' && DETERMINERS.has(tokens[1]?.word ?? ''));
}

/** Where the conditions end and the system starts, by the surest sign that the sentence gives. */
function findSystem(tokens: Token[]): [number, number] {
  const comma = findComma(tokens);
  const then = tokens.findLastIndex(
    ({ word, upperCase }, index) => word === 'then' && (upperCase || tokens[index - 1]?.word !== 'and'),
  );
  const after = trim(tokens.slice(then + 1))[0]?.word ?? '';
  // In "When it opens, then closes, the lid shall…" and "THEN, if dark, it shall…", conditions go on past "then".
  const passed =
    comma > then + 1 && (isKeyword(after) || !(tokens[then]?.upperCase || DETERMINERS.has(after)));
  if (then > 0 && !passed) return [then, then + 1];
  const capitals = tokens.findLastIndex(({ word, upperCase }) => upperCase && word === 'the');
  if (capitals > Math.max(comma, 1) && tokens[capitals - 1]?.word !== 'of') return [capitals, capitals];
  if (comma > 0) return [comma, comma + 1];
  const determiner = tokens.findLastIndex(
    ({ word }, index) => DETERMINERS.has(word) && tokens[index - 1]?.word !== 'of',
  );
  const start = determiner > 0 ? determiner : Math.max(1, tokens.length - 1);
  return [start, start];
}

/** The last comma, unless the system holds commas of its own: "…, the name, date, and time shall…". */
function findComma(tokens: Token[]): number {
  const commas = tokens.flatMap(({ kind }, index) => (kind === 'comma' ? [index] : []));
  const next = (comma: number | undefined): string => (comma ? (tokens[comma + 1]?.word ?? '') : '');
  const last = next(commas.at(-1));
  if (!CONTINUATIONS.has(last)) return commas.at(-1) ?? -1;
  if (last !== 'and' && last !== 'or') return commas.at(-2) ?? -1;
  let first = commas.slice(0, -1).findLastIndex((comma) => DETERMINERS.has(next(comma)));
  while (first > 0 && DETERMINERS.has(next(commas[first - 1]))) first--;
  return commas[Math.max(0, first)] ?? -1;
}
