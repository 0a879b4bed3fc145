import assert from 'node:assert/strict';
import { compile } from '../../compiler/compile';
import { pawl } from '../support/pawl';
import { repository } from '../support/scratch';
import { describeOnTerminal, Reader } from './reader';

describeOnTerminal('the page on version 2', () => {
  it('shows what a reader who follows it sees', () => new Reader().follow('docs/version-2.md'));

  it('is right that its three keys give back the plan of version 1', () => {
    const planOf = (text) => {
      const { plan, diagnostics } = compile('pipeline.yaml', () => text);
      assert.deepEqual(diagnostics, []);
      // Whether a guard was written down matters only to the files that a pipeline uses.
      return JSON.stringify(plan.stages, (key, value) => (key === 'written' ? undefined : value));
    };
    const pipeline = (top, [wait, guard, recheck] = ['', '', '']) => `${top}
agents: { coder: { use: claude, ${wait} } }
stages:
  - { id: fix, prompt: Fix it., gate: [{ require: The tests shall pass., run: npm test, ${recheck} }], ${guard} }`;
    const old = planOf(pipeline(''));
    assert.notEqual(planOf(pipeline('version: 2')), old);
    assert.equal(planOf(pipeline('version: 2', ['wait: 0s', 'guard: warn', 'recheck: false'])), old);
  });

  it('is right that an OpenSpec file has more criteria, under other ids', () => {
    const spec =
      '## Requirements\n### Requirement: Opening\nThe door SHALL open.\n#### Scenario: Push\n- **WHEN** pushed\n- **THEN** it opens\n';
    const ids = (version) => {
      const pipeline = `version: ${version}\nrequirements: spec.md\nstages: [{ id: a, gate: [{ ref: all, run: make }] }]`;
      const { plan } = compile('pipeline.yaml', (path) => (path === 'spec.md' ? spec : pipeline));
      return plan.requirements[0].criteria.map(({ id }) => id);
    };
    assert.deepEqual([ids(1), ids(2)], [['1'], ['opening.requirement', 'opening.push']]);
  });

  it('is right that only version 2 refuses a weakened test outside a run', async () => {
    const outcomes = [];
    for (const version of [1, 2]) {
      const p = repository({
        'pipeline.yaml': `version: ${version}\nstages: [{ id: a, gate: [{ run: sh test.sh }] }]`,
        'test.sh': 'false\n',
      });
      const { code, stdout } = await pawl(
        p.write({ 'test.sh': 'true\n' }),
        'check',
        '--all',
        '--base',
        'HEAD',
      );
      outcomes.push([code, /^(Cautions|Refused)$/m.exec(stdout)[0]]);
    }
    assert.deepEqual(outcomes, [
      [0, 'Cautions'],
      [1, 'Refused'],
    ]);
  });
});
