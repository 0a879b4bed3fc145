// The keys that a mapping can still take.
import { CompletionItemKind } from 'vscode-languageserver';
import { GROUP_KEYS, WORK_KEYS } from '../../compiler/emit/work';
import { EVIDENCE_KEYS, evidenceDecidedBy, PROMPT_KEYS, workDoneBy } from '../../compiler/kinds';
import { allows, itemSchema, resolve, type Schema } from '../../compiler/shape/schema';
import { child, entries, scalar } from '../../compiler/yaml/tree';
import { type Frame, type Step, textAt } from './cursor';
import { modelOf, type Request, schemaAt, stageAt } from './request';
import type { Suggestion } from './suggestion';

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
  agent: { protocol: (has) => !has('use'), model: overAcp, mcp: overAcp, permissions: overAcp },
  field: FIELD,
  'pipeline output': FIELD,
};

export function canTake({ title = '' }: Schema, frame: Frame | undefined, key: string): boolean {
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
