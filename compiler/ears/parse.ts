// sentence    = requirement | scenario
// requirement = [label ":"] [scope ","] {condition} ["then"] system modal response {condition}
// scenario    = "given" text {condition} "then" text
// scope       = preposition text                                 For all orders, In strict mode
// condition   = ("where" | "while" | "when" | "if" | synonym) text ["," | "and"]
// modal       = "shall" | "must" | "should" | "will" | "may"
//
// Commas and "then" are optional, so the parser finds the modal first and works outwards from it.
import {
  type Clause,
  DETERMINERS,
  foldBrackets,
  isKeyword,
  type Keyword,
  parseConditions,
  roleOf,
  spanOf,
  type Token,
  tokenize,
  trim,
  wordSet,
} from './tokens';

export type Pattern = 'ubiquitous' | 'event' | 'state' | 'optional' | 'unwanted' | 'complex';

export type Sentence =
  | { kind: 'requirement'; pattern: Pattern; clauses: Clause[]; modal: Token }
  /** Given, when, then, with no "shall". Its response is all that follows "then". */
  | { kind: 'scenario'; clauses: Clause[] }
  /** In another script, with no English "shall". */
  | { kind: 'unparsed' }
  | { kind: 'invalid'; lacks: 'shall' | 'system' | 'response' | 'condition'; nearest: Pattern };

const PATTERNS: Record<Keyword, Pattern> = {
  where: 'optional',
  while: 'state',
  when: 'event',
  if: 'unwanted',
};
/** The modals accepted in place of "shall", in order of preference. */
const WEAK_MODALS = ["must should mustn't shouldn't", "will won't", 'may'].map(wordSet);

export function parseEars(text: string): Sentence {
  const tokens = foldBrackets(text, tokenize(text));
  const words = tokens.map(({ word }) => word);
  const opening = words.find((word) => word !== '') ?? '';
  const then = words.findIndex((word, index) => word === 'then' && words[index - 1] !== 'and');
  if (opening === 'given' && then > 0 && !words.includes('shall')) {
    const conditions = parseConditions(tokens.slice(words.indexOf('given'), then));
    const response = spanOf(trim(tokens.slice(then + 1)), text.length);
    return { kind: 'scenario', clauses: [...conditions, { role: 'response', ...response }] };
  }

  const nearest = isKeyword(opening) ? PATTERNS[opening] : 'ubiquitous';
  const at = findModal(tokens, isKeyword(opening));
  const modal = tokens[at];
  if (!modal)
    return isOtherScript(text) ? { kind: 'unparsed' } : { kind: 'invalid', lacks: 'shall', nearest };

  const head = parseBeforeModal(tokens.slice(0, at));
  const triggered = head.some(({ role }) => role === 'when' || role === 'if');
  const tail = parseAfterModal(tokens.slice(at + 1), !triggered);
  if (head.some(({ start, end }) => start === end)) return { kind: 'invalid', lacks: 'condition', nearest };
  if (head.at(-1)?.role !== 'system') return { kind: 'invalid', lacks: 'system', nearest };
  if (tail.length === 0) return { kind: 'invalid', lacks: 'response', nearest };

  const clauses = [...head, ...tail];
  const [first, second] = clauses.map(({ role }) => role).filter(isKeyword);
  const pattern = second ? 'complex' : first ? PATTERNS[first] : 'ubiquitous';
  return { kind: 'requirement', pattern, clauses, modal };
}

/** Whether over a tenth of the letters are not Latin. Such a sentence may still keep WHEN, THEN and English names. */
function isOtherScript(text: string): boolean {
  const letters = text.replace(/`[^`]*`|"[^"]*"/g, '').match(/\p{L}/gu) ?? [];
  return letters.filter((letter) => !/\p{Script=Latin}/u.test(letter)).length * 10 > letters.length;
}

/** The index of the main modal. A condition may have its own: "When a job must wait, the queue should…". */
function findModal(tokens: Token[], conditional: boolean): number {
  const shall = tokens.findIndex(({ word }) => word === 'shall');
  if (shall >= 0) return shall;
  const past = conditional ? tokens.findIndex(({ kind, word }) => kind === 'comma' || word === 'then') : -1;
  const found = [past, -1].flatMap((from) =>
    WEAK_MODALS.map((modals) => tokens.findIndex(({ word }, index) => index > from && modals.has(word))),
  );
  return found.find((index) => index >= 0) ?? -1;
}

// The part of a sentence before its modal: conditions, and then the system.

const PREPOSITIONS = wordSet(
  'for in on at with without within under before until unless by across regardless as to otherwise',
);
/** Words that, after a comma, continue the phrase before it. */
const CONTINUATIONS = wordSet('and or which who including such except');

function parseBeforeModal(all: Token[]): Clause[] {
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

// The part of a sentence after its modal: the response, and perhaps a condition on all of it.

/** After these words, a keyword is part of the response: "even if", "only when", "explain how and when". */
const BINDING = wordSet('even as only and or but except that of about for on to a');
/** Words that show that a seeming condition is really more of the response. */
const RESUMING = wordSet('shall must otherwise else then');

function parseAfterModal(tokens: Token[], mayEndInCondition: boolean): Clause[] {
  const body = trim(tokens);
  const verb = body[0]?.word === 'not' ? 1 : 0;
  if (!body.slice(verb).some(({ kind, start, end }) => kind !== 'other' || end - start > 1)) return [];
  const split = mayEndInCondition ? body.findIndex((_, index) => opensCondition(body, index, verb)) : -1;
  const [response, rest] = [body.slice(0, split), body.slice(split)];
  if (split < 0 || !isOneStatement(response) || !isCondition(rest))
    return [{ role: 'response', ...spanOf(body) }];
  return [{ role: 'response', ...spanOf(trim(response)) }, ...parseConditions(rest)];
}

/** Verbs whose object may be a question: "shall record when it ends", "shall check if it exists". */
const ASKING = wordSet(`
  ask check decide describe detect determine display document explain identify indicate know log note record
  report say see show specify state tell test track validate verify`);

function opensCondition(body: Token[], index: number, verb: number): boolean {
  const [before = '', word = '', after = ''] = [-1, 0, 1].map((step) => body[index + step]?.word);
  if (index <= verb || !isKeyword(word)) return false;
  if (body[index]?.upperCase && !BINDING.has(before)) return true;
  if (word === 'where' || after === 'to' || BINDING.has(before)) return false;
  if (word === 'while') return !after.endsWith('ing');
  return !(ASKING.has(before) && (index <= verb + 2 || ['and', 'to'].includes(body[index - 2]?.word ?? '')));
}

function isOneStatement(tokens: Token[]): boolean {
  return !tokens.some(
    ({ kind, word, end }, index) =>
      RESUMING.has(word) || ((kind === 'stop' || kind === 'colon') && tokens[index + 1]?.start !== end),
  );
}

/** Whether trailing words are a condition on the whole response. "when present" or "when a and b when c" is not. */
function isCondition(tokens: Token[]): boolean {
  const comma = tokens.findIndex(({ kind }) => kind === 'comma');
  const length = comma < 0 ? tokens.length : comma;
  const resumes = ({ word }: Token, index: number): boolean => {
    const before = tokens[index - 1];
    if (before?.kind === 'comma') return word.endsWith('ing') || word === 'but' || word === 'so';
    return before !== undefined && isKeyword(word) && before.word !== 'and' && before.word !== 'or';
  };
  return length > 2 && isOneStatement(tokens) && !tokens.some(resumes);
}
