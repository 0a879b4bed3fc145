import { quoteAll } from './wording';

const MOST = 3;
const LONGEST_WORD = 100;

/** The candidates that `word` may be a typo for, best first. */
export function nearest(word: string, candidates: Iterable<string>): string[] {
  return ranked(word, candidates)
    .slice(0, MOST)
    .map(({ candidate }) => candidate);
}

/** The candidate that `word` is a typo for, if one is nearer than all others. */
export function closestMatch(word: string, candidates: Iterable<string>): string | undefined {
  const [best, next] = ranked(word, candidates);
  return best?.score === next?.score ? undefined : best?.candidate;
}

function ranked(word: string, candidates: Iterable<string>): { candidate: string; score: number }[] {
  if (word.length > LONGEST_WORD) return [];
  const typed = fold(word);
  const limit = Math.min(3, Math.max(1, Math.floor(typed.length / 3)));
  const close: { candidate: string; score: number }[] = [];
  for (const candidate of candidates) {
    const known = fold(candidate);
    const edits = Math.abs(known.length - typed.length) > limit ? Infinity : distance(typed, known);
    if (edits <= limit && edits < Math.max(typed.length, known.length))
      close.push({ candidate, score: edits });
    else if (extendsWord(typed, known) || extendsWord(known, typed))
      close.push({ candidate, score: limit + 1 });
  }
  return close.sort((a, b) => a.score - b.score);
}

/** A sentence that offers the near misses of `word`, if it has any. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const close = nearest(word, candidates);
  return close.length > 0 ? `Did you mean ${quoteAll(close, 'or')}?` : undefined;
}

function fold(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, '');
}

function extendsWord(long: string, short: string): boolean {
  return short.length >= 3 && long.startsWith(short);
}

/** Edit distance, in which swapping two neighbours is one edit. */
function distance(a: string, b: string): number {
  let older: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        (above[j] ?? 0) + 1,
        (row[j - 1] ?? 0) + 1,
        (above[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1),
        swapped ? (older[j - 2] ?? 0) + 1 : Infinity,
      );
    }
    [older, above] = [above, row];
  }
  return above[b.length] ?? 0;
}
