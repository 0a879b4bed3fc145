// A person who keeps working in the checkout while a run waits or is stopped.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cloneOf } from '../runtime/operations/support';
import { until } from '../support/pawl';
import { project } from '../support/project';

const APPROVAL = '{ require: A person shall accept it., approve: true }';
const PUBLISHING = `
stages:
  - { id: a, run: echo new > old; echo made > made, gate: [${APPROVAL}] }
  - { id: publish, run: trace $(cat old) }
`;

async function waiting(pipeline = PUBLISHING, files = {}) {
  const p = project(pipeline, { old: 'old\n', mine: 'old\n', ...files });
  await p.json(3, 'run', '--id', 'r');
  return p;
}

async function refusal(p, ...args) {
  const { error } = await p.json(2, ...args);
  return `${error.code}: ${error.message}`;
}

describe('a decision about files that have changed', () => {
  const departures = {
    'a stash': [(p) => p.git('stash', '-u'), /changes are gone/],
    'a stash that leaves new files': [(p) => p.git('stash'), /changes are gone/],
    'a commit of other files': [
      (p) => p.write({ mine: 'new\n' }).git('commit', '-m', 'Mine', 'mine'),
      /head has moved/,
    ],
  };
  for (const [name, [depart, cause]] of Object.entries(departures)) {
    it(`needs a flag after ${name}`, async () => {
      const p = await waiting();
      depart(p);
      assert.match(await refusal(p, 'approve'), cause);
      assert.equal((await p.json(0, 'status')).status, 'waiting');
      await p.json(0, 'approve', '--restore');
      assert.deepEqual(p.trace, ['new']);
    });
  }

  const APPENDING = `stages: [{ id: a, run: echo work >> old, gate: [${APPROVAL}] }]`;
  const LINES = '1\n2\n3\n4\n5\n';
  for (const [where, mine] of [
    ['far from', `mine\n${LINES}`],
    ['beside', `${LINES}mine\n`],
  ]) {
    for (const command of ['stash', 'checkout .']) {
      it(`needs a flag after "git ${command}" took an earlier edit too, ${where} the work`, async () => {
        const p = project(APPENDING, { old: LINES });
        await p.write({ old: mine }).json(3, 'run');
        p.git(...command.split(' '));
        assert.match(await refusal(p, 'approve'), /changes are gone/);
      });
    }

    it(`needs a flag after a stash and a new edit ${where} the work`, async () => {
      const p = await waiting(APPENDING, { old: LINES });
      p.git('stash');
      assert.match(await refusal(p.write({ old: mine }), 'approve'), /changes are gone/);
      await p.write({ old: `${mine}work\n` }).git('stash', 'drop');
      await p.json(0, 'approve');
    });
  }

  it("needs a flag when an earlier stage's changes are gone", async () => {
    const p = await waiting(
      `stages: [{ id: a, run: echo new > old }, { id: b, run: touch b, gate: [${APPROVAL}] }]`,
    );
    p.git('stash');
    assert.match(await refusal(p, 'approve'), /changes are gone/);
  });

  it('goes on with other files when told to', async () => {
    const p = await waiting();
    p.git('stash', '-u');
    await p.json(0, 'approve', '--keep-files');
    assert.deepEqual(p.trace, ['old']);
  });

  it('is checked when the run goes on, if it was only recorded', async () => {
    const p = await waiting();
    await p.json(0, 'approve', '--no-resume');
    p.git('stash', '-u');
    assert.match(await refusal(p, 'resume'), /changes are gone/);
    p.git('stash', 'pop');
    await p.json(0, 'resume');
  });

  it('covers a question about the work before it', async () => {
    const p = await waiting('stages: [{ id: a, run: echo new > old }, { id: ship, ask: Ship it }]');
    p.git('stash');
    assert.match(await refusal(p, 'answer', '-i', 'answer=yes'), /changes are gone/);
  });

  it('is checked by an owner that is still running', async () => {
    const p = project(`${PUBLISHING}  - { id: slow, needs: [], workspace: isolated, run: hold slow }`, {
      old: 'old\n',
    });
    const { done } = p.start('run');
    await p.held('slow');
    await until(async () => (await p.json(0, 'status')).waiting.length > 0, 'the request');
    p.git('stash', '-u');
    assert.match(await refusal(p, 'approve'), /changes are gone/);
    assert.match(await refusal(p, 'approve', '--restore'), /^restore-while-running/);
    p.git('stash', 'pop');
    await p.json(0, 'approve');
    p.release('slow');
    assert.equal((await done).code, 0);
    assert.deepEqual(p.trace, ['new']);
  });

  it("needs none after a plain edit, which it names, or after a commit of the stage's own files", async () => {
    const p = await waiting();
    p.write({ old: 'better\n', notes: 'x' });
    const { code, all } = await p.pawl('approve');
    assert.equal(code, 0, all);
    assert.match(all.replace(/\s+/g, ' '), /edited while the run waited.*notes, old/);
    assert.deepEqual(p.trace, ['better']);
    await (await waiting()).commit('The work').json(0, 'approve');
  });
});

