// Input that is past each of Pawl's limits: just past, far past, and in the shapes that cost the most to find out.
import { createHash } from 'node:crypto';
import { CLI } from './measure.mjs';

const [MIB, GIB] = [2 ** 20, 2 ** 30];
const PAWL = `'${process.execPath}' '${CLI}'`;

const times = (count, text) => Array.from({ length: count }, (_, i) => text(i)).join('');
const stages = (count, indent = '') => times(count, (i) => `${indent}- { id: s${i}, run: make }\n`);
const chain = (count, stagesOf) =>
  Object.fromEntries(
    Array.from({ length: count + 1 }, (_, i) => [
      i === 0 ? 'pipeline.yaml' : `${i}.yaml`,
      `stages:\n${i < count ? stagesOf(`${i + 1}.yaml`) : stages(1)}`,
    ]),
  );

const list = (count, item = 'a') => `[${`${item},`.repeat(count)}]`;
const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);
const ONE_STAGE = `stages:\n${stages(1)}`;
/** Nearly all the nodes that a pipeline may have, which would take the parser 15 s. */
const BULK = `x-bulk: &bulk ${list(990_000)}\n`;
const withStage = (keys, top = '') => `${top}stages: [${JSON.stringify({ id: 'a', ...keys })}]\n`;
const condition = (text) => withStage({ run: 'make', if: text });
const outputs = (content, then = '') => ({
  'pipeline.yaml': `stages:\n- id: a\n  run: mv all "$PAWL_OUTPUT"\n  outputs: { all: list }\n${then}`,
  all: content,
});
const instances = (count) =>
  outputs(
    `all=[${times(count, (i) => `${i % 1000},`)}0]`,
    '- { id: b, run: make, for-each: stages.a.outputs.all }',
  );
const spec = (files) => ({ 'pipeline.yaml': `version: 2\nrequirements: spec\n${ONE_STAGE}`, ...files });
const criteria = (count) => times(count, (i) => `- **FR-${i}**: The system shall do task ${i}.\n`);
const state = (content) => ({
  'pipeline.yaml': withStage({ run: `${PAWL} state set - < state` }),
  state: content,
});
const step = (bytes) => withStage({ run: `${PAWL} step a -- head -c ${bytes} /dev/zero > /dev/null` });
const report = (content) => ({
  'pipeline.yaml': withStage({
    gate: [{ require: 'It shall pass.', tests: { run: 'mv report "$PAWL_REPORT"' } }],
  }),
  report: content,
});
const agent = (bytes) =>
  withStage(
    { prompt: 'Work.', agent: 'own' },
    `agents: { own: { command: [head, -c, "${bytes}", /dev/zero] } }\n`,
  );
const bundle = (bytes) => {
  const body = `pawl bundle 1\n${'a'.repeat(bytes)}\n`;
  return { bundle: `${body}${createHash('sha256').update(body).digest('hex')}\n` };
};

/**
 * By limit, what the refusal must say and the inputs. Each gives the pipeline or several files, where a number is a
 * size. The command is `validate` unless it says, and `status` is its exit code unless that is 1.
 */
