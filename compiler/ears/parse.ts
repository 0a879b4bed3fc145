// sentence    = requirement | scenario
// requirement = [label ":"] [scope ","] {condition} ["then"] system modal response {condition}
// scenario    = "given" text {condition} "then" text
// scope       = preposition text                                 For all orders, In strict mode
// condition   = ("where" | "while" | "when" | "if" | synonym) text ["," | "and"]
// modal       = "shall" | "must" | "should" | "will" | "may"
//
// Commas and "then" are optional, so the parser finds the modal first and works outwards from it.

import { parseAfterModal } from './after-modal';
import { parseBeforeModal } from './before-modal';
import { type Clause, isKeyword, type Keyword, parseConditions } from './clauses';
import { foldBrackets, spanOf, type Token, tokenize, trim, wordSet } from './tokens';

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
