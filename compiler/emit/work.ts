import type { Fields, Work } from '../plan';
import type { Mapping, Node } from '../yaml/tree';
import { emitCommand } from './command';
import type { Site } from './context';
import { emitPrompt, emitPromptFile } from './prompt';
import { emitTemplate } from './text';

interface WorkKind {
  emit(node: Node, site: Site, stage: Mapping): Work;
  /** The stage's outputs when it declares none. */
  outputs?: Fields;
}

/** The keys that make a stage a group, whose work is other stages. */
export const GROUP_KEYS = ['stages', 'uses'];

export function isGroup(stage: Mapping): boolean {
  return GROUP_KEYS.some((key) => stage.entries.has(key));
}

export function isPrompt(stage: Mapping): boolean {
  return stage.entries.has('prompt') || stage.entries.has('prompt-file');
}

/** Whether it starts a process, which may change files and have effects. */
export function isProcess(work: Work | null): boolean {
  return work?.kind === 'run' || work?.kind === 'prompt';
}

/** Each kind of work that a stage does itself, by its key. */
export const WORK: Record<string, WorkKind> = {
  run: { emit: (node, site) => ({ kind: 'run', command: emitCommand(node, site) }) },
  prompt: { emit: emitPrompt },
  'prompt-file': { emit: emitPromptFile },
  ask: {
    emit: (node, site) => ({ kind: 'ask', message: node.kind === 'scalar' ? emitTemplate(node, site) : [] }),
    outputs: { answer: { type: 'string' } },
  },
};