export const LIMITS = {
  'A file, 4 MiB': {
    says: /4 MiB/,
    inputs: {
      'a byte more': () => '#'.repeat(4 * MIB + 1),
      '1 GiB': () => GIB,
      '1 GiB in `uses`': () => ({ 'pipeline.yaml': withStage({ uses: 'b.yaml' }), 'b.yaml': GIB }),
      '1 GiB in `prompt-file`': () => ({ 'pipeline.yaml': withStage({ 'prompt-file': 'b' }), b: GIB }),
      '1 GiB of requirements': () => spec({ 'spec/spec.md': GIB }),
    },
  },
  'Nesting, 64 deep': {
    says: /64 levels/,
    inputs: {
      '2,000,000 block lists': () => '- '.repeat(2_000_000),
      '2,000 block mappings': () => times(2000, (i) => `${' '.repeat(i)}a:\n`),
      '2,000,000 flow lists': () => nested(2_000_000),
      '65 after 990,000 nodes': () => `${BULK}x-b: ${nested(64)}`,
      '100,000 aliases': () => `x-0: &a0 []\n${times(100_000, (i) => `x-${i + 1}: &a${i + 1} [*a${i}]\n`)}`,
      '100 files in `uses`': () => chain(100, (next) => `- { id: a, uses: ${next} }\n`),
    },
  },
  'Nodes, 1,000,000': {
    says: /1,000,000 nodes/,
    inputs: {
      'a flow list of 2,000,000': () => `x-a: ${list(2_000_000)}`,
      'a block list': () => '- a\n'.repeat(1_000_000),
      'empty items': () => '-\n'.repeat(2_000_000),
      'lists in lists': () => `${'- '.repeat(60)}a\n`.repeat(17_000),
      'small mappings': () => list(340_000, '{a: b}'),
      'one mapping': () => times(500_000, (i) => `${i.toString(36)}:\n`),
      anchors: () => `[${times(340_000, (i) => `&${i.toString(36)} [a,a],`)}]`,
      'a syntax error first': () => `a: "\nb:\n${'-\n'.repeat(2_000_000)}`,
      'an alias bomb': () =>
        `x-0: &a0 [a]\n${times(30, (i) => `x-${i + 1}: &a${i + 1} ${list(9, `*a${i}`)}\n`)}`,
      'a merge bomb': () =>
        `x-a: &a\n${times(10_000, (i) => `  k${i}: v\n`)}x-b:\n${'- <<: *a\n'.repeat(10_000)}`,
      '990,000 and an alias': () => `${BULK}x-b: *bulk\n${ONE_STAGE}`,
      '990,000 and inherited `env`': () =>
        `${BULK}env:\n${times(99, (i) => `  K${i}: v\n`)}stages:\n${stages(99)}`,
      '990,000 and a prompt': () => ({
        'pipeline.yaml': withStage({ 'prompt-file': 'b' }, BULK),
        b: 'a'.repeat(MIB),
      }),
      '990,000 in each of 5 files': () => chain(5, (next) => `- { id: a, uses: ${next} }\n${BULK}`),
      '20,000 in each of 60 files': () =>
        chain(60, (next) => `- { id: a, uses: ${next} }\nx-a: ${list(20_000)}`),
      '10,000 requirements in 200 gates': () => ({
        'spec.md': criteria(10_000),
        'pipeline.yaml': `version: 2\nrequirements: spec.md\nstages:\n${times(200, (i) => `- { id: s${i}, gate: [{ ref: all, run: make }] }\n`)}`,
      }),
    },
  },
  'Nodes, in `run`': {
    says: /1,000,000 nodes/,
    command: ['run'],
    status: 2,
    inputs: {
      '990,000 and an alias': () => `${BULK}x-b: *bulk\n${ONE_STAGE}`,
      'small mappings': () => list(340_000, '{a: b}'),
    },
  },
  'Stages, 10,000': {
    says: /10,000 stages/,
    inputs: {
      'one more': () => `stages:\n${stages(10_001)}`,
      '140,000': () => `stages:\n${stages(140_000)}`,
      '100,000 in groups': () =>
        `stages:\n${times(100, (i) => `- id: g${i}\n  stages:\n${stages(1000, '  ')}`)}`,
      'a bomb of `uses`': () => chain(30, (next) => times(9, (i) => `- { id: s${i}, uses: ${next} }\n`)),
    },
  },
  'Instances, 100,000': {
    says: /100,000 instances/,
    inputs: {
      'one more': () => `stages: [{ id: a, run: make, for-each: ${list(100_001)} }]`,
      '990,000': () => `stages: [{ id: a, run: make, for-each: ${list(990_000)} }]`,
    },
  },
  'Instances from an output': {
    says: /100,000 instances/,
    command: ['run'],
    inputs: { 'one more': () => instances(100_000), '2,000,000': () => instances(2_000_000) },
  },
  'An expression, 250 deep and 100,000 nodes': {
    says: /exceed|too long/i,
    inputs: {
      '2,000,000 parentheses': () => condition(`${'('.repeat(2_000_000)}true${')'.repeat(2_000_000)}`),
      '50,001 terms': () => condition(`${'1+'.repeat(50_000)}1`),
      '2,000,000 terms': () => condition(`${'1+'.repeat(2_000_000)}1`),
      '2,000,000 items': () => condition(list(2_000_000)),
    },
  },
  'Requirements, 50,000 lines and 1,000 files': {
    says: /50,000 lines|1,000 specs/,
    inputs: {
      'a line more': () => spec({ 'spec/spec.md': criteria(50_000) }),
      '4,000,000 lines': () => spec({ 'spec/spec.md': '\n'.repeat(4_000_000) }),
      '290,000 comments': () => spec({ 'spec/spec.md': '<!-- `a` -->\n'.repeat(290_000) }),
      'a file more': () =>
        spec(Object.fromEntries(Array.from({ length: 1001 }, (_, i) => [`spec/${i}.md`, criteria(1)]))),
    },
  },
  'A spec to import': {
    says: /4 MiB|50,000 lines|10,000 stages/,
    command: ['import', 'tasks.md'],
    status: 2,
    inputs: {
      '1 GiB': () => ({ 'tasks.md': GIB }),
      '10,001 tasks': () => ({ 'tasks.md': times(10_001, (i) => `- [ ] Do task ${i}\n`) }),
      '49,999 tasks': () => ({ 'tasks.md': times(49_999, (i) => `- [ ] Do task ${i}\n`) }),
      '500,000 tasks': () => ({ 'tasks.md': '- [ ] a\n'.repeat(500_000) }),
    },
  },
  'An input, 64 deep': {
    says: /64 deep/,
    command: ['run', '-i', `all=${nested(60_000)}`],
    status: 2,
    inputs: { '60,000 deep': () => `inputs: { all: list }\n${ONE_STAGE}` },
  },
  'An `env-file`, 1 MiB': {
    says: /over 1 MB/,
    command: ['run'],
    status: 2,
    inputs: { '1 GiB': () => ({ 'pipeline.yaml': `env-file: b\n${ONE_STAGE}`, b: GIB }) },
  },
  'Outputs, 8 MiB and 64 deep': {
    says: /8 MiB|64 deep/,
    command: ['run'],
    inputs: {
      'a byte more': () => outputs(8 * MIB + 1),
      '1 GiB': () => outputs(GIB),
      '4,000,000 deep in an object': () => outputs(`{"all": ${nested(4_000_000)}}`),
      '4,000,000 deep': () => outputs(`all=${nested(4_000_000)}`),
    },
  },
  "A step's output, 4 MiB": {
    says: /4 MiB/,
    command: ['run'],
    inputs: { 'a byte more': () => step(4 * MIB + 1), '256 MiB': () => step(256 * MIB) },
  },
  'A state, 32 MiB and 200 deep': {
    says: /32 MiB|200 deep/,
    command: ['run'],
    inputs: {
      'a byte more': () => state(`"${'a'.repeat(32 * MIB - 1)}"`),
      '17,000,000 numbers': () => state(`[${'0,'.repeat(17_000_000)}0]`),
      '127 MiB': () => state('a'.repeat(127 * MIB)),
      '1 GiB': () => state(GIB),
      '16,000,000 deep': () => state(nested(16_000_000)),
    },
  },
  'A test report that is no XML': {
    says: /not well-formed/,
    command: ['run'],
    inputs: { '1 GiB': () => report(GIB) },
  },
  "An agent's message, 64 MiB": {
    says: /64 MiB/,
    command: ['run'],
    inputs: { '1 GiB': () => agent(GIB) },
  },
  'A line of a bundle, 1 MiB': {
    says: /no line of JSON/,
    command: ['load', 'bundle'],
    status: 2,
    inputs: { 'a byte more': () => bundle(MIB), '64 MiB': () => bundle(64 * MIB) },
  },
};
