// In unquoted text, " #" starts a comment. This finds comments that were probably meant as part of the text.

import type { Source, Span } from '../files/source';
import { startsWithIgnore } from '../reporting/ignores';
import type { Scalar } from './tree';

/** The comment after unquoted text, where it reads like the rest of that text. */
export function accidentalComment(source: Source, node: Scalar, kind: 'sentence' | 'code'): Span | undefined {
  if (node.style !== 'plain' || !source.text.startsWith(' #', node.end)) return undefined;
  const start = node.end + 1;
  const comment = source.slice({ start, end: source.lineAt(start).end }).trimEnd();
  const cut = kind === 'code' ? hasOpenQuote(node.text) : continuesSentence(node.text, comment);
  return cut ? { start, end: start + comment.length } : undefined;
}

function hasOpenQuote(code: string): boolean {
  return /["']/.test(code.replace(/\\.|"(?:[^"\\]|\\.)*"|'[^']*'/g, ''));
}

function continuesSentence(sentence: string, comment: string): boolean {
  if (/[.?!。]$/.test(sentence) || startsWithIgnore(comment)) return false;
  return /^#\S|[.?]$|\bshall\b/i.test(comment) || /\b(?:the|an?|of|with|by|to|in|is|and|or)$/i.test(sentence);
}
