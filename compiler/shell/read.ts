// A command of a pipeline, whether a script or a list, as the simple commands that it runs.
import { split } from '../expressions/split';
import type { Source, Span } from '../source';
import { locate } from '../yaml/locate';
import { scalars } from '../yaml/tree';
import type { Written } from './commands';
import { dialectOf } from './dialect';
import { type Simple, scan } from './scan';

export interface Reading {
  commands: Simple[];
  /** From a span of its words to the place in the file. */
  place(span: Span): Span;
}

/** Undefined for a script in another language, and for one that an expression makes an error. */
export function readCommand({ node, shell }: Written, source: Source): Reading | undefined {
  if (node.kind !== 'scalar') {
    const words = scalars(node).map(({ text, start, end }) => ({ text, start, end }));
    return { commands: [{ words, next: ';', redirects: false, substituted: false }], place: (span) => span };
  }
  if (!dialectOf(shell) || split(node.text).some((part) => typeof part !== 'string')) return undefined;
  return { commands: scan(node.text).commands, place: (span) => locate(source, node, span) };
}
