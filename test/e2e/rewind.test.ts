import assert from 'node:assert/strict';
import { rmSync, utimesSync } from 'node:fs';
import { plainProject, project, statuses } from '../support/project';
import { EFFECTS, interceptGit, killInGit, PICKING } from './going-back';

const READING_CONTENT = '*"cat-file --batch"';

describe('pawl rewind', () => {
  it('runs again the stages that read an output which has changed', async () => {
    const p = project(PICKING);
    await p.json(0, 'run');
    const run = await p.json(0, 'rewind', '--before', 'pick');
    assert.deepEqual([run.status, statuses(run)], ['paused', { pick: 'pending', use: 'pending' }]);
    assert.ok(!p.has('used') && !p.has('notes'));
    await p.json(0, 'resume');
    assert.equal(p.read('used'), 'one 2\n');
  });

  it('is undone by the command that it prints, stages and files together', async () => {
    const p = project(PICKING);
    await p.json(0, 'run');
    p.write({ mine: 'by hand' });
    const { stdout } = await p.pawl('rewind', '--before', 'use', '--restore');
    assert.ok(!p.has('mine'));
    const undone = async () =>
      (await p.json(0, 'history')).checkpoints.filter((c) => c.undone).map((c) => c.id);
    assert.deepEqual(await undone(), ['c4', 'c5', 'c6']);
    const back = await p.json(0, ...stdout.match(/ (rewind \S+ --to \S+)\n/)[1].split(' '));
    assert.deepEqual([statuses(back).use, p.read('mine'), p.read('used')], ['passed', 'by hand', 'one 1\n']);
    assert.deepEqual(await undone(), [back.rescue]);
    await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['pick', 'use']);
  });

  it("tells what a killed check wrote from a person's edits", async () => {
    const p = project(
      'stages:\n  - id: a\n    run: "true"\n    gate:\n      - run: echo half > report; hold check\n',
    );
    await p.killAt('check', 'run');
    const { all } = await p.write({ mine: 'by hand' }).pawl('rewind', '--before', 'a');
    assert.match(all, /would\s+undo.*mine/s);
    assert.doesNotMatch(all, /report/);
    rmSync(p.path('mine'));
    await p.json(0, 'rewind', '--before', 'a');
    assert.ok(!p.has('report'));
  });

  it('gives a failed run back as failed work that a resume tries again', async () => {
    const p = project('name: t\nstages:\n  - id: a\n    run: trace a; echo x >> file; test -e "$OUT/ok"\n');
    await p.json(1, 'run');
    const { rescue } = await p.json(0, 'rewind', '--before', 'a');
    assert.deepEqual(statuses(await p.json(0, 'rewind', '--to', rescue)), { a: 'failed' });
    p.out.write({ ok: '' });
    await p.json(0, 'resume');
    assert.equal(p.read('file'), 'x\nx\n');
  });

  it('asks anew for the approval that a rewound run waited for', async () => {
    const p = project('name: t\nstages:\n  - id: a\n    run: trace a\n    gate:\n      - approve: Good?\n');
    const [first] = (await p.json(3, 'run')).waiting;
    const { rescue } = await p.json(0, 'rewind', '--before', 'a');
    await p.json(0, 'rewind', '--to', rescue);
    await p.json(2, 'approve', '--request', first.id);
    assert.notEqual((await p.json(3, 'resume')).waiting[0].id, first.id);
    await p.json(0, 'approve');
    assert.deepEqual(p.trace, ['a']);
  });

  it('gets back what resume --restore replaced', async () => {
    const p = project('name: t\nstages:\n  - id: a\n    run: echo work > file; hold a\n');
    await p.killAt('a', 'run');
    const later = new Date(Date.now() + 60_000);
    utimesSync(p.write({ file: 'mine' }).path('file'), later, later);
    const { stdout } = await p.pawl('resume', '--restore');
    assert.equal(p.read('file'), 'work\n');
    await p.json(0, ...stdout.match(/ (rewind \S+ --to \S+)\n/)[1].split(' '));
    assert.equal(p.read('file'), 'mine');
  });

  it('keeps the idempotency key, and puts a once stage in doubt', async () => {
    const p = project(EFFECTS);
    await p.json(0, 'run');
    await p.json(0, 'rewind', '--to', 'c1');
    assert.equal((await p.json(3, 'resume')).waiting[0].kind, 'in-doubt');
    assert.deepEqual(p.trace, [p.trace[0], 'mail', p.trace[0]]);
  });

  it('goes back into a stage, to the files and results of a step', async () => {
    const steps = ['one', 'two'].map(
      (name) => `pawl step ${name} -- sh -c 'trace ${name}; echo ${name} >> log'`,
    );
    const p = project(`name: t\nstages:\n  - id: a\n    run: ${steps.join('; ')}\n`);
    await p.json(0, 'run');
    const { id } = (await p.json(0, 'history')).checkpoints.find(({ name }) => name === 'one');
    await p.json(0, 'rewind', '--to', id);
    assert.equal(p.read('log'), 'one\n');
    await p.json(0, 'resume');
    assert.deepEqual([p.read('log'), p.trace], ['one\ntwo\n', ['one', 'two', 'two']]);
  });

  it('is finished by the next command after a kill', async () => {
    const p = project(PICKING);
    await p.json(0, 'run');
    interceptGit(p, READING_CONTENT, 'hold git');
    await killInGit(p, 'git', 'rewind', '--before', 'use');
    assert.deepEqual([p.has('used'), p.read('notes')], [false, 'picked\nused\n']);
    const { json, stderr } = await p.pawl('status', '--json');
    assert.deepEqual([json.status, p.read('notes')], ['paused', 'picked\n']);
    assert.match(stderr, /To undo it: pawl rewind \S+ --to c6/);
  });

  it('fails if it cannot restore a file, and no new run starts from what it left', async () => {
    const p = project(PICKING);
    await p.json(0, 'run', '--id', 'first');
    interceptGit(p, READING_CONTENT, 'echo unreadable >&2; exit 1');
    await p.json(5, 'rewind', '--before', 'use');
    assert.equal((await p.json(0, 'status')).status, 'interrupted');
    assert.equal((await p.json(4, 'run')).error.code, 'rewind-unfinished');
    rmSync(p.out.path('bin/git'));
    await p.json(0, 'run');
    assert.equal(p.read('notes'), 'picked\npicked\nused\n');
    assert.equal((await p.json(0, 'status', 'first')).status, 'paused');
  });

  it('moves only the stages of a run without file checkpoints, which cannot be forked', async () => {
    const p = plainProject(PICKING);
    await p.json(0, 'run');
    assert.equal((await p.json(2, 'fork', '--to', 'c1')).error.code, 'no-file-checkpoints');
    assert.match(
      (await p.pawl('rewind', '--before', 'use')).stdout,
      /only its stages move. Its files stay as they are[\s\S]*--to c6/,
    );
    assert.ok(p.has('used'));
    assert.equal((await p.json(2, 'rewind', '--before', 'use')).error.code, 'not-reached');
    assert.match((await p.json(2, 'rewind', '--to', '3')).error.message, /Did you mean c3/);
  });
});
