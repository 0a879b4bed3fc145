// Rewrites a sentence into EARS form. Each function gives nothing where it could change the meaning.
import type { Span } from '../files/source';
import type { Fix } from '../reporting/report';
import {
  type Clause,
  DETERMINERS,
  foldBrackets,
  isKeyword,
  type Keyword,
  type Token,
  tokenize,
  trim,
  wordSet,
} from './tokens';
import { findVerb, hasDeterminer, isNounPhrase, isStatement } from './verbs';

export const RANKS: Record<Keyword, number> = { where: 0, while: 1, when: 2, if: 2 };

/** After one of these words in the response, moving a trailing condition could change the meaning. */
const NARROWING = wordSet('only and or but that to without instead rather');

function tokensOf(text: string, { start, end }: Span): Token[] {
  return trim(foldBrackets(text, tokenize(text)).filter((token) => token.start >= start && token.end <= end));
}

function onOneLine(text: string): string {
  return text.replace(/\s+/g, (blank) => (/[\r\n]/.test(blank) ? ' ' : blank));
}

/** A word in the letter case of the one that it replaces. */
function matchCase(model: string, word: string): string {
  if (model === model.toUpperCase()) return word.toUpperCase();
  return /^\p{Lu}/u.test(model) ? word.charAt(0).toUpperCase() + word.slice(1) : word;
}

/** Replaces a weak modal with "shall". Not "may", which permits rather than obliges. */
export function withShall(text: string, modal: Token): Fix | undefined {
  if (modal.word === 'may') return undefined;
  const again = tokenize(text).filter(
    ({ word, start }, index, tokens) =>
      word === modal.word && start > modal.start && ['and', 'but'].includes(tokens[index - 1]?.word ?? ''),
  );
  const shall = modal.word.endsWith("n't") ? 'shall not' : 'shall';
  return {
    title: `Write "${shall}"`,
    edits: [modal, ...again].map(({ start, end }) => ({
      start,
      end,
      text: matchCase(text.slice(start, end), shall),
    })),
  };
}

export function reorderClauses(text: string, clauses: Clause[]): Fix | undefined {
  const [first, last] = [clauses[0], clauses.at(-1)];
  const system = clauses.find(({ role }) => role === 'system');
  const response = clauses.find(({ role }) => role === 'response');
  if (!first || !last || !system || !response || first.role === 'scope') return undefined;
  const trails = last !== response;
  const narrowed = ({ kind, word }: Token): boolean => kind === 'comma' || NARROWING.has(word);
  const goesOn = /[–—]|\bwithout\b/.test(text.slice(response.start, last.end));
  if (trails && (goesOn || tokensOf(text, response).some(narrowed))) return undefined;

  const start = first.keyword?.start ?? first.start;
  const conditions = clauses
    .flatMap(({ role, keyword, ...span }) => (keyword && isKeyword(role) ? [{ role, keyword, ...span }] : []))
    .sort((a, b) => RANKS[a.role] - RANKS[b.role]);
  const capitals = /^[A-Z]{2,} /.test(text.slice(start)) && text.includes('SHALL');
  const cased = (word: string, opens: boolean): string =>
    capitals ? word.toUpperCase() : opens ? matchCase('Aa', word) : word;
  const lead = conditions.map(
    ({ keyword, start, end }, index) => `${cased(keyword.word, index === 0)} ${text.slice(start, end)}, `,
  );
  const then = conditions.at(-1)?.role === 'if' ? `${cased('then', false)} ` : '';
  const main = text
    .slice(system.start, trails ? response.end : system.end)
    .replace(/^[A-Z][a-z]*(?= )/, (word) =>
      DETERMINERS.has(word.toLowerCase()) ? word.toLowerCase() : word,
    );
  return {
    title: 'Put the clauses in order',
    edits: [
      { start, end: trails ? last.end : system.end, text: onOneLine(`${lead.join('')}${then}${main}`) },
    ],
  };
}

/** "Given" becomes "While", and the outcome gets its "shall" unless it has one. */
export function fromScenario(text: string, clauses: Clause[], hasShall: boolean): Fix | undefined {
  const [given] = clauses;
  const outcome = clauses.at(-1);
  if (!given?.keyword || !outcome) return undefined;
  const state = tokensOf(text, given);
  const stated = isStatement(state);
  const shall = hasShall ? [] : shallEdits(text, tokensOf(text, outcome));
  if (!shall || !(stated || isNounPhrase(state))) return undefined;
  const { start, end } = given.keyword;
  const opening = `${matchCase(text.slice(start, end), 'while')}${stated ? '' : ' there is'}`;
  const edits = [{ start, end, text: opening }, ...shall];
  const [comma, then, subject] = tokenize(text).filter(({ start }) => start >= (clauses.at(-2)?.end ?? 0));
  if (!hasShall && comma?.kind === 'comma' && then?.word === 'then' && subject?.kind === 'word')
    edits.splice(1, 0, { start: then.start, end: subject.end, text: text.slice(subject.start, subject.end) });
  return { title: 'Write it in EARS form', edits };
}

/** Adds "shall" to a plain statement, such as "tests pass" or "When a coin drops, the till counts it". */
export function fromStatement(text: string): Fix | undefined {
  const tokens = tokensOf(text, { start: 0, end: text.length });
  const [first] = tokens;
  if (!first) return undefined;
  const conditional = isKeyword(first.word);
  const then = tokens.findLastIndex(({ word }) => word === 'then');
  const commas = tokens.flatMap(({ kind }, index) => (kind === 'comma' ? [index] : []));
  const split = then > 0 ? then : commas.length === 1 ? commas[0] : undefined;
  if (conditional && split === undefined) return undefined;
  const edits = shallEdits(text, conditional ? tokens.slice((split ?? 0) + 1) : tokens);
  if (!edits) return undefined;
  const { start, end } = first;
  const written = text.slice(start, end);
  // Only a lower-case first word is changed: a capitalised one may be a name, which takes no article.
  if (/^[a-z]+$/.test(written)) {
    const opening = conditional || hasDeterminer(tokens) ? matchCase('Aa', written) : `The ${written}`;
    edits.unshift({ start, end, text: opening });
  }
  return { title: 'Write it in EARS form', edits };
}

function shallEdits(text: string, statement: Token[]): Fix['edits'] | undefined {
  const verb = findVerb(statement);
  const shall = /^\s*(?:WHEN|WHILE|WHERE|IF|GIVEN|THE) /.test(text) ? 'SHALL' : 'shall';
  return verb && [{ start: verb.start, end: verb.end, text: `${shall} ${verb.infinitive}` }];
}