describe('a resume after finished work has been stashed', () => {
  const FAILING = `
stages:
  - { id: a, run: echo new > old }
  - { id: b, run: 'echo half >> mine; test -e "$OUT/fixed"' }
  - { id: publish, run: trace $(cat old) }`;

  async function stopped(code, ...args) {
    const p = project(FAILING, { old: 'old\n', mine: 'old\n' });
    await p.json(code, 'run', ...args);
    p.out.write({ fixed: '' });
    return p;
  }

  for (const [status, flag, published, ...run] of [
    ['failed', '--restore', 'new', 1],
    ['paused', '--keep-files', 'old', 3, '--until', 'a'],
  ]) {
    it(`needs a flag for a ${status} run, such as ${flag}`, async () => {
      const p = await stopped(...run);
      p.git('stash');
      assert.match(await refusal(p, 'resume'), /changes are gone/);
      await p.json(0, 'resume', flag);
      assert.deepEqual(p.trace, [published]);
    });
  }

  it('needs none when only failed work is taken back, or a fix is committed', async () => {
    const p = await stopped(1);
    p.git('checkout', 'mine');
    await p.write({ old: 'better\n' }).commit('Fix').json(0, 'resume');
    assert.deepEqual(p.trace, ['better']);
  });

  it('needs one for once work whose gate failed', async () => {
    const p = project(
      'stages: [{ id: a, effect: once, run: touch receipt, gate: [{ run: test -e "$OUT/fixed" }] }]',
    );
    await p.json(1, 'run');
    p.git('stash', '-u');
    p.out.write({ fixed: '' });
    assert.match(await refusal(p, 'resume'), /changes are gone/);
    await p.json(0, 'resume', '--restore');
    assert.ok(p.has('receipt'));
  });
});

