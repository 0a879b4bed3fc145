// The parts of a hover, and its formats. A user's text goes in only through `text`, `code` and `block`, which escape
// it.
import { stripVTControlCharacters } from 'node:util';
import { MarkupKind } from 'vscode-languageserver';
import type { Span } from '../../compiler/files/source';
import { fenceFor, shorten } from '../../compiler/reporting/wording';
import type { LoadedRun } from '../../runtime/reading/detail';
import type { Pipeline } from '../pipeline';
import type { Document } from './document';

export interface Markup {
  kind: MarkupKind;
  /** Escapes text, on one line. */
  text(text: string): string;
  code(text: string): string;
  block(text: string): string;
  /** Makes text bold. It must already be escaped. */
  strong(written: string): string;
  /** Converts Pawl's own Markdown, whose only markup is code spans. */
  docs(markdown: string): string;
  /** The separator between two sections. */
  rule: string;
}

const LONGEST_LINE = 600;

export const PLAIN: Markup = {
  kind: MarkupKind.PlainText,
  text: oneLine,
  code: oneLine,
  block: (text) => printable(text).replace(/^/gm, '  '),
  strong: (written) => written,
  docs: (markdown) => markdown.replaceAll('`', '"'),
  rule: '\n\n',
};

export const MARKDOWN: Markup = {
  kind: MarkupKind.Markdown,
  // Terminal editors show each backslash, so a full stop or a hyphen gets one only where it could start a list or a link.
  text: (text) =>
    oneLine(text).replace(/[\\`*_[\]<>&~|#$@]|:(?=\S)|(?<=^\d{1,9})[.)]|(?<=www)\.|^[-+=]/gi, '\\$&'),
  code(text) {
    const line = oneLine(text);
    const fence = fenceFor(line, 1);
    return line.includes('`') || line === '' ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
  },
  block(text) {
    const lines = printable(text);
    const fence = fenceFor(lines, 3);
    return `${fence}text\n${lines}\n${fence}`;
  },
  strong: (written) => `**${written}**`,
  docs: (markdown) => markdown,
  rule: '\n\n---\n\n',
};

function oneLine(text: string): string {
  return shorten(printable(text).replace(/\s+/g, ' ').trim(), LONGEST_LINE);
}

function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '');
}

export interface HoverRequest {
  document: Document;
  offset: number;
  markup: Markup;
  /** The latest run. */
  runOf(pipeline: Pipeline): LoadedRun | undefined;
}

export interface HoverSection {
  at?: Span;
  /** Entries that are false or undefined are left out. */
  paragraphs: (string | false | undefined)[];
}
