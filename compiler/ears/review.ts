import type { Code } from '../codes';
import type { Span } from '../files/source';
import type { Fix } from '../reporting/report';
import { quote } from '../reporting/wording';
import { type Pattern, parseEars, type Sentence } from './parse';
import { fromScenario, fromStatement, RANKS, reorderClauses, withShall } from './rewrite';
import { type Clause, isKeyword, tokenize, wordSet } from './tokens';

const FORMS: Record<Pattern, string> = {
  ubiquitous: 'The <system> shall <response>',
  event: 'When <trigger>, the <system> shall <response>',
  state: 'While <precondition>, the <system> shall <response>',
  optional: 'Where <feature>, the <system> shall <response>',
  unwanted: 'If <trigger>, then the <system> shall <response>',
  complex: 'While <precondition>, when <trigger>, the <system> shall <response>',
};

const LACKS = {
  shall: 'it has no "shall"',
  system: 'nothing before "shall" names the system',
  response: 'no response follows "shall"',
  condition: 'it does not have both a condition and a system',
};

/** All that is wrong or weak in a requirement. */
export function reviewSentence(text: string): Finding[] {
  const sentence = parseEars(text);
  return [...reviewForm(text, sentence), ...(sentence.kind === 'invalid' ? [] : reviewWords(text))];
}

export function reviewForm(text: string, sentence: Sentence): Finding[] {
  const whole = { start: text.length - text.trimStart().length, end: text.trimEnd().length };
  const scenario = (clauses: Clause[], hasShall: boolean): Finding => ({
    ...whole,
    code: 'ears-scenario',
    message: `Given/When/Then describes one example, not a rule. Write it as "${FORMS.complex}".`,
    fix: fromScenario(text, clauses, hasShall),
  });
  switch (sentence.kind) {
    case 'invalid': {
      const message = `${quote(text.trim())} is not a requirement: ${LACKS[sentence.lacks]}. Write it as "${FORMS[sentence.nearest]}".`;
      const fix = sentence.lacks === 'shall' ? fromStatement(text) : undefined;
      return [{ ...whole, code: 'ears-syntax', message, fix }];
    }
    case 'unparsed': {
      const message =
        'This sentence is not in English, so it is kept as written and its form is not checked.';
      return [{ ...whole, code: 'ears-unparsed', message }];
    }
    case 'scenario':
      return [scenario(sentence.clauses, false)];
    case 'requirement': {
      const { modal, clauses } = sentence;
      const findings =
        clauses[0]?.keyword?.word === 'given' ? [scenario(clauses, true)] : reviewOrder(text, clauses);
      if (modal.word === 'shall') return findings;
      const { start, end } = modal;
      const advice = modal.word === 'may' ? 'Write "shall" if it is required.' : 'Write "shall".';
      const message = `${quote(text.slice(start, end))} is not the EARS word for a requirement. ${advice}`;
      return [{ start, end, code: 'ears-modal', message, fix: withShall(text, modal) }, ...findings];
    }
  }
}

function reviewOrder(text: string, clauses: Clause[]): Finding[] {
  let reached = 0;
  for (const { role, keyword, end } of clauses) {
    if (role === 'response') reached = Infinity;
    if (!keyword || !isKeyword(role)) continue;
    if (RANKS[role] < reached) {
      const { start } = keyword;
      const advice =
        reached === Infinity
          ? 'Move it to the start of the sentence.'
          : 'The order is where, while, then when or if.';
      const message = `The clause ${quote(text.slice(start, end))} is out of order. ${advice}`;
      return [{ start, end, code: 'ears-order', message, fix: reorderClauses(text, clauses) }];
    }
    reached = RANKS[role];
  }
  return [];
}

const VAGUE = wordSet(`
  adequate adequately appropriate appropriately correctly easily efficiently etc gracefully intuitive properly
  quickly reasonable reasonably seamless seamlessly smoothly sufficiently user-friendly`);
const ESCAPE_LEADS = wordSet('where wherever when whenever if as');
const ESCAPES = wordSet('possible necessary needed appropriate applicable practical feasible');

export function reviewWords(text: string): Finding[] {
  return tokenize(text).flatMap(({ word, upperCase, start, end }, index, tokens): Finding[] => {
    const [before, next] = [tokens[index - 1], tokens[index + 1]];
    const found = (code: Finding['code'], from: number, advice: string): Finding[] => [
      { start: from, end, code, message: `${quote(text.slice(from, end))} ${advice}` },
    ];
    const undecided = 'marks something that is not decided yet. Decide it, so that it can be checked.';
    if (upperCase && word === 'tbd') return found('ears-placeholder', start, undecided);
    if (upperCase && word === 'clarification' && before?.word === 'needs')
      return found('ears-placeholder', before.start, undecided);
    if (before && ESCAPE_LEADS.has(before.word) && ESCAPES.has(word)) {
      // "as soon as possible" is no clause that could be removed.
      if (before.word === 'as' && tokens[index - 3]?.word === 'as')
        return found('ears-vague', tokens[index - 3]?.start ?? start, 'sets no limit. Give a number.');
      // "When necessary files are missing" states its condition.
      if (index === 1 && next?.kind === 'word' && next.word !== 'the' && next.word !== 'then') return [];
      return found(
        'ears-vague',
        before.start,
        'lets the requirement go unmet. Remove it, or state the condition.',
      );
    }
    return VAGUE.has(word)
      ? found('ears-vague', start, 'is vague. Say what can be observed or measured.')
      : [];
  });
}

/** A problem in a sentence. Its span, and those of its fix, are offsets within the sentence. */
export interface Finding extends Span {
  code: Code;
  message: string;
  fix?: Fix | undefined;
}
