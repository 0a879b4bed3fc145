// What a shell command prints, as far as its script says, with each character's place in that script.
import type { Span } from '../../../compiler/files/source';
import type { Scanned, SimpleCommand } from '../../../compiler/shell/scan';

export interface Character {
  text: string;
  at: number;
}

/** Stands for text that is known only when the script runs. */
export const UNKNOWN = '\0';

type Script = Scanned & { text: string };

const VARIABLE = /^\$(?:\{[^}]*\}|\w+|[@*#?$!-])/;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '"': '"', '\\': '\\' };

/** `command` is without the reserved words before it. Undefined for any program but the few that print their text. */
export function printedBy({ words, redirections }: SimpleCommand, script: Script): Character[] | undefined {
  const [program, ...rest] = words;
  const lineBreak = { text: '\n', at: words.at(-1)?.end ?? 0 };
  if (program?.text === 'echo') {
    const first = rest.findIndex(({ text }) => !/^-[neE]+$/.test(text));
    const flags = rest.slice(0, first < 0 ? rest.length : first);
    const has = (flag: string): boolean => flags.some(({ text }) => text.includes(flag));
    const line = rest
      .slice(flags.length)
      .flatMap((word) => [{ text: ' ', at: word.start }, ...expanded(word, script, 'word')])
      .slice(1);
    return [...(has('e') ? unescaped(line) : line), ...(has('n') ? [] : [lineBreak])];
  }
  if (program?.text === 'printf') {
    const [format = [], ...values] = rest
      .slice(rest[0]?.text === '--' ? 1 : 0)
      .map((word) => expanded(word, script, 'word'));
    return formatted(unescaped(format), values);
  }
  const input = redirections.findLast(({ operator }) => operator.startsWith('<<'));
  const passesOn =
    program?.text === 'tee' || (program?.text === 'cat' && rest.every(({ text }) => text === '-'));
  if (!input || !passesOn) return undefined;
  const { operator, target, document } = input;
  if (!document) return [...expanded(target, script, 'word'), lineBreak];
  const isQuoted = target.end - target.start !== target.text.length;
  const lines = expanded(document, script, isQuoted ? 'literal' : 'document');
  return operator === '<<-' ? lines.filter(({ text }) => text !== '\t') : lines;
}

/** A word or a here-document without its quotes, and with each expansion as one unknown character. */
function expanded({ start, end }: Span, script: Script, kind: 'word' | 'document' | 'literal'): Character[] {
  const found: Character[] = [];
  let quote = kind === 'literal' ? "'" : kind === 'document' ? '"' : '';
  let decodes = false;
  for (let at = start; at < end; at++) {
    const [text, next] = [script.text.charAt(at), script.text.charAt(at + 1)];
    if (kind === 'word' && (quote ? text === quote : `'"`.includes(text))) quote = quote ? '' : text;
    else if (quote === "'") found.push({ text, at });
    else if (text === '\\' && (!quote || '"$`\\\n'.includes(next))) {
      at++;
      if (next !== '\n') found.push({ text: next, at });
    } else if (!quote && text === '$' && next === "'") decodes = true;
    else if (text === '$' || text === '`') {
      found.push({ text: UNKNOWN, at });
      at = expansionEnd(at, script) - 1;
    } else found.push({ text, at });
  }
  return decodes ? unescaped(found) : found;
}

function expansionEnd(at: number, { text, regions }: Script): number {
  const inside = at + (text[at] === '`' ? 1 : text.startsWith('$((', at) ? 0 : 2);
  const region = regions.find(
    ({ start, quoting }) => start === inside && ['none', 'arithmetic'].includes(quoting),
  );
  return region?.end ?? at + (VARIABLE.exec(text.slice(at))?.[0].length ?? 1);
}

function unescaped(characters: Character[]): Character[] {
  const found: Character[] = [];
  let escapes = false;
  for (const { text, at } of characters) {
    if (escapes) found.push({ text: ESCAPES[text] ?? UNKNOWN, at });
    else if (text !== '\\') found.push({ text, at });
    escapes = !escapes && text === '\\';
  }
  return found;
}

/** `printf` uses its format again until it has no more values. */
function formatted(format: Character[], values: Character[][]): Character[] {
  const parts = [...textOf(format).matchAll(/%[-+ #\d.]*[a-zA-Z]|%%|[\s\S]/g)];
  const left = [...values];
  const round = (): Character[] =>
    parts.flatMap(({ 0: part, index }) =>
      part.length > 1 && part !== '%%' ? (left.shift() ?? []) : (format[index] ?? []),
    );
  const rounds = [round()];
  while (left.length > 0 && left.length < values.length) rounds.push(round());
  return rounds.flat();
}

export function textOf(characters: Character[]): string {
  return characters.map(({ text }) => text).join('');
}
