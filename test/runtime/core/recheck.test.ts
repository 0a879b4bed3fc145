import assert from 'node:assert/strict';
import { apply, initialState } from '../../../runtime/core/apply/run-events';
import { decide } from '../../../runtime/core/decide/decide';
import { planOf } from '../../compiler/support';

/** Drives a run in which all work takes a minute and changes the files, and all checks pass. Gives its rechecks. */
function rechecksOf(pipeline, inputs = {}) {
  let [tree, time] = ['tree 0', 0];
  const state = initialState('/run', {
    type: 'run-started',
    ...{ id: 'run', seed: 'seed', plan: planOf(pipeline), inputs, head: null, tree, time },
    location: { workspace: '/project', pipeline: 'pipeline.yaml', sources: [] },
    coverage: { nested: [] },
  });
  const record = (event) => apply(state, { ...event, time });
  const rechecks = [];
  while (!state.rest) {
    const next = decide(state, new Set());
    if (!Array.isArray(next)) {
      record(next.event);
      continue;
    }
    const [act] = next;
    const { type, stage, files, clean } = act;
    if (type === 'work') {
      time += 60_000;
      tree = `tree ${time}`;
      record({ type: 'work-finished', stage, tree, outputs: {} });
    } else if (type === 'check') {
      for (const { id } of act.criteria)
        record({ type: 'verdict-given', stage, criterion: id, verdict: 'passed', tree, after: tree });
    } else {
      assert.equal(type, 'recheck');
      rechecks.push(act);
      for (const { criteria } of act.steps) {
        const findings = criteria.map(({ key }) => ({ key, verdict: 'passed', tree }));
        record({ type: 'recheck-judged', stage, files, clean, log: criteria[0].stage, findings });
      }
    }
  }
  assert.equal(state.rest.status, 'passed');
  return rechecks;
}

const TOP = 'version: 2\ndefaults: { guard: off }\ninputs: { items: list }\nstages:\n';
const items = Array.from({ length: 1000 }, (_, index) => `n${index}`);

describe('deciding on rechecks', () => {
  it('makes one check for each effect, however many instances have proven it', () => {
    const rechecks = rechecksOf(
      `${TOP}  - id: each
    for-each: \${{ inputs.items }}
    stages:
      - { id: fix, run: make, gate: [{ run: make test }] }
      - { id: tidy, run: make }
      - { id: publish, effect: once, run: make }`,
      { items },
    );
    const sizes = new Set(rechecks.map(({ steps }) => steps.flatMap(({ criteria }) => criteria).length));
    assert.deepEqual([rechecks.length, ...sizes], [1001, 1]);
  });

  it("gives all the instances' own commands to one act, and one command all its matches", () => {
    const each = (criterion) =>
      `${TOP}  - { id: each, for-each: '\${{ inputs.items }}', run: make, gate: [${criterion}] }\n  - { id: tidy, run: make }`;
    const shape = (criterion) =>
      rechecksOf(each(criterion), { items }).map(({ steps }) => [steps.length, steps[0].criteria.length]);
    assert.deepEqual(shape(`{ run: [make, '\${{ item }}'] }`), [[1000, 1]]);
    assert.deepEqual(shape(`{ tests: { run: make test, match: '\${{ item }}' } }`), [[1, 1000]]);
  });

  it("keeps the criterion's time limit, and not that of a group that has ended", () => {
    const [{ steps }] = rechecksOf(
      `${TOP}  - { id: group, timeout: 90s, stages: [{ id: fix, run: make, gate: [{ run: make test, timeout: 5m }] }] }
  - { id: tidy, run: make }`,
      { items: [] },
    );
    assert.deepEqual([steps[0].act.job.timeoutMs, steps[0].act.leftMs], [300_000, Infinity]);
  });
});
