// The keys that a mapping can still take.
import { CompletionItemKind } from 'vscode-languageserver';
import { GROUP_KEYS, WORK_KEYS } from '../../compiler/emit/work';
import {
  EVIDENCE_KEYS,
  EVIDENCE_KINDS,
  evidenceDecidedBy,
  evidenceTaking,
  PROMPT_KEYS,
  workDoneBy,
} from '../../compiler/kinds';
import { allows, itemSchema, resolve, type Schema } from '../../compiler/shape/schema';
import { child, entries, scalar } from '../../compiler/yaml/tree';
import { type Frame, frameAt, type Step, textAt, topOf } from './cursor';
import { escapeSnippet, modelOf, type Request, type Suggestion, schemaAt, stageAt, written } from './request';

const NOT_PROMPTS = WORK_KEYS.filter((key) => !PROMPT_KEYS.includes(key));
const NOT_COMMANDS = evidenceDecidedBy('expression', 'agent', 'person');

/** By a schema's title: sets of keys of which one may be written. */
const CHOICES: Record<string, string[][]> = {
  stage: [WORK_KEYS, workDoneBy('instances')],
  criterion: [EVIDENCE_KEYS, ['require', 'ref']],
  agent: [['use', 'command']],
  server: [
    ['command', 'url'],
    ['command', 'headers'],
    ['url', 'env'],
  ],
};

type Applies = (has: (...keys: string[]) => boolean, text: (key: string) => string | undefined) => boolean;

const ownWork: Applies = (has) => !has(...workDoneBy('person'), ...GROUP_KEYS);
const overAcp: Applies = (_has, text) => text('protocol') !== 'stdin';
const FIELD: Record<string, Applies> = {
  items: (_has, text) => text('type') === 'list',
  fields: (_has, text) => text('type') === 'object',
};

/** Keys that have a meaning only beside others. */
const APPLIES: Record<string, Record<string, Applies>> = {
  stage: {
    with: (has) => has('uses'),
    parallel: (has) => has('for-each'),
    agent: (has) => !has(...NOT_PROMPTS),
    model: (has) => !has(...NOT_PROMPTS),
    effect: ownWork,
    'idempotency-key': ownWork,
    probe: (_has, text) => text('effect') === 'once',
    retry: (_has, text) => text('effect') !== 'once',
  },
  criterion: {
    retry: (has) => !has(...NOT_COMMANDS),
    'fails-first': (has, text) => !has(...NOT_COMMANDS) && text('advisory') !== 'true',
    timeout: (has) => !has(...evidenceDecidedBy('expression', 'person')),
    advisory: (has, text) =>
      !has(...evidenceDecidedBy('person')) && text('on-fail') !== 'stop' && text('fails-first') !== 'true',
  },
  guard: {
    judge: (_has, text) => (text('mode') ?? 'judge') === 'judge',
    paths: (_has, text) => text('mode') !== 'off',
  },
  agent: { protocol: (has) => !has('use'), model: overAcp, mcp: overAcp, permissions: overAcp },
  field: FIELD,
  'pipeline output': FIELD,
};

function canTake({ title = '' }: Schema, frame: Frame | undefined, key: string): boolean {
  const has = (...keys: string[]): boolean => keys.some((each) => frame?.values.has(each));
  if (has(key) || CHOICES[title]?.some((keys) => keys.includes(key) && has(...keys))) return false;
  return APPLIES[title]?.[key]?.(has, (each) => textAt(frame, each)) ?? true;
}

/** `frame` is the mapping at `path`, if it has any key yet. */
export function keysAt(request: Request, path: Step[], frame: Frame | undefined): Suggestion[] {
  const { span, caret } = request;
  const schema = schemaAt(path);
  if (!schema) return [];
  const isWith = path.at(-1) === 'with' && schemaAt(path.slice(0, -1))?.title === 'stage';
  const keys = (isWith ? inputsOfUsed(request, path) : schemaKeys(schema)).filter(({ label }) =>
    canTake(schema, frame, label),
  );
  return [...keys.filter(({ required }) => required), ...keys.filter(({ required }) => !required)].map(
    ({ required, after, ...key }) => ({
      ...key,
      kind: CompletionItemKind.Property,
      span,
      detail: [key.detail, required && 'required'].filter(Boolean).join(', '),
      text: key.label + (caret.role === 'key' ? '' : caret.frame.flow ? ': ' : after),
      retrigger: caret.role !== 'key' && key.retrigger === true,
    }),
  );
}

interface Key extends Pick<Suggestion, 'label' | 'detail' | 'docs' | 'quoted' | 'retrigger'> {
  required: boolean;
  /** The text to insert after the key: its colon, and the start of its value. */
  after: string;
}

function schemaKeys({ properties = {}, required = [] }: Schema): Key[] {
  return Object.entries(properties).map(([label, property]) => {
    const value = resolve(property);
    const item = itemSchema(value);
    const opening = item?.title === 'stage' ? ':\n  - id: ' : item?.properties ? ':\n  - ' : ': ';
    return {
      label,
      docs: property.description,
      detail: 'default' in property ? `default: ${property.default}` : undefined,
      required: required.includes(label),
      after: value.type === 'object' ? ':\n  ' : opening,
      retrigger: item?.title !== 'stage' && !(allows(value, 'object') && value.propertyNames),
    };
  });
}

function inputsOfUsed(request: Request, path: Step[]): Key[] {
  const used = stageAt(modelOf(request), path)?.used;
  return entries(child(used?.root, 'inputs'))
    .filter(({ key }) => /^[\w-]+$/.test(key.text))
    .map(({ key, value }) => ({
      label: key.text,
      detail: (value.kind === 'scalar' ? value : scalar(value, 'type'))?.text || 'string',
      quoted: scalar(value, 'description')?.text,
      required: !child(value, 'default'),
      after: ': ',
      retrigger: true,
    }));
}

// Snippets for whole parts of a pipeline. Each is valid with its placeholders left in.

const SENTENCE = 'require: The ${1:project} shall ${2:pass its tests}.';

const PIPELINE = `version: 2
name: \${1:my-pipeline}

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
