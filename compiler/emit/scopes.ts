// The names in scope for expressions at each kind of site. The runtime's scopes give them their values.
import { DYN, fieldsType, type Members, members, STRING, type Type } from '../expressions/types';
import type { Field, Fields } from '../plan';
import { quote } from '../reporting/wording';
import { isIncomplete } from '../yaml/tree';
import {
  type Declaration,
  type FileContext,
  findStage,
  listsAround,
  type Site,
  type StageList,
  withGroups,
} from './draft';
import { isPrompt } from './work';

const BEFORE = ['inputs', 'run', 'stage', 'stages'];
const DURING = [...BEFORE, 'attempt', 'feedback'];

const VISIBLE_NAMES = {
  'pipeline env': ['inputs', 'run', 'stage', 'attempt', 'feedback'],
  'pipeline output': ['inputs', 'run', 'stages'],
  hook: ['inputs', 'run'],
  'for-each': BEFORE,
  condition: BEFORE,
  work: DURING,
  result: DURING,
  verdict: [...DURING, 'outputs'],
};

type Kind = keyof typeof VISIBLE_NAMES;

/** Sites that are evaluated after the work, so that in a group they can name its own stages. */
const AFTER_WORK: Kind[] = ['result', 'verdict'];

const IN_ATTEMPT = 'It exists only during an attempt at a stage, which starts after "if" is read.';

const ABSENT = new Map(
  Object.entries({
    stage: 'It exists only inside a stage.',
    stages: 'This also applies before any stage has finished. Move it to a stage.',
    attempt: IN_ATTEMPT,
    feedback: IN_ATTEMPT,
    outputs:
      'Only "expect", "until" and a message see a stage\'s own outputs. For an earlier stage\'s, write stages.ID.outputs.',
    item: 'It exists only in an instance of a stage with "for-each". Another file gets it through "with".',
    index:
      'It exists only in an instance of a stage with "for-each" or "repeat". Another file gets it through "with".',
    env: 'Expressions cannot read environment variables. Declare an input, or use the variable in a script.',
  }).map(([name, reason]) => [name, `${quote(name)} cannot be read here. ${reason}`]),
);

const STATUS: Type = { kind: 'string', options: ['passed', 'failed', 'skipped'] };

export type Sites = (kind: Kind, stage?: Declaration) => Site;

export function createSites(context: FileContext, inputs: Fields | undefined, top: StageList): Sites {
  const { invalidFields, declared } = context;
  const shared: Record<string, Type> = {
    inputs: typeOf('input', inputs, invalidFields),
    run: members('field', { id: STRING }),
    stage: members('field', { path: STRING }),
    attempt: { kind: 'int' },
    feedback: STRING,
  };
  return (kind, stage) => {
    const list = (AFTER_WORK.includes(kind) ? stage?.inside : undefined) ?? stage?.list ?? top;
    const own = (name: string): Type =>
      name === 'stages' ? stagesType(list, invalidFields) : typeOf('output', stage?.outputs, invalidFields);
    const variables = new Map<string, Type>();
    for (const name of VISIBLE_NAMES[kind]) variables.set(name, shared[name] ?? own(name));
    const around = withGroups(kind === 'for-each' ? stage?.list.owner : stage);
    for (const { instances, item } of around.toReversed()) {
      if (instances === 'for-each') variables.set('item', item ?? DYN);
      if (instances) variables.set('index', { kind: 'int' });
    }
    // The spread comes last, where V8 copies it quickest.
    return { stage, list, read: new Set(), names: { variables, absent: ABSENT, declared }, ...context };
  };
}

function typeOf(noun: string, fields: Fields | undefined, invalidFields: Set<Field>): Type {
  return fields ? fieldsType(noun, fields, invalidFields) : DYN;
}

function stagesType(list: StageList, invalidFields: Set<Field>): Members {
  return {
    kind: 'members',
    noun: 'stage',
    about: {},
    names: () => new Set(listsAround(list).flatMap(({ byId }) => [...byId.keys()])),
    get(id) {
      const stage = findStage(list, id);
      if (stage) return stageType(id, stage, invalidFields);
      return listsAround(list).some(({ idsUnknown }) => idsUnknown) ? DYN : undefined;
    },
  };
}

function stageType(id: string, stage: Declaration, invalidFields: Set<Field>): Members {
  const declared = typeOf('output', stage.outputs, invalidFields);
  const outputs = { about: { stage: id, outputs: true as const }, ...declared };
  const item: Type = stage.instances === 'repeat' ? { kind: 'double' } : (stage.item ?? DYN);
  const ofInstance = { instanceOf: id, ...declared };
  const results: Type = {
    kind: 'list',
    element: members('field', { item, status: STATUS, outputs: ofInstance }),
  };
  const each = `${quote(id)} has "for-each", so each instance has its own`;
  const replies = isPrompt(stage.node) || isIncomplete(stage.node);
  const fields =
    stage.instances === 'for-each'
      ? { status: STATUS, results, artifacts: STRING }
      : {
          status: STATUS,
          outputs,
          artifacts: STRING,
          ...(stage.instances && { results }),
          ...(replies && { reply: STRING }),
        };
  const absent = new Map([
    ['outputs', `${each} outputs. Read them as stages.${id}.results.map(r, r.outputs.NAME).`],
    ['results', `${quote(id)} has no "for-each" or "repeat", so it has no "results". Read its "outputs".`],
    [
      'reply',
      stage.instances === 'for-each' && replies
        ? `${each} reply. Declare "outputs", and read them in its "results".`
        : `${quote(id)} has no "prompt", so it has no "reply". Read its "outputs".`,
    ],
  ]);
  return { about: { stage: id }, absent, ...members('field', fields) };
}
