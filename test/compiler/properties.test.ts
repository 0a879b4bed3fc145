// For more cases: PAWL_TEST_CASES=100000 PAWL_TEST_SEED=2
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { compile } from '../../compiler/compile';
import { resolveFields } from '../../compiler/values/fields';
import { apply, initialState } from '../../runtime/core/apply/run-events';
import { decide } from '../../runtime/core/decide/decide';
import planSchema from '../../schema/plan.schema.json';
import { FILES, pipelines } from './arbitrary';
import { EXAMPLES } from './samples';

const SETTINGS = {
  seed: Number(process.env.PAWL_TEST_SEED ?? 1),
  numRuns: Number(process.env.PAWL_TEST_CASES ?? 400),
};
const SCRAPS = [
  '',
  ...'\n|  |\t|- |: |"|\'|[|]|{|}|,|*a|&a |<<: |? |#|!|>|${{|}}|.|\\|(|~|\r|\0|🦀|---| # pawl-ignore: '.split(
    '|',
  ),
  '|',
];
const SAMPLE_VALUES = { string: 'a', number: 1, boolean: true, list: [], object: {} };

const fits = new Ajv({ allowUnionTypes: true }).compile(planSchema);

/** Takes a plan through JSON, as the journal does, and as far as its first acts. */
function start(plan) {
  const stored = JSON.parse(JSON.stringify(plan));
  assert.deepEqual(stored, plan);
  assert.ok(fits(stored), JSON.stringify(fits.errors));
  const required = Object.entries(plan.inputs).filter(([, field]) => field.default === undefined);
  const values = Object.fromEntries(
    required.map(([name, field]) => [name, field.enum?.[0] ?? SAMPLE_VALUES[field.type]]),
  );
  const inputs = resolveFields(plan.inputs, { values }, 'input');
  assert.ok(inputs.ok || required.length > 0, inputs.messages?.join());
  const state = initialState('/store/run', {
    type: 'run-started',
    time: 0,
    id: 'run',
    seed: 'seed',
    plan: stored,
    inputs: inputs.value ?? values,
    location: { workspace: '/project', pipeline: 'pipeline.yaml', sources: [] },
    coverage: null,
    head: null,
    tree: null,
  });
  for (let events = 0; events < 50; events++) {
    const next = decide(state, new Set());
    if (Array.isArray(next)) return assert.ok(next.length > 0 || state.rest, 'The run would hang');
    apply(state, { ...next.event, time: 0 });
  }
}

/** Gives the share of the cases that were accepted. */
function check(cases) {
  let accepted = 0;
  const property = fc.property(cases, ({ file, text }) => {
    const read = (path) => (path === file ? text : (FILES.get(path) ?? readFileSync(path)));
    const { plan, diagnostics } = compile(file, read);
    assert.equal(
      plan === null,
      diagnostics.some(({ severity }) => severity === 'error'),
    );
    for (const { line, column, endLine, endColumn, message } of diagnostics) {
      assert.ok(line >= 1 && column >= 1 && (endLine > line || endColumn >= column), message);
      assert.doesNotMatch(message, /undefined|\[object |\n/);
    }
    if (!plan) return;
    accepted++;
    start(plan);
  });
  fc.assert(property, SETTINGS);
  if (process.env.PAWL_TEST_CASES) console.log(`${accepted} of ${SETTINGS.numRuns} were accepted`);
  return accepted / SETTINGS.numRuns;
}

function mutate(text, { kind, at, from, cut, scrap }) {
  if (kind === 'characters')
    return text.slice(0, at % text.length) + scrap + text.slice((at % text.length) + cut);
  const lines = text.split('\n');
  const [target, donor] = [at % lines.length, lines[from % lines.length]];
  const changed = {
    drop: [],
    insert: [donor, lines[target]],
    indent: [' '.repeat(cut) + lines[target].trimStart()],
    value: [`${lines[target].split(': ')[0]}: ${donor.split(': ').at(-1)}`],
  };
  return lines.toSpliced(target, 1, ...changed[kind]).join('\n');
}

describe('the compiler never throws, and the runtime loads what it accepts', () => {
  it('for pipelines made from the schema', () => {
    const share = check(pipelines.map((pipeline) => ({ file: 'pipeline.yaml', text: stringify(pipeline) })));
    assert.ok(share > 0.2 && share < 0.9, `${share} were accepted`);
  });

  it('for the examples after careless edits', () => {
    const edit = fc.record({
      kind: fc.constantFrom('characters', 'drop', 'insert', 'indent', 'value'),
      at: fc.noBias(fc.nat()),
      from: fc.noBias(fc.nat()),
      cut: fc.nat(10),
      scrap: fc.constantFrom(...SCRAPS),
    });
    const share = check(
      fc
        .tuple(fc.constantFrom(...EXAMPLES), fc.array(edit, { minLength: 1, maxLength: 3 }))
        .map(([{ file, text }, edits]) => ({ file, text: edits.reduce(mutate, text) })),
    );
    assert.ok(share > 0.1 && share < 0.9, `${share} were accepted`);
  });
});
