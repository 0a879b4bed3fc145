// Reads a dotenv file's text. Node's parser gives each value, but is handed one checked assignment at a time:
// given a whole file, it joins a line that it does not understand, and on Node 20 some comments, to the next name.

import { parseEnv } from 'node:util';
import { meantToExpand } from '../../../compiler/values/variables';

export interface Dotenv {
  values: Map<string, string>;
  /** They never quote a line, which may hold a secret. */
  flaws: { line: number; message: string }[];
}

const ASSIGNMENT = /^\s*(?:export\s+)?([A-Za-z_][\w.-]*)\s*=(.*)$/s;
const BLANK = /^\s*(?:#.*)?$/s;

export function parseDotenv(text: string): Dotenv {
  const found: Dotenv = { values: new Map(), flaws: [] };
  const lines = text.split(/\r\n?|\n/);
  for (let index = 0; index < lines.length; index++) {
    const [line, first = ''] = [index + 1, lines[index]];
    if (BLANK.test(first)) continue;
    const [, name, rest = ''] = ASSIGNMENT.exec(first) ?? [];
    if (name === undefined) {
      found.flaws.push({ line, message: 'This line is not NAME=VALUE. Write it so, or start it with "#".' });
      continue;
    }
    const quote = /^\s*(["'`])/.exec(rest)?.[1];
    let written = quote ? rest.trimStart() : rest.replace(/\s+#.*/s, '').trim();
    while (quote && !written.includes(quote, 1) && index + 1 < lines.length) written += `\n${lines[++index]}`;
    const flaw = flawIn(name, written, quote, found.values);
    if (flaw) found.flaws.push({ line, message: `The value of ${name} ${flaw}` });
    else found.values.set(name, read(quote ? written.slice(0, written.indexOf(quote, 1) + 1) : written));
  }
  return found;
}

function read(written: string): string {
  return (parseEnv(`VALUE=${written}\n`) as { VALUE?: string }).VALUE ?? '';
}

/** What tools read in different ways is refused, since a wrong password is hard to see. */
function flawIn(
  name: string,
  written: string,
  quote: string | undefined,
  earlier: Map<string, string>,
): string | undefined {
  if (written.includes('\0')) return 'holds a NUL character. Save the file as UTF-8.';
  if (!quote && /^[\u2018\u201c]/.test(written)) return 'is in curly quotes. Write straight ones.';
  if (!quote && written.includes('#'))
    return 'has a "#". Put the value in quotes, or a space before a comment.';
  const end = quote ? written.indexOf(quote, 1) : written.length;
  if (end < 0) return `opens with ${quote}, which is never closed.`;
  if (!BLANK.test(written.slice(end + 1)))
    return `goes on after its closing ${quote}. To have that character in it, use another kind of quotes around it.`;
  const value = written.slice(quote ? 1 : 0, end);
  return quote !== "'" && meantToExpand(name, value, (other) => earlier.has(other))
    ? 'names a variable, and those are not expanded. Write the value out, or put it in single quotes to keep the "$".'
    : undefined;
}
