// A command of a pipeline, whether a script or a list, as the simple commands that it runs.
import { split } from '../expressions/split';
import type { Source, Span } from '../source';
import { locate } from '../yaml/locate';
import { type Scalar, scalars } from '../yaml/tree';
import type { Written } from './commands';
import { dialectOf } from './dialect';
import { type Simple, scan } from './scan';

export interface Reading {
  commands: Simple[];
  /** From a span of its words to the place in the file. */
  place(span: Span): Span;
}

/** Scripts that people write are far shorter, and a longer one would hold up every key press in an editor. */
const LONGEST_SCRIPT = 64 * 1024;

/** Several rules read a script, and aliases may repeat it. */
const scanned = new WeakMap<Scalar, Simple[]>();

/** Undefined for a script in another language or of great length, and for one that an expression makes an error. */
export function readCommand({ node, shell }: Written, source: Source): Reading | undefined {
  if (node.kind !== 'scalar') {
    const words = scalars(node).map(({ text, start, end }) => ({ text, start, end }));
    return { commands: [{ words, next: ';', redirects: false, substituted: false }], place: (span) => span };
  }
  if (node.text.length > LONGEST_SCRIPT) return undefined;
  if (!dialectOf(shell) || split(node.text).some((part) => typeof part !== 'string')) return undefined;
  const commands = scanned.get(node) ?? scan(node.text).commands;
  scanned.set(node, commands);
  return { commands, place: (span) => locate(source, node, span) };
}
