// What expressions can name in each place.
import type { Declaration } from '../draft';
import { DYN, fieldsType, type Members, members, STRING, type Type } from '../expressions/types';
import type { Fields } from '../plan';
import { quote } from '../wording';
import type { Context, Site } from './context';

const SEES = {
  'pipeline env': ['inputs', 'run', 'stage', 'attempt', 'feedback'],
  'pipeline output': ['inputs', 'run', 'stages'],
  hook: ['inputs', 'run'],
  condition: ['inputs', 'run', 'stage', 'stages'],
  work: ['inputs', 'run', 'stage', 'stages', 'attempt', 'feedback'],
  verdict: ['inputs', 'run', 'stage', 'stages', 'attempt', 'feedback', 'outputs'],
};

const IN_ATTEMPT = 'It exists only during an attempt at a stage, which starts after "if" is read.';

const ABSENT = new Map(
  Object.entries({
    stage: 'It exists only inside a stage.',
    stages:
      'The pipeline\'s "env" also applies before any stage has finished. Move this variable to a stage\'s "env".',
    attempt: IN_ATTEMPT,
    feedback: IN_ATTEMPT,
    outputs:
      'Only "expect" and an "approve" message see a stage\'s own outputs. For an earlier stage\'s, write stages.ID.outputs.',
    env: 'Expressions cannot read environment variables. Declare an input, or use the variable in a script.',
  }).map(([name, reason]) => [name, `${quote(name)} cannot be read here. ${reason}`]),
);

const STATUS: Type = { kind: 'string', options: ['passed', 'failed', 'skipped'] };

export type Sites = (kind: keyof typeof SEES, stage?: Declaration) => Site;

export function createSites(context: Context, inputs: Fields | undefined): Sites {
  const { stages, unsound, declared } = context;
  const typeOf = (noun: string, fields: Fields | undefined): Type =>
    fields ? fieldsType(noun, fields, unsound) : DYN;
  const stagesType: Members = {
    kind: 'members',
    noun: 'stage',
    about: {},
    names: () => stages.keys(),
    get(id) {
      const stage = stages.get(id);
      if (!stage) return context.idsUnknown ? DYN : undefined;
      const outputs = { ...typeOf('output', stage.outputs), about: { stage: id, outputs: true as const } };
      return { ...members('field', { status: STATUS, outputs, artifacts: STRING }), about: { stage: id } };
    },
  };
  const shared: Record<string, Type> = {
    inputs: typeOf('input', inputs),
    run: members('field', { id: STRING }),
    stage: members('field', { path: STRING }),
    stages: stagesType,
    attempt: { kind: 'int' },
    feedback: STRING,
  };
  return (kind, stage) => {
    const variables = new Map(
      SEES[kind].map((name) => [name, shared[name] ?? typeOf('output', stage?.outputs)]),
    );
    return { ...context, stage, names: { variables, absent: ABSENT, declared } };
  };
}
