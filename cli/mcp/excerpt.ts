// The part of a command's output that fits in a tool's result.
import { escapeControls } from '../terminal/safe-text';

/** Characters. Some agents cut a longer result themselves, and do not say how to get the rest. */
export const MOST_CHARACTERS = 16_000;

/** Where an excerpt starts: at this character, or so that it holds the end. */
export type Start = number | 'end';

export interface Excerpt {
  text: string;
  /** How many characters come before it. */
  offset: number;
  total: number;
}

/** Reads output of any size, and keeps only the excerpt in memory. Control characters are spelled out. */
export async function readExcerpt(
  output: AsyncIterable<string>,
  start: Start,
  most = MOST_CHARACTERS,
): Promise<Excerpt> {
  let text = '';
  let total = 0;
  for await (const raw of output) {
    const piece = raw.split('\n').map(escapeControls).join('\n');
    if (start === 'end') text = (text + piece).slice(-most);
    else if (text.length < most) text = (text + piece.slice(Math.max(0, start - total))).slice(0, most);
    total += piece.length;
  }
  const offset = start === 'end' ? total - text.length : Math.min(start, total);
  // Cut between lines where one is near, and never inside a character: some clients refuse half of one.
  const partial = start === 'end' && offset > 0 ? /^.{0,500}\n|^\p{Cs}/u : /^\p{Cs}/u;
  const dropped = partial.exec(text)?.[0].length ?? 0;
  if (offset + text.length < total) text = text.replace(/(?<=\n).{1,500}$|\p{Cs}$/u, '');
  return { text: text.slice(dropped), offset: offset + dropped, total };
}

/** The excerpt, and what was cut on either side of it. `advice` says how to get that, if an offset cannot. */
export function withCuts({ text, offset, total }: Excerpt, advice?: string): string {
  if (text === '' && total > 0) return `[The output has only ${total} characters. Give a smaller offset.]`;
  const end = offset + text.length;
  const cut = (characters: number, side: string, from: number): string =>
    `[${characters} ${side} characters are left out. ${advice ?? `To read them, call again with offset ${from}.`}]`;
  return [
    ...(offset > 0 ? [cut(offset, 'earlier', Math.max(0, offset - MOST_CHARACTERS))] : []),
    text.replace(/\n$/, ''),
    ...(end < total ? [cut(total - end, 'later', end)] : []),
  ].join('\n');
}
