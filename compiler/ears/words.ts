// Finds the words that leave a requirement open, whatever its form.
import { quote } from '../wording';
import type { Finding } from './finding';
import { tokenize, wordSet } from './tokens';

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
