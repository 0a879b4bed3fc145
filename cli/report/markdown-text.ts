// Escapes text for GitHub's Markdown.
import { fenceFor } from '../../compiler/reporting/wording';
import { withoutCiCommands } from '../terminal/safe-text';
import { oneLine, screenLines } from './wording';

/**
 * Mentions, issues, commits, URLs, emoji and maths. GitHub finds these after rendering the Markdown, so a backslash
 * does not stop them: only a code span does.
 */
const AUTOLINKED = /@|#\d|gh-\d|[0-9a-f]{7}|[^\s.]\.\p{L}{2}|\/\/|:[\w+-]+:|\$/iu;
const SYNTAX = /[\\`*_[\]<>&~#]/g;

export function code(source: string, most?: number): string {
  const line = withoutCiCommands(oneLine(source, most));
  const fence = fenceFor(line, 1);
  const pad = fence.length > 1 ? ' ' : '';
  return line === '' ? '' : `${fence}${pad}${line}${pad}${fence}`;
}

/** Escapes text for any position in a line, even its start. */
export function text(source: string, most?: number): string {
  return oneLine(source, most)
    .split(' ')
    .map((word) => (AUTOLINKED.test(word) ? asCode(word) : word.replace(SYNTAX, '\\$&')))
    .join(' ')
    .replace(/^(\d+(?=[.)]( |$))|(?=[-+=|:]))/, '$1\\');
}

/** Wraps a word in a code span, leaving the punctuation around it outside. */
function asCode(word: string): string {
  const start = word.startsWith('(') ? 1 : 0;
  const end = word.length - (/[).,;]{1,3}$/.exec(word)?.[0].length ?? 0);
  return word.slice(0, start) + code(word.slice(start, end)) + word.slice(end);
}

export function row(cells: string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}

/** Some lines of a program's output. */
export function block(
  output: string,
  mostLines: number,
  keep: 'first' | 'last' = 'last',
  language = 'text',
): string {
  const lines = screenLines(output).map((line) =>
    withoutCiCommands(line.length > 300 ? `${[...line].slice(0, 299).join('')}…` : line),
  );
  const cut = keep === 'first' ? [...lines.slice(0, mostLines), '…'] : ['…', ...lines.slice(-mostLines)];
  const body = (lines.length > mostLines ? cut : lines).join('\n');
  const fence = fenceFor(body, 3);
  return `${fence}${language}\n${body}\n${fence}`;
}
