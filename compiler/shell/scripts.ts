import type { Draft } from '../emit/draft';
import { slotsIn } from '../expressions/split';
import type { Source } from '../files/source';
import type { Scalar } from '../yaml/tree';
import { commandsOf, variablesOf } from './commands';
import { type Dialect, dialectOf, stopsAtFailure } from './dialect';

/** A script for sh or bash, and where it is written. */
export interface Script {
  source: Source;
  node: Scalar;
  dialect: Dialect;
  stopsAtFailure: boolean;
  /** Whether the pipeline or Pawl sets this variable for it. */
  isSet(name: string): boolean;
}

/** The sh and bash scripts, each once despite aliases. Those with an expression have an error, and are left out. */
export function scriptsOf(drafts: Draft[]): Script[] {
  const scripts = new Map<Scalar, Script>();
  for (const draft of drafts) {
    for (const written of commandsOf(draft)) {
      const { node, shell } = written;
      const dialect = dialectOf(shell);
      if (node.kind !== 'scalar' || !dialect || scripts.has(node)) continue;
      if (slotsIn(node.text).length > 0) continue;
      scripts.set(node, {
        source: draft.report.source,
        node,
        dialect,
        stopsAtFailure: stopsAtFailure(shell),
        isSet: (name) => name.startsWith('PAWL_') || variablesOf(written, draft).has(name),
      });
    }
  }
  return [...scripts.values()];
}
