// Work for an agent, written in the pipeline or in a file of its own.
import type { Prompt } from '../plan';
import { entry, type Mapping, type Node } from '../yaml/tree';
import { agentOf } from './agents';
import type { Site } from './context';
import { emitLiteral, emitTemplate } from './text';

type Wording = Pick<Prompt, 'text' | 'readsFeedback'>;

export function emitPrompt(node: Node, site: Site, stage: Mapping): Prompt {
  const agent = agentOf(stage, entry(stage, 'prompt')?.key ?? node, site);
  return { kind: 'prompt', ...emitWording(node, site), agent };
}

export function emitPromptFile(node: Node, site: Site, stage: Mapping): Prompt {
  const agent = agentOf(stage, entry(stage, 'prompt-file')?.key ?? node, site);
  if (node.kind === 'scalar') emitLiteral(node, 'prompt-file', site.report);
  const file = node.kind === 'scalar' ? site.file.prompts.get(node.text)?.file : undefined;
  const { text, readsFeedback } = emitWording(file?.text, { ...site, report: file?.report ?? site.report });
  // As in YAML, how a file ends its lines does not change the plan.
  const lines = text.map((part) => (typeof part === 'string' ? part.replace(/\r\n?/g, '\n') : part));
  return { kind: 'prompt', text: lines, readsFeedback, agent };
}

function emitWording(node: Node | undefined, site: Site): Wording {
  const read = new Set<string>();
  const text = node?.kind === 'scalar' ? emitTemplate(node, { ...site, read }) : [];
  return { text, readsFeedback: read.has('feedback') };
}
