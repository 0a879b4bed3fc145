import assert from 'node:assert/strict';
import { evaluate, renderText, renderValue } from '../../compiler/expressions/evaluate';
import { planOf } from './support';

const scope = {
  inputs: { n: 5, 'dry-run': false, constructor: 'c', tags: ['a', 'b'], in: 1 },
  run: { id: 'r1' },
  attempt: 2,
  stages: (id) =>
    id === 'run-tests'
      ? { status: 'passed', outputs: { coverage: 80.5, ok: false }, artifacts: '/a' }
      : undefined,
};

function template(text) {
  return planOf(`inputs: { n: number, dry-run: boolean, constructor: string, tags: list, in: number }
stages:
  - { id: run-tests, run: x, outputs: { coverage: number, ok: boolean } }
  - { id: b, run: x, env: { V: ${JSON.stringify(text)} } }
`).stages[1].env.V;
}

describe('a compiled expression', () => {
  for (const [text, value] of [
    ['stages.run-tests.outputs.coverage >= 80', true],
    ['stages.run-tests.outputs.coverage-inputs.n-1', 74.5],
    ['stages.run-tests.outputs.ok', false],
    ['has(stages.run-tests.outputs.ok) && has(inputs.dry-run)', true],
    ['inputs.n / 2', 2.5],
    ['inputs.n * 2.0 == 10 && inputs.n % 2 == 1 && inputs.n in [5]', true],
    ['inputs.n-attempt + inputs.in', 4],
    ['inputs.constructor + ".run-tests }}"', 'c.run-tests }}'],
    ['{"a": {"b": inputs.tags.map(t, t + "!")}}', { a: { b: ['a!', 'b!'] } }],
    ['run.id.matches("^r[0-9]$")', true],
  ]) {
    it(text, () => assert.deepEqual(renderValue(template(`\${{ ${text} }}`), scope), { ok: true, value }));
  }

  it('is written as JSON in text', () => {
    assert.deepEqual(renderText(template('${{ inputs.tags }} $${{ ${{ inputs.n }}'), scope), {
      ok: true,
      value: '["a","b"] ${{ 5',
    });
  });

  it('fails with a message, and is never taken as empty', () => {
    for (const cel of ['inputs.tags[9]', 'inputs.n / 0', 'stages.gone.status', 'feedback', '(']) {
      assert.match(evaluate({ cel }, scope).message, /cannot be evaluated: \w/);
    }
  });
});
