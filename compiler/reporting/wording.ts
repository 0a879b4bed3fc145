import type { Json } from '../plan';

const LONGEST_QUOTE = 80;
const LONGEST_LIST = 20;

/** A user's value inside a message: on one line, cut short, with control characters escaped. */
export function quote(value: Json): string {
  const text = JSON.stringify(typeof value === 'string' ? shorten(value, LONGEST_QUOTE) : value);
  return (typeof value === 'string' ? text : shorten(text, LONGEST_QUOTE)).replace(
    /[\u007f-\u009f\u2028\u2029]/g,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Cuts text short, never between the halves of a surrogate pair. */
export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** Text of at most `most` characters, with the ellipsis. */
export function fitText(text: string, most: number): string {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : text;
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** A value as it is typed after `-i name=`. */
export function valueText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** `"a", "b" or "c"`. */
export function quoteAll(values: Iterable<Json>, conjunction: 'and' | 'or'): string {
  const words: string[] = [];
  for (const value of values) {
    if (words.length === LONGEST_LIST) return `${words.join(', ')} ${conjunction} others`;
    words.push(quote(value));
  }
  return listed(words, conjunction);
}

export function listed(words: string[], conjunction: 'and' | 'or'): string {
  return words.length < 2
    ? words.join('')
    : `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}`;
}

/** Backticks that nothing in the text can close, to stand around it in Markdown. */
export function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(shortest, longest + 1));
}

/** The first few of a list of paths or names. */
export function listSome(items: string[], most = 10): string {
  const more = items.length > most ? ` and ${items.length - most} more` : '';
  return items.slice(0, most).join(', ') + more;
}
