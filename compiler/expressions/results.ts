// The strings that an expression can give, where its text shows them, as in `attempt > 1 ? 'strong' : 'cheap'`.
import type { ASTNode } from '@marcbachmann/cel-js';
import type { Span } from '../files/source';
import { cel } from './cel';
import { maskNames } from './split';
import type { Names } from './types';

export interface Results {
  /** Each span is inside the quotes. */
  written: (Span & { text: string })[];
  /** Whether it can give nothing else. */
  complete: boolean;
}

export function resultsOf(source: string, names: Names): Results {
  const results: Results = { written: [], complete: true };
  function visit(node: ASTNode): void {
    const choices = choicesOf(node);
    if (choices) choices.forEach(visit);
    else if (node.op === 'value' && typeof node.args === 'string') {
      const text = node.args;
      const start = source.lastIndexOf(text, node.end - text.length - 1);
      results.written.push(
        start > node.start
          ? { text, start, end: start + text.length }
          : { text, start: node.start, end: node.end },
      );
    } else results.complete = false;
  }
  try {
    visit(cel().parse(maskNames(source, names.declared, names.variables.keys())).ast);
  } catch {
    // The compiler reports what cannot be parsed.
    results.complete = false;
  }
  return results;
}

function choicesOf(node: ASTNode): ASTNode[] | undefined {
  if (node.op === '?:') return node.args.slice(1);
  const holder = node.op === '[]' ? node.args[0] : undefined;
  if (holder?.op === 'list') return holder.args;
  return holder?.op === 'map' ? holder.args.map(([, value]) => value) : undefined;
}
