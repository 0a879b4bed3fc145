// What can be told of a pipeline's command, whether it is a script or a list.
import { split } from '../expressions/split';
import type { Source, Span } from '../files/source';
import { remembering } from '../memoize';
import { locate } from '../yaml/locate';
import { type Node, scalars } from '../yaml/tree';
import { type SureSuccess, sureSuccess } from './always-succeeds';
import type { Written } from './commands';
import { dialectOf, stopsAtFailure } from './dialect';
import { type Outside, outsideEffect } from './effects';
import { type Simple, scan } from './scan';

export interface Reading {
  /** The one that can least be repeated. */
  effect: Outside | undefined;
  sendsKey: boolean;
  success: SureSuccess | undefined;
  /** From a span in one of those to its place in the file. */
  place(span: Span): Span;
}

/** Scripts that people write are far shorter, and a longer one would hold up every key press in an editor. */
const LONGEST_SCRIPT = 64 * 1024;

/** Several rules read a command, and aliases may repeat it. */
const readings = { strict: new WeakMap<Node, Reading>(), lax: new WeakMap<Node, Reading>() };

const commandsIn = remembering((script) => scan(script).commands);

/** Undefined for a script in another language or of great length, and for one that holds an expression. */
export function readCommand({ node, shell }: Written, source: Source): Reading | undefined {
  if (node.kind === 'scalar' && (!dialectOf(shell) || node.text.length > LONGEST_SCRIPT)) return undefined;
  const strict = stopsAtFailure(shell);
  const known = readings[strict ? 'strict' : 'lax'];
  const reading = known.get(node) ?? read(node, strict, source);
  if (reading) known.set(node, reading);
  return reading;
}

function read(node: Node, strict: boolean, source: Source): Reading | undefined {
  if (node.kind === 'scalar' && split(node.text).some((part) => typeof part !== 'string')) return undefined;
  const commands: Simple[] =
    node.kind === 'scalar'
      ? commandsIn(node.text)
      : [{ words: scalars(node), next: ';', redirects: false, substituted: false }];
  const effects = commands.flatMap(({ words }) => outsideEffect(words) ?? []);
  return {
    effect: effects.find(({ effect }) => effect === 'once') ?? effects[0],
    sendsKey: commands.some(({ words }) => words.some(({ text }) => text.includes('PAWL_IDEMPOTENCY_KEY'))),
    success: sureSuccess(commands, strict),
    place: (span) => (node.kind === 'scalar' ? locate(source, node, span) : span),
  };
}
