// Runs the GitHub Action's step as the runner would, and the pre-commit hook's entry.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { parse } from 'yaml';
import { actionStep } from '../support/action';
import { folder, repository, Scratch } from '../support/scratch';
import { PASSING } from './pipelines';

const root = new Scratch(join(__dirname, '..', '..'));
const VAGUE = 'stages: [{ id: a, gate: [{ run: make, require: The page shall load properly. }] }]';

function act(scratch, given = {}, more = {}) {
  const { args, env } = actionStep(given);
  return spawnSync('bash', args, { cwd: scratch.dir, env: { ...env, ...more }, encoding: 'utf8' });
}

describe('the GitHub Action', () => {
  it('annotates, and passes on a warning', () => {
    const { status, stdout } = act(folder({ 'ci/pipeline.yaml': VAGUE }));
    assert.equal(status, 0);
    assert.match(stdout, /^::warning file=ci\/pipeline\.yaml,line=1,/);
  });

  it('takes paths as they are written, and leaves SARIF even when it fails', () => {
    const scratch = folder({ '-a b.yaml': VAGUE, '$(touch x) *.yaml': PASSING });
    const paths = '-a b.yaml\r\n\n  $(touch x) *.yaml\n';
    const { status, stdout } = act(scratch, { paths, strict: 'true', 'sarif-file': 'out/a b.sarif' });
    assert.deepEqual([status, scratch.has('x')], [1, false]);
    assert.match(stdout, /1 warning in 2 pipelines/);
    assert.equal(JSON.parse(scratch.read('out/a b.sarif')).runs[0].results[0].ruleId, 'ears-vague');
  });

  it('holds a change to the gates, with annotations and a job summary', () => {
    const scratch = repository({
      'ci/pipeline.yaml':
        'stages: [{ id: a, run: x, protect: [kept], gate: [{ run: "echo ::stop-commands::x; false" }] }]',
    }).write({ 'ci/kept': '' });
    const summary = folder();
    const given = { paths: 'ci', check: 'true', base: 'HEAD' };
    const { status, stdout } = act(scratch, given, { GITHUB_STEP_SUMMARY: summary.path('summary.md') });
    assert.equal(status, 1);
    assert.match(stdout, /^::error file=ci\/kept,title=pawl protect::.*\n::error file=ci\/pipeline\.yaml,/m);
    assert.doesNotMatch(stdout, /^\s*::stop-commands/m);
    assert.match(summary.read('summary.md'), /^## .*: failed\n.*### Refused.*\| a \|/s);
    assert.deepEqual([act(scratch, { ...given, base: '$(touch x)' }).status, scratch.has('x')], [2, false]);
    assert.match(act(scratch, { base: 'HEAD' }).stdout, /^::error::.*"check: true"/);
  });

  it('runs a pipeline with its inputs as text, and fails if a run that waits would be lost', () => {
    const scratch = repository({
      'pipeline.yaml':
        'inputs: { a: string }\nstages: [{ id: a, run: printenv A > a, env: { A: "${{ inputs.a }}" }, gate: [{ approve: Good? }] }]',
    });
    const { status, stdout } = act(scratch, { run: 'true', inputs: 'a=$(touch x) b\r\n' });
    assert.deepEqual([status, scratch.read('a'), scratch.has('x')], [3, '$(touch x) b\n', false]);
    assert.match(stdout, /^::error::Run .* is waiting, but no remote has/m);
    assert.match(act(scratch, { remote: 'origin' }).stdout, /^::error::.*"run: true"/);
  });

  it('fails with no pipeline, or with an input that it cannot read', () => {
    const empty = folder();
    const { status, stderr } = act(empty, { paths: '', 'sarif-file': 'a.sarif' });
    assert.deepEqual([status, empty.has('a.sarif')], [1, false]);
    assert.match(stderr, /no pipeline/);
    assert.match(act(empty, { strict: 'yes' }).stdout, /^::error::.*"strict"/);
  });
});

describe('the pre-commit hook', () => {
  it('checks the repository that it is run in', () => {
    const [script, ...args] = parse(root.read('.pre-commit-hooks.yaml'))[0].entry.split(' ');
    const cwd = folder({ 'pipeline.yaml': VAGUE }).dir;
    const { status, stdout } = spawnSync(root.path(script), [...args, '--strict'], { cwd, encoding: 'utf8' });
    assert.equal(status, 1);
    assert.match(stdout, /\[ears-vague\]/);
  });
});
