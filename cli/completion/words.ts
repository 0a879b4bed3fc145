// Reads and writes the words of a command line as bash and zsh do. Nothing is ever expanded.

export type Quote = '' | '"' | "'";

export interface Typed {
  /** The words that are finished, without their quotes. */
  words: string[];
  /** The word at the cursor, so far. */
  current: string;
  /** The quote that is still open in it. */
  open: Quote;
}

export function readWords(line: string): Typed {
  const words: string[] = [];
  let current: string | null = null;
  let open: Quote = '';
  for (let i = 0; i < line.length; i++) {
    const character = line.charAt(i);
    if (open === '' && ' \t\n'.includes(character)) {
      if (current !== null) words.push(current);
      current = null;
      continue;
    }
    current ??= '';
    const escapes = open === '' || (open === '"' && '$`"\\'.includes(line.charAt(i + 1)));
    if (character === '\\' && escapes) current += line.charAt(++i);
    else if (character === open) open = '';
    else if (open === '' && (character === '"' || character === "'")) open = character;
    else current += character;
  }
  return { words, current: current ?? '', open };
}

/** Escapes text so that the shell takes it literally inside the open quote. */
export function escapeIn(open: Quote, text: string): string {
  if (open === "'") return text.replaceAll("'", "'\\''");
  // Between double quotes, a backslash stops history expansion but stays in the word.
  if (open === '"') return text.replace(/[$`"\\]/g, '\\$&').replaceAll('!', '"\\!"');
  return text.replace(/[^\w%+,./\u0080-\uffff-]/g, '\\$&');
}