describe("a person's edits", () => {
  const RETRYING = `stages: [{ id: a, run: echo work >> old, retry: { attempts: 2, files: restore }, gate: [${APPROVAL}] }]`;

  it("outlast the restore after a rejection, and are not the stage's changes", async () => {
    const p = await waiting(RETRYING);
    p.write({ mine: 'a day of work\n', notes: 'new\n' });
    await p.json(3, 'reject', '-m', 'No.');
    assert.deepEqual(
      ['mine', 'notes', 'old'].map((path) => p.read(path)),
      ['a day of work\n', 'new\n', 'old\nwork\n'],
    );
    assert.deepEqual((await p.json(0, 'diff', '--stage', 'a')).changes, [{ path: 'old', kind: 'modified' }]);
  });

  it('hold up a rejection that would restore a file which both have changed', async () => {
    const p = await waiting(RETRYING);
    p.write({ old: 'fixed\n' });
    assert.match(await refusal(p, 'reject', '-m', 'No.'), /would put back files that you have edited/);
    await p.json(3, 'reject', '-m', 'No.', '--keep-files');
    assert.equal(p.read('old'), 'fixed\nwork\n');
  });

  it('are not taken for tampering, though what the work did to protected files still is', async () => {
    const p = project('stages: [{ id: a, protect: [test], run: echo bad > test/b; hold work }]', {
      'test/a': '1',
      'test/b': '1',
    });
    await p.killAt('work', 'run');
    p.write({ 'test/a': 'fixed' });
    const { reason } = await p.json(1, 'resume', '--keep-files');
    assert.match(reason, /put back: test\/b\./);
    assert.deepEqual([p.read('test/a'), p.read('test/b')], ['fixed', '1']);
  });

  it("stay out of the stages' commits, as do a failed stage's leftovers", async () => {
    const p = await waiting(`
checkpoint: { files: commit }
stages:
  - { id: a, run: echo a > a, gate: [${APPROVAL}] }
  - { id: bad, needs: [a], run: 'test -e "$OUT/fixed" || { echo half > half; touch "$OUT/failed"; exit 1; }' }
  - id: good
    needs: [a]
    workspace: isolated
    run: until [ -e "$OUT/failed" ]; do sleep 0.05; done; echo good > good`);
    const files = () => p.git('diff', '--name-only', 'HEAD', 'pawl/r').trim().split('\n');
    p.write({ mine: 'new\n' });
    await p.json(1, 'approve');
    assert.deepEqual(files(), ['a', 'good']);
    p.out.write({ fixed: '' });
    await p.write({ notes: 'x' }).json(0, 'resume');
    assert.deepEqual(files(), ['a', 'good', 'half']);
  });

  it("stay out of the branch's history when a stage only removes them", async () => {
    const p = project('checkpoint: { files: commit }\nstages: [{ id: a, run: rm private; touch made }]');
    await p.write({ private: 'x' }).json(0, 'run', '--id', 'r');
    assert.equal(p.git('log', '--format=', '--name-only', 'HEAD..pawl/r').trim(), 'made');
  });

  it('hold up a rewind, be they new or made during the run', async () => {
    const p = await waiting();
    p.write({ mine: 'new\n' });
    assert.match(await refusal(p, 'rewind', '--before', 'a'), /^would-discard.*\n {2}mine\n/s);
    await p.json(0, 'approve');
    assert.match(await refusal(p, 'rewind', '--before', 'a'), /^would-discard/);
    await p.json(0, 'rewind', '--before', 'publish');
    await p.json(0, 'rewind', '--before', 'a', '--restore');
    assert.equal(p.read('mine'), 'old\n');
  });

  it('do not include what the stop hook wrote', async () => {
    const p = await waiting(`hooks: { stop: date > stopped }${PUBLISHING}`);
    await p.json(0, 'rewind', '--before', 'a');
    await p.json(3, 'resume');
    assert.match(await refusal(p.write({ mine: 'new' }), 'rewind', '--before', 'a'), /made:\n {2}mine\nMove/);
  });

  it('hold up a rewind from a worktree too, and are merged after an approval', async () => {
    const p = await waiting(
      `stages: [{ id: a, workspace: isolated, run: touch a; trace "$PWD", gate: [${APPROVAL}] }]`,
    );
    writeFileSync(join(p.trace[0], 'extra'), 'mine');
    assert.match(await refusal(p, 'rewind', '--before', 'a'), /worktree of stage a/);
    await p.json(0, 'approve');
    assert.equal(readFileSync(p.path('extra'), 'utf8'), 'mine');
  });

  it("hold up a load, as another waiting run's work does, but a later commit does not", async () => {
    const p = await waiting();
    const bundle = p.out.path('r.pawl');
    await p.json(0, 'export', 'r', bundle);
    assert.match(await refusal(cloneOf(p).write({ notes: 'x' }), 'load', bundle), /^would-discard.*notes/s);
    await cloneOf(p).write({ mine: 'new\n' }).commit('Mine').json(0, 'load', bundle);
    const busy = cloneOf(p)
      .write({ 'other.yaml': `stages: [{ id: b, run: touch b, gate: [${APPROVAL}] }]` })
      .commit('Other');
    await busy.json(3, 'run', 'other.yaml');
    assert.match(await refusal(busy, 'load', bundle), /^would-discard/);
    assert.equal((await busy.json(0, 'list')).runs.length, 1);
    await busy.json(0, 'load', bundle, '--restore');
  });
});
