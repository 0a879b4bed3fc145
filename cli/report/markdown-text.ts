// Escapes text for GitHub's Markdown, and has the pieces that the formats written in it share.
import { fenceFor } from '../../compiler/reporting/wording';
import type { RunStatus, StageStatus } from '../../runtime/summary';
import { withoutCiCommands } from '../terminal/safe-text';
import type { Shown } from './condense';
import { oneLine, screenLines } from './wording';

/**
 * Mentions, issues, commits, URLs, emoji and maths. GitHub finds these after rendering the Markdown, so a backslash
 * does not stop them: only a code span does.
 */
const AUTOLINKED = /@|#\d|gh-\d|[0-9a-f]{7}|[^\s.]\.\p{L}{2}|\/\/|:[\w+-]+:|\$/iu;
const BOLD = /(?<=^|\s)\*\*(\w[^*\n]*)\*\*(?=[\s.,:;]|$)/g;
/** A code span counts only between spaces, so that its backticks never touch those of the next word. */
const CODE_OR_WORD = /(\(?)`([^`\s][^`]*)`([).,;:!?]{0,3})(?= |$)|\S+/g;
const SYNTAX = /[\\`*_[\]<>&~#]/g;

export const SIGNS: Record<Shown | RunStatus | StageStatus, string> = {
  passed: '✅',
  qualified: '⚠️',
  failed: '❌',
  error: '❗',
  'advisory-failed': '⚠️',
  stale: '⚠️',
  partial: '⚠️',
  'no-evidence': '⚪',
  waiting: '⏳',
  running: '⏳',
  paused: '⏸️',
  cancelled: '⛔',
  interrupted: '⛔',
  pending: '⚪',
  skipped: '➖',
};

export function code(source: string, most?: number): string {
  const line = withoutCiCommands(oneLine(source, most));
  const fence = fenceFor(line, 1);
  const pad = fence.length > 1 ? ' ' : '';
  return line === '' ? '' : `${fence}${pad}${line}${pad}${fence}`;
}

/** Escapes text for any position in a line, even its start. */
export function text(source: string, most?: number): string {
  return atLineStart(oneLine(source, most).split(' ').map(escapeWord).join(' '));
}

/** The same for words that were written as Markdown. What stands in backticks is code, and bold type is dropped. */
export function prose(source: string, most?: number): string {
  const plain = oneLine(source.replace(BOLD, '$1'), most);
  return atLineStart(
    plain.replace(CODE_OR_WORD, (word, before, inside, after) =>
      inside ? before + code(inside) + after : escapeWord(word),
    ),
  );
}

function escapeWord(word: string): string {
  return AUTOLINKED.test(word) ? asCode(word) : word.replace(SYNTAX, '\\$&');
}

function atLineStart(line: string): string {
  return line.replace(/^(\d+(?=[.)]( |$))|(?=[-+=|:]))/, '$1\\');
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

export function tableHead(...titles: string[]): string {
  return `${row(titles)}\n${row(titles.map(() => '---'))}`;
}

/** How many of the parts, from the first, fit in `room` bytes. */
export function fitting(parts: string[], room: number): number {
  let left = room;
  const over = parts.findIndex((part) => {
    left -= Buffer.byteLength(part) + 2;
    return left < 0;
  });
  return over < 0 ? parts.length : over;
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
