// Snippets for whole parts of a pipeline. Each is valid with its placeholders left in.
import { CompletionItemKind } from 'vscode-languageserver';
import { EVIDENCE_KEYS, EVIDENCE_KINDS, evidenceTaking } from '../../compiler/kinds';
import { type Frame, frameAt, type Step, topOf } from './cursor';
import { canTake } from './keys';
import { type Request, schemaAt, written } from './request';
import { escapeSnippet, type Suggestion } from './suggestion';

const SENTENCE = 'require: The ${1:project} shall ${2:pass its tests}.';

const PIPELINE = `name: \${1:my-pipeline}

stages:
  - id: \${2:build}
    run: \${3:npm run build}
    gate:
      - require: The \${4:project} shall \${5:pass its tests}.
        run: \${6:npm test}`;

const STAGES = {
  run: ['A stage that runs a command', 'id: ${1:build}\nrun: ${2:npm run build}'],
  prompt: ['A stage for an agent', 'id: ${1:implement}\nprompt: ${2:Carry out PLAN.md.}'],
  ask: ['A stage that asks a person', 'id: ${1:choose}\nask: ${2:Which version is next?}'],
  group: ['A group of stages', 'id: ${1:release}\nstages:\n  - id: ${2:build}\n    run: ${3:npm run build}'],
  'for-each': [
    'A stage with an instance for each item',
    'id: ${1:test}\nfor-each: [${2:api, web}]\nenv:\n  ITEM: \\${{ item }}\nrun: ${3:npm test -w "\\$ITEM"}',
  ],
} as const;

function response(field: number): string {
  return `\${${field}:system} shall \${${field + 1}:respond}.`;
}

const EARS = [
  ['The … shall', 'ubiquitous', 'It holds at all times.', `The ${response(1)}`],
  ['When …', 'event', 'It answers an event.', `When \${1:an event occurs}, the ${response(2)}`],
  ['While …', 'state', 'It holds during a state.', `While \${1:a state lasts}, the ${response(2)}`],
  [
    'Where …',
    'optional',
    'It holds where a feature is included.',
    `Where \${1:a feature is included}, the ${response(2)}`,
  ],
  ['If …, then', 'unwanted', 'It answers a fault.', `If \${1:a fault occurs}, then the ${response(2)}`],
  [
    'While …, when …',
    'complex',
    'It answers an event during a state.',
    `While \${1:a state lasts}, when \${2:an event occurs}, the ${response(3)}`,
  ],
] as const;

function snippet({ span }: Request, label: string, detail: string, text: string): Suggestion {
  return { label, kind: CompletionItemKind.Snippet, span, detail, text, snippet: true };
}

/** For the mapping at `path`. `frame` holds the keys that it has already. */
export function snippetsAt(request: Request, path: Step[], frame: Frame | undefined): Suggestion[] {
  const schema = schemaAt(path);
  if (!schema || request.caret.frame.flow || request.caret.role === 'key') return [];
  const agents = [...(frameAt(topOf(request.caret.frame), 'agents')?.values.keys() ?? [])].map(String);
  const agent = agents[0] && escapeSnippet(written(request, agents[0]));
  if (frame) {
    const [detail, run] = EVIDENCE_KINDS.run.snippet;
    const gate = `gate:\n  - ${SENTENCE}\n    ${run}`;
    const lacksGate = schema.title === 'stage' && canTake(schema, frame, 'gate');
    return lacksGate ? [snippet(request, 'gate with a criterion', detail, gate)] : [];
  }
  if (schema.title === 'pipeline') return [snippet(request, 'pipeline', 'A stage and its gate', PIPELINE)];
  if (schema.title === 'stage') {
    const choice = agents.length > 1 ? `\nagent: \${3:${agent}}` : '';
    return Object.entries(STAGES)
      .filter(([name]) => name !== 'prompt' || agent)
      .map(([name, [detail, text]]) =>
        snippet(request, `stage: ${name}`, detail, name === 'prompt' ? text + choice : text),
      );
  }
  if (schema.title !== 'criterion') return [];
  const judges = evidenceTaking('agent');
  const kinds = [...EVIDENCE_KEYS.filter((kind) => !judges.includes(kind)), ...(agent ? judges : [])];
  return kinds.map((kind) => {
    const [detail, text] = EVIDENCE_KINDS[kind].snippet;
    return snippet(request, `criterion: ${kind}`, detail, `${SENTENCE}\n${text.split('AGENT').join(agent)}`);
  });
}

/** Snippets for EARS patterns, offered only while the sentence is at most one word. */
export function sentences(request: Request): Suggestion[] {
  const { text, span, caret } = request;
  const { token, frame } = caret;
  if (!/^["']?[a-z]*["']?$/i.test(text.slice(token.start, token.end))) return [];
  const opening = frame.flow && token.style === 'plain' ? '"' : '';
  const closing = token.open ? text.charAt(span.start - 1) : opening;
  return EARS.map(([label, pattern, docs, sentence]) => ({
    ...snippet(request, label, `EARS: ${pattern}`, opening + sentence + closing),
    docs,
  }));
}
