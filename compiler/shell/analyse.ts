// Analyses a pipeline's command, script or list, for outside effects and for sure success.

import { slotsIn } from '../expressions/split';
import type { Source, Span } from '../files/source';
import { memoize } from '../memoize';
import { locate } from '../yaml/locate';
import { type Node, scalars } from '../yaml/tree';
import { dialectOf, stopsAtFailure, type WrittenCommand } from './commands';
import { type OutsideEffect, outsideEffect } from './effects';
import { type SimpleCommand, scan } from './scan';
import { type SureSuccess, sureSuccess } from './sure-success';

export interface CommandFacts {
  /** The command's effect outside the workspace. Of several, a `once` effect is preferred. */
  effect: OutsideEffect | undefined;
  sendsKey: boolean;
  success: SureSuccess | undefined;
  /** Converts the span of `effect` or `success` to a span in the file. */
  place(span: Span): Span;
}

/** Longer scripts are not analysed, since that would slow every key press in an editor. */
const LONGEST_SCRIPT = 64 * 1024;

/** Cached, since several rules analyse a command, and aliases may repeat it. */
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
  if (node.kind === 'scalar' && slotsIn(node.text).length > 0) return undefined;
  const commands: SimpleCommand[] =
    node.kind === 'scalar'
      ? commandsIn(node.text)
      : [{ words: scalars(node), next: ';', redirects: false, redirections: [], substituted: false }];
  const effects = commands.flatMap(({ words }) => outsideEffect(words) ?? []);
  return {
    effect: effects.find(({ effect }) => effect === 'once') ?? effects[0],
    sendsKey: commands.some(({ words }) => words.some(({ text }) => text.includes('PAWL_IDEMPOTENCY_KEY'))),
    success: sureSuccess(commands, strict),
    place: (span) => (node.kind === 'scalar' ? locate(source, node, span) : span),
  };
}
