// Pieces of Markdown that the sections of a pull request's description share.
import { count, fitText } from '../../../compiler/reporting/wording';
import { writtenPath } from '../../../runtime/summary';
import { code, fitting, prose } from '../markdown-text';
import { screenLines } from '../wording';

/** The parts that fit in `room` bytes, and a line that counts the rest. */
export function within(parts: string[], room: number, noun: string, between = '\n'): string {
  const kept = fitting(parts, room);
  const rest = parts.length - kept;
  return [parts.slice(0, kept).join(between), rest > 0 ? `… and ${count(rest, `more ${noun}`)}.` : '']
    .filter(Boolean)
    .join('\n\n');
}

/** `summary` is HTML, and so must hold no user's text. */
export function folded(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

export function codeList(names: string[], most: number): string {
  const shown = names.slice(0, most).map((name) => code(name, 80));
  return `${shown.join(', ')}${names.length > most ? ` and ${names.length - most} more` : ''}`;
}

/** Names stages. Instances of one stage go by their items, as in "`port` for `a`, `b`". */
export function places(paths: string[], most = 8): string {
  const written = new Set(paths.map(writtenPath));
  const [only = ''] = written;
  if (written.size > 1 || paths.length === 1) return codeList(paths, most);
  return `${code(only, 80)} for ${codeList(paths.map(itemsOf), most)}`;
}

/** The items or rounds in a stage's path. */
export function itemsOf(path: string): string {
  return (path.match(/(?<=\[)[^\]]*/g) ?? [path]).join(', ').replaceAll('%5D', ']');
}

/** Someone's paragraphs and lists, of which nothing else is taken for markup. */
export function paragraphs(source: string, most: number): string {
  const lines = screenLines(fitText(source.trim(), most)).map((line) => {
    const [, bullet, number, rest = ''] = /^\s*(?:([-*•] )|(\d{1,3})[.)] |#{1,6} )?(.*)$/s.exec(line) ?? [];
    return `${bullet ? '- ' : number ? `${number}. ` : ''}${prose(rest)}`;
  });
  return lines.join('\n').replace(/\n{3,}/g, '\n\n');
}

export function quoted(markdown: string): string {
  return markdown.replace(/^/gm, '> ').replace(/ +$/gm, '');
}
