import assert from 'node:assert/strict';
import { mergeBranch } from '../../extension/branch/git-merge';
import { follow } from '../../runtime/reading/detail';
import { readMergePlan } from '../../runtime/reading/merge-plan';
import { project } from '../support/project';
import { Scratch } from '../support/scratch';

const WORK = 'echo theirs > shared.txt; echo new > made.txt';

/** A run that has ended in a worktree, on the branch pawl/n. */
async function night({ stages = `  - { id: one, run: "${WORK}" }`, top = '', code = 0, base = 'main' } = {}) {
  const p = project(`worktree: true\n${top}stages:\n${stages}\n`, {
    'shared.txt': 'old\n',
    'other.txt': 'old\n',
  });
  p.git('branch', '-m', base);
  const run = await p.json(code, 'run', '--id', 'n');
  const plan = () => readMergePlan(follow(run.dir)());
  const state = () => [p.git('status', '--porcelain', '--branch'), p.git('rev-parse', 'HEAD'), p.git('diff')];
  return { p, run, plan, state };
}

describe("merging a run's branch", () => {
  it('keeps uncommitted files that it does not touch, and takes a branch name as text', async () => {
    const base = 'a$(b);`c`/d';
    const { p, plan } = await night({ base });
    p.write({ 'later.txt': '' }).commit().write({ 'other.txt': 'mine\n', 'notes.txt': 'mine\n' });
    const planned = await plan();
    assert.deepEqual(planned.choices, [{ into: base, commits: 1, files: ['made.txt', 'shared.txt'] }]);
    assert.deepEqual(planned.warnings, []);
    assert.deepEqual(await mergeBranch(planned, base), { kind: 'merged' });
    assert.deepEqual(['made.txt', 'other.txt', 'notes.txt'].map(p.read, p), ['new\n', 'mine\n', 'mine\n']);
    assert.equal(p.git('log', '-1', '--format=%s'), "Merge branch 'pawl/n'");
    assert.deepEqual(await plan(), { kind: 'needless', reason: `pawl/n is already merged into ${base}.` });
  });

  it('does not take a linked folder for uncommitted work', async () => {
    const p = project(
      `worktree: true\nisolation: { link: [deps] }\nstages:\n  - { id: one, run: "${WORK}" }\n`,
      { '.gitignore': 'deps/\n' },
    );
    p.write({ 'deps/one.js': '' });
    const { dir } = await p.json(0, 'run');
    assert.deepEqual((await readMergePlan(follow(dir)())).warnings, []);
  });

  it('is refused over changed, untracked, ignored and staged files', async () => {
    const { p, plan } = await night();
    p.write({ 'shared.txt': 'mine\n', 'made.txt': 'mine\n' });
    assert.match((await plan()).reason, /write over your uncommitted made.txt, shared.txt\./);
    p.git('checkout', 'shared.txt');
    p.write({ '.git/info/exclude': 'made.txt\n' });
    assert.match((await plan()).reason, /write over your uncommitted made.txt\./);
    p.write({ 'other.txt': 'mine\n' }).git('add', 'other.txt');
    assert.match((await plan()).reason, /staged changes to other.txt/);
  });

  it('undoes a conflict and its switch of branch, or leaves it to be resolved', async () => {
    const { p, plan, state } = await night();
    p.git('branch', 'side');
    p.write({ 'shared.txt': 'ours\n' }).commit().git('switch', 'side');
    p.write({ 'other.txt': 'mine\n' });
    const [before, planned] = [state(), await plan()];
    assert.deepEqual(
      planned.choices.map(({ into }) => into),
      ['main', 'side'],
    );
    assert.deepEqual(await mergeBranch(planned, 'main'), { kind: 'conflicts', files: ['shared.txt'] });
    assert.deepEqual(state(), before);
    await mergeBranch(planned, 'main', true);
    assert.match(p.read('shared.txt'), /<<<<<<<.*ours.*theirs/s);
    assert.equal(p.read('other.txt'), 'mine\n');
    assert.match((await plan()).reason, /in the middle of a merge/);
  });

  it('changes nothing if git lacks an identity, or a hook refuses', async () => {
    const { p, plan, state } = await night();
    p.write({ 'later.txt': '' }).commit();
    const before = state();
    p.git('config', 'user.name', '');
    assert.match((await mergeBranch(await plan(), 'main')).reason, /needs your name and email/);
    assert.deepEqual(state(), before);
    p.git('config', '--unset', 'user.name');
    const hook = '.git/hooks/pre-merge-commit';
    p.write({ [hook]: '#!/bin/sh\necho Not today >&2; exit 1\n' }).executable(hook);
    assert.match((await mergeBranch(await plan(), 'main')).reason, /^Git said: Not today/);
    assert.deepEqual(state(), before);
  });

  it('leaves a detached head only if no commit is lost by it', async () => {
    const { p, plan } = await night();
    p.git('switch', '--detach');
    p.commit('Only here');
    assert.match((await plan()).reason, /commits that no branch has/);
    p.git('tag', 'kept');
    const planned = await plan();
    assert.equal(planned.current, null);
    assert.deepEqual(await mergeBranch(planned, 'main'), { kind: 'merged' });
    assert.deepEqual([p.git('branch', '--show-current'), p.read('made.txt')], ['main', 'new\n']);
  });

  it('warns of a run that has not passed, failed stages, cautions and uncommitted work', async () => {
    const { run, plan } = await night({
      top: 'checkpoint: { files: commit }\n',
      code: 1,
      stages: `  - id: one
    run: ${WORK}
    gate:
      - require: It shall work.
        run: test -e "$OUT/seen" || { touch "$OUT/seen"; false; }
        retry: { attempts: 2, delay: 1ms }
  - { id: two, run: exit 1 }`,
    });
    new Scratch(run.workspace).write({ 'by-hand.txt': '' });
    const { warnings } = await plan();
    assert.deepEqual(
      warnings.map((warning) => warning.replace(/\): .*/, ')')),
      [
        'The run has not passed: its status is failed.',
        '1 stage failed: two.',
        'Caution at one, criterion 1 (flaky)',
        'Uncommitted work in the worktree is not merged, and stays there: by-hand.txt.',
      ],
    );
  });
});
