// Pipelines made from the schema, so that a new key is tried as soon as it is there.
import fc from 'fast-check';
import schema from '../../schema/pipeline.schema.json';

/** What the generated pipelines may name. */
export const FILES = new Map(
  Object.entries({
    'used.yaml': 'inputs: { a: { default: x } }\nstages: [{ id: a, run: make }]\n',
    'prompt.md': 'Mend ${{ stage.path }}.\n',
    'spec.md':
      '### Requirement 1\n\n#### Acceptance Criteria\n\n1. THE page SHALL load\n2. WHEN asked THEN the page SHALL print\n',
  }),
);

const NAMES = ['a', 'b', 'c-d', 'constructor', 'toString'];
const ODD = [
  '',
  ' ',
  '__proto__',
  '-1',
  '0',
  '1e999',
  '9'.repeat(20),
  '../x',
  '/',
  '**',
  '[',
  '${{',
  '${{ }}',
  '\ud800',
  '🦀',
  '~',
  'a\nb',
];
const CONDITIONS = [
  'true',
  'attempt > 1',
  '1 / 0 > 0',
  "stages.a.status == 'passed'",
  "inputs.a == 'x'",
  "run.id.matches('(')",
  'index < 1',
];
const TEXTS = [
  'a',
  'b c',
  '${{ run.id }}',
  '${{ inputs.a }}',
  '${{ item }} $${{',
  '${{ [1, 2] }}',
  '${{ stages.a.outputs.a }}',
];

/** Likely texts, by a key or by a definition of the schema. */
const WORDS = {
  ...Object.fromEntries(
    ['name', 'label', 'id', 'criterionId', 'needs', 'agent', 'judge'].map((key) => [key, NAMES]),
  ),
  ...Object.fromEntries(['if', 'expect', 'until'].map((key) => [key, CONDITIONS])),
  ...Object.fromEntries(['variable', 'secrets'].map((key) => [key, ['A', 'B', '__proto__']])),
  ...Object.fromEntries(['command', 'shell'].map((key) => [key, ['make', 'sh -e']])),
  duration: ['1s', '1h30m', '0.5ms', '999999999999d'],
  require: ['The page shall load.', 'If it fails, then the page shall say so.'],
  'for-each': ['[1, 2]', '${{ [] }}', "['a', 'a']", "[{'a': 1}]", '[1 / 0]'],
  value: ["'x'", 'run.id', 'stages.a.status'],
  ref: ['all', '1.1', '1.2'],
  uses: ['used.yaml'],
  'prompt-file': ['prompt.md'],
  requirements: ['spec.md', '${{ run.id }}'],
};

/** For each kind of mapping, keys of which it needs one. */
const NEEDS_ONE = {
  stage: ['run', 'run', 'run', 'prompt', 'prompt-file', 'ask', 'stages', 'uses', 'gate'],
  criterion: ['run', 'expect', 'tests', 'judge', 'approve'],
  agent: ['use', 'command'],
  server: ['command', 'url'],
};

const MOST_DEPTH = 8;

function generate(draw) {
  const below = (count) => draw(count);
  const pick = (choices) => choices[below(choices.length)];

  function mapping(shape, depth) {
    const extra = shape.additionalProperties;
    if (!shape.properties) {
      const key = () => (shape.propertyNames ? value(shape.propertyNames, undefined, 0) : pick(NAMES));
      return Object.fromEntries(
        Array.from({ length: 1 + below(2) }, () => [key(), value(extra, undefined, depth + 1)]),
      );
    }
    const keys = Object.keys(shape.properties);
    const exclusive = NEEDS_ONE[shape.title] ?? [];
    const options = keys.filter((key) => key === 'gate' || !exclusive.includes(key) || below(20) === 0);
    const chosen = [
      ...(shape.required ?? []),
      ...(exclusive.length > 0 ? [pick(exclusive)] : []),
      ...Array.from({ length: depth < MOST_DEPTH && options.length > 0 ? below(3) : 0 }, () => pick(options)),
    ];
    return Object.fromEntries(
      chosen.map((key) => [key, value(shape.properties[key], WORDS[key], depth + 1)]),
    );
  }

  function value(shape, words, depth) {
    if (shape.$ref) {
      const name = shape.$ref.split('/').at(-1);
      return value(schema.definitions[name], words ?? WORDS[name], depth);
    }
    if (depth > 0 && below(60) === 0) return pick([...ODD, null, [], {}, [[]]]);
    if (shape.enum) return pick(shape.enum);
    const types = [shape.type ?? ['string', 'number', 'boolean', 'array', 'null']].flat();
    switch (depth > 2 * MOST_DEPTH ? 'string' : pick(below(4) === 0 ? types : types.slice(0, 2))) {
      case 'object':
        return mapping(shape, depth);
      case 'array':
        return Array.from({ length: 1 + below(2) }, (_, index) => {
          const item = value(shape.items ?? { type: 'string' }, words, depth + 1);
          return item?.id ? { ...item, id: NAMES[index + (index > 0 ? below(4) : 0)] } : item;
        });
      case 'integer':
        return pick([shape.minimum ?? 0, 2, shape.maximum ?? 3]);
      case 'number':
        return words ? pick(words) : pick([1, 2.5, 1e300]);
      case 'boolean':
        return below(2) === 0;
      case 'null':
        return null;
      default: {
        const choices = shape.then?.enum ?? words ?? TEXTS;
        return below(2) === 0 ? choices[0] : pick(choices);
      }
    }
  }

  const given = {
    inputs: { a: { default: 'x' } },
    agents: { a: { use: 'claude' } },
    requirements: 'spec.md',
  };
  return { ...given, ...value(schema, undefined, 0) };
}

export const pipelines = fc.noShrink(
  fc.infiniteStream(fc.noBias(fc.nat())).map((numbers) => generate((count) => numbers.next().value % count)),
);
