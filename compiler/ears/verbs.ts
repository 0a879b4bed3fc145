// Finds the verb of a plain statement, so that "shall" can be put before it.
import { DETERMINERS, type Token, wordSet } from './tokens';

/** Verbs that can end a statement. Any other verb in last place is more likely a noun: "the error logs". */
const INTRANSITIVE = wordSet(`
  appear close compile complete continue disappear empty end exist exit expire fail finish load open pass
  persist restart ring stop succeed work`);
const TRANSITIVE = wordSet(`
  accept add allow answer apply ask become block build call check clear contain cover create delete deny
  describe disable display emit enable equal explain generate get give go handle hide hold ignore include keep
  list log make match meet name notify offer prevent print produce provide read receive record redirect refuse
  reject remain remove render reply report respond retry return run save see send serve set show skip start
  stay store support take throw update use validate verify warn write`);
const AUXILIARIES = new Map([
  ['is', 'be'],
  ['are', 'be'],
  ['has', 'have'],
  ['have', 'have'],
  ["isn't", 'not be'],
  ["aren't", 'not be'],
  ["doesn't", 'not'],
  ["don't", 'not'],
]);
/** Words that show a second clause or another tense, for which there is no single safe rewrite. */
const COMPLEX_WORDS = wordSet(
  'that which who whose when while if where unless because but was were had did can cannot could would been',
);
const BEFORE_NOUN = wordSet('the a an each every all any no its their of to in on for with by from and or');
const PLURAL_PRONOUNS = wordSet('i we you they');
const PRONOUNS = wordSet('i we you they it');
const NOUNS_TOO = wordSet(
  'build call check list load log name record report run send set store update write',
);
const ADVERB = /^(?:also|always|either|never|only|still|\w{4,}ly)$/;
const LONGEST_SUBJECT = 4;

export interface Verb {
  start: number;
  end: number;
  /** The form of the verb that follows "shall". */
  infinitive: string;
}

/** Undefined unless exactly one word can be the verb. */
export function findVerb(tokens: Token[]): Verb | undefined {
  const tangled = ({ word }: Token, index: number): boolean =>
    COMPLEX_WORDS.has(word) || (tokens[index - 1]?.word === 'and' && word.endsWith('s'));
  if (tokens.some(tangled) || tokens.some(({ kind }) => kind === 'stop')) return undefined;
  const [verb, other] = tokens.flatMap((_, index) => verbAt(tokens, index) ?? []);
  if (!verb || other) return undefined;
  const subject = tokens.filter(({ start }) => start < verb.start);
  const marked = hasDeterminer(subject) || subject[0]?.word === 'system';
  return isSubject(subject) && (marked || !NOUNS_TOO.has(verb.infinitive)) ? verb : undefined;
}

/** Whether the words are a short noun phrase. A longer one could hide a verb that is not listed here. */
function isSubject(tokens: Token[]): boolean {
  const first = tokens[0]?.word ?? '';
  const isCommand = first === 'test' || TRANSITIVE.has(first);
  if (tokens.length > LONGEST_SUBJECT || (tokens.length > 1 && (isCommand || PRONOUNS.has(first))))
    return false;
  return tokens.every(({ kind, word }, index) => {
    if (kind !== 'word') return kind === 'quoted';
    if (index === 0 && DETERMINERS.has(word)) return true;
    if (BEFORE_NOUN.has(word) || ADVERB.test(word)) return false;
    return index === tokens.length - 1 ? !word.endsWith("'s") : !mayBeVerb(word);
  });
}

function mayBeVerb(word: string): boolean {
  return /[^su']s$/.test(word);
}

/** "a cart with two items", but not "a plugin times out". */
export function isNounPhrase(tokens: Token[]): boolean {
  const end = tokens.findIndex(
    ({ word }, index) => index > 0 && (BEFORE_NOUN.has(word) || COMPLEX_WORDS.has(word)),
  );
  const opens = ['a', 'an', 'no'].includes(tokens[0]?.word ?? '');
  return (
    opens &&
    !findVerb(tokens) &&
    !tokens.slice(0, end < 0 ? undefined : end).some(({ word }) => mayBeVerb(word))
  );
}

function verbAt(tokens: Token[], index: number): Verb | undefined {
  const [before, token, next] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (!before || !token || BEFORE_NOUN.has(before.word)) return undefined;
  const { word, start, end } = token;
  const auxiliary = AUXILIARIES.get(word);
  if (next?.word === 'not' && (auxiliary || word === 'does' || word === 'do'))
    return { start, end: next.end, infinitive: auxiliary ? `not ${auxiliary}` : 'not' };
  if (auxiliary) return next && { start, end, infinitive: auxiliary };
  const plural = PLURAL_PRONOUNS.has(before.word) || (/[^su]s$/.test(before.word) && !isVerbal(before.word));
  const stems = word.endsWith('s')
    ? [word.slice(0, -1), word.replace(/es$/, ''), word.replace(/ies$/, 'y')]
    : [];
  const infinitive = [...(plural ? [word] : []), ...stems.filter((stem) => stem !== word)].find(
    (stem) => INTRANSITIVE.has(stem) || (next && TRANSITIVE.has(stem)),
  );
  return infinitive ? { start, end, infinitive } : undefined;
}

function isVerbal(word: string): boolean {
  return AUXILIARIES.has(word) || word === 'does';
}

/** Whether it says that something is so, rather than only naming it. */
export function isStatement(tokens: Token[]): boolean {
  const relative = tokens.findIndex(({ word }) => COMPLEX_WORDS.has(word));
  return tokens
    .slice(0, relative < 0 ? undefined : relative)
    .some(({ word }) => AUXILIARIES.has(word) || word === 'am' || word === 'exists' || word === 'contains');
}

export function hasDeterminer([first]: Token[]): boolean {
  return DETERMINERS.has(first?.word ?? '') || PLURAL_PRONOUNS.has(first?.word ?? '');
}
