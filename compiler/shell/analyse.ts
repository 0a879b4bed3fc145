// What can be told of a pipeline's command, whether it is a script or a list.
import { split } from '../expressions/split';
import type { Source, Span } from '../files/source';
import { memoize } from '../memoize';
import { locate } from '../yaml/locate';
import { type Node, scalars } from '../yaml/tree';
import { type SureSuccess, sureSuccess } from './always-succeeds';
import type { WrittenCommand } from './commands';
import { dialectOf, stopsAtFailure } from './dialect';
import { type OutsideEffect, outsideEffect } from './effects';
import { type SimpleCommand, scan } from './scan';

export interface CommandFacts {
  /** The one that can least be repeated. */
  effect: OutsideEffect | undefined;
  sendsKey: boolean;
  success: SureSuccess | undefined;
  /** From a span in one of those to its place in the file. */
  place(span: Span): Span;
}

/** Scripts that people write are far shorter, and a longer one would hold up every key press in an editor. */
const LONGEST_SCRIPT = 64 * 1024;

/** Several rules read a command, and aliases may repeat it. */
const cache = { strict: new WeakMap<Node, CommandFacts>(), lax: new WeakMap<Node, CommandFacts>() };

const commandsIn = memoize((script) => scan(script).commands);

/** Undefined for a script in another language or of great length, and for one that holds an expression. */
export function analyseCommand({ node, shell }: WrittenCommand, source: Source): CommandFacts | undefined {
  if (node.kind === 'scalar' && (!dialectOf(shell) || node.text.length > LONGEST_SCRIPT)) return undefined;
  const strict = stopsAtFailure(shell);
  const known = cache[strict ? 'strict' : 'lax'];
  const facts = known.get(node) ?? read(node, strict, source);
  if (facts) known.set(node, facts);
  return facts;
}

function read(node: Node, strict: boolean, source: Source): CommandFacts | undefined {
  if (node.kind === 'scalar' && split(node.text).some((part) => typeof part !== 'string')) return undefined;
  const commands: SimpleCommand[] =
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
