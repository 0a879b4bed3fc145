// Fixes that write one scalar another way, such as a misspelt name.

import { editText } from '../yaml/edit';
import type { Scalar } from '../yaml/tree';
import type { Fix, Report } from './report';
import { closestMatch } from './suggest';
import { quote } from './wording';

export interface Suggestion {
  advice?: string;
  /** The candidate to put in a fix. Set only if it is nearer than all others. */
  meant?: string | undefined;
}

export function suggest(word: string, candidates: () => Iterable<string>, report: Report): Suggestion {
  // The report is asked first, since it limits the number of comparisons.
  const advice = report.didYouMean(word, candidates());
  if (!advice) return {};
  const meant = closestMatch(word, candidates());
  // In "build, test" or "reviewer reads the diff", a name is only the start, and a fix would drop the rest.
  const saysMore = meant !== undefined && /[\s,]/.test(word.trim()) && word.trim().length > meant.length + 1;
  return { advice, meant: saysMore ? undefined : meant };
}

/** A fix that replaces a scalar's whole text. */
export function changeTo(text: string | undefined, node: Scalar, { source }: Report): Fix | undefined {
  if (text === undefined) return undefined;
  const edits = editText(source, node, [{ start: 0, end: node.text.trimEnd().length, text }]);
  return { title: `Change to ${quote(text)}`, edits };
}

export type FixBuilder = (node: Scalar, report: Report) => Fix | undefined;

export function withSlashes(node: Scalar, report: Report): Fix | undefined {
  return changeTo(node.text.replaceAll('\\', '/'), node, report);
}

/** Turns `a, b` into the list `[a, b]`. */
export function asList(node: Scalar, { source }: Report): Fix | undefined {
  const words = node.text
    .split(node.text.includes(',') ? ',' : ' ')
    .map((word) => word.trim())
    .filter(Boolean);
  // A scalar with no key before it is already an item of a list.
  const lead = source.slice({ start: source.lineAt(node.start).start, end: node.start });
  if (node.style === 'block' || /[{\n]/.test(node.text) || !lead.trimEnd().endsWith(':')) return undefined;
  const text = `[${words.map((word) => (/^\w[\w./*-]*$/.test(word) ? word : JSON.stringify(word))).join(', ')}]`;
  return { title: 'Write it as a list', edits: [{ start: node.start, end: node.end, text }] };
}
