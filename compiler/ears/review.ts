import type { Code } from '../codes';
import type { Span } from '../source';
import { quote } from '../wording';
import { type Clause, isKeyword, type Keyword, type Pattern, parseEars } from './parse';
import { tokenize } from './tokens';

/** Its span is within the sentence. */
export interface Finding extends Span {
  code: Code;
  message: string;
}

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

const RANKS: Record<Keyword, number> = { where: 0, while: 1, when: 2, if: 2 };

const VAGUE = new Set(
  'properly correctly appropriately appropriate adequately adequate reasonably reasonable gracefully quickly efficiently easily user-friendly intuitive seamlessly sufficiently etc'.split(
    ' ',
  ),
);
const ESCAPES = new Set(
  ['where', 'when', 'if', 'as'].flatMap((lead) =>
    ['possible', 'necessary', 'needed', 'appropriate', 'applicable', 'practical', 'feasible'].map(
      (word) => `${lead} ${word}`,
    ),
  ),
);

/** All that is wrong or weak in a requirement. */
export function reviewSentence(text: string): Finding[] {
  const sentence = parseEars(text);
  const whole = { start: 0, end: text.trimEnd().length };
  switch (sentence.kind) {
    case 'invalid': {
      const message = `${quote(text.trim())} is not a requirement: ${LACKS[sentence.lacks]}. Write it as "${FORMS[sentence.nearest]}".`;
      return [{ ...whole, code: 'ears-syntax', message }];
    }
    case 'unparsed':
      return [
        {
          ...whole,
          code: 'ears-unparsed',
          message: 'This sentence is not in English, so it is kept as written and its form is not checked.',
        },
      ];
    case 'scenario':
      return [
        {
          ...whole,
          code: 'ears-scenario',
          message: `Given/When/Then describes one example, not a rule. Write it as "${FORMS.complex}".`,
        },
      ];
    default: {
      const { start, end, word } = sentence.modal;
      const weak = `${quote(text.slice(start, end))} is not the EARS word for a requirement. Write "shall".`;
      const modal: Finding[] = word === 'shall' ? [] : [{ start, end, code: 'ears-modal', message: weak }];
      return [...modal, ...reviewOrder(text, sentence.clauses), ...reviewWords(text)];
    }
  }
}

function reviewOrder(text: string, clauses: Clause[]): Finding[] {
  let reached = 0;
  for (const { role, keyword, end } of clauses) {
    if (role === 'response') reached = Infinity;
    if (!keyword || !isKeyword(role)) continue;
    if (RANKS[role] < reached) {
      const clause = quote(text.slice(keyword.start, end));
      const fix =
        reached === Infinity
          ? 'Move it to the start of the sentence.'
          : 'The order is where, while, then when or if.';
      return [
        {
          start: keyword.start,
          end,
          code: 'ears-order',
          message: `The clause ${clause} is out of order. ${fix}`,
        },
      ];
    }
    reached = RANKS[role];
  }
  return [];
}

function reviewWords(text: string): Finding[] {
  return tokenize(text).flatMap(({ word, start, end }, index, tokens): Finding[] => {
    const before = tokens[index - 1];
    if (before && ESCAPES.has(`${before.word} ${word}`)) {
      const message = `${quote(text.slice(before.start, end))} lets the requirement go unmet. Remove it, or state the condition.`;
      return [{ start: before.start, end, code: 'ears-vague', message }];
    }
    if (!VAGUE.has(word)) return [];
    const message = `${quote(text.slice(start, end))} is vague. Say what can be observed or measured.`;
    return [{ start, end, code: 'ears-vague', message }];
  });
}
