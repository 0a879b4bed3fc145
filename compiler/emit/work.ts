import { PROMPT_KEYS } from '../kinds';
import type { Fields, Prompt, Work } from '../plan';
import { entry, type Mapping, type Node } from '../yaml/tree';
import { emitAgentChoice } from './agent-choice';
import { emitCommand } from './command';
import type { Site } from './draft';
import { emitLiteral, emitTemplate } from './text';

type OwnWork = Exclude<Work, { stages: unknown } | { instance: unknown }>;

interface WorkKind {
  emit(node: Node, site: Site, stage: Mapping): OwnWork;
  /** The stage's outputs when it declares none. */
  outputs?: Fields;
}

/** The keys that make a stage a group, whose work is other stages. */
export const GROUP_KEYS = ['stages', 'uses'];

export function isGroup(stage: Mapping): boolean {
  return GROUP_KEYS.some((key) => stage.entries.has(key));
}

export function isPrompt(stage: Mapping): boolean {
  return PROMPT_KEYS.some((key) => stage.entries.has(key));
}

/** Each kind of work that a stage does itself, by its key. */
export const WORK: Record<OwnWork['kind'] | 'prompt-file', WorkKind> = {
  run: { emit: (node, site) => ({ kind: 'run', command: emitCommand(node, site) }) },
  prompt: { emit: emitPrompt },
  'prompt-file': { emit: emitPromptFile },
  ask: {
    emit: (node, site) => ({ kind: 'ask', message: node.kind === 'scalar' ? emitTemplate(node, site) : [] }),
    outputs: { answer: { type: 'string' } },
  },
};

/** A stage takes one of these. */
export const WORK_KEYS = [...Object.keys(WORK), ...GROUP_KEYS];

type Wording = Pick<Prompt, 'text' | 'readsFeedback'>;

function emitPrompt(node: Node, site: Site, stage: Mapping): Prompt {
  const agent = emitAgentChoice(stage, entry(stage, 'prompt')?.key ?? node, site);
  return { kind: 'prompt', ...emitWording(node, site), ...agent };
}

function emitPromptFile(node: Node, site: Site, stage: Mapping): Prompt {
  const agent = emitAgentChoice(stage, entry(stage, 'prompt-file')?.key ?? node, site);
  if (node.kind === 'scalar') emitLiteral(node, 'prompt-file', site.report);
  const file = node.kind === 'scalar' ? site.file.prompts.get(node.text)?.file : undefined;
  const { text, readsFeedback } = emitWording(file?.text, { ...site, report: file?.report ?? site.report });
  // Line endings are normalised, as in YAML, so that they do not change the plan.
  const lines = text.map((part) => (typeof part === 'string' ? part.replace(/\r\n?/g, '\n') : part));
  return { kind: 'prompt', text: lines, readsFeedback, ...agent };
}

function emitWording(node: Node | undefined, site: Site): Wording {
  const read = new Set<string>();
  const text = node?.kind === 'scalar' ? emitTemplate(node, { ...site, read }) : [];
  return { text, readsFeedback: read.has('feedback') };
}
