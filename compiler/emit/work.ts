import type { Fields, Work } from '../plan';
import type { Node } from '../yaml/tree';
import { emitCommand } from './command';
import type { Site } from './context';
import { emitTemplate } from './text';

interface WorkKind {
  emit(node: Node, site: Site): Work;
  /** The stage's outputs when it declares none. */
  outputs?: Fields;
}

/** Each kind of work, by its key. */
export const WORK: Record<string, WorkKind> = {
  run: { emit: (node, site) => ({ kind: 'run', command: emitCommand(node, site) }) },
  ask: {
    emit: (node, site) => ({ kind: 'ask', message: node.kind === 'scalar' ? emitTemplate(node, site) : [] }),
    outputs: { answer: { type: 'string' } },
  },
};
