import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { project } from '../support/project';

const TASKS = '- [ ] 1. Lend\r\n- [ ] 2. Renew\r\n- [ ] 3. Return\r\n';
const ticked = (...numbers) => numbers.reduce((text, n) => text.replace(`[ ] ${n}`, `[x] ${n}`), TASKS);
const TICK_ALL = 'cp "$OUT/ticked" tasks.md';

function withTasks(stages, top = '', tasks = TASKS) {
  const list = stages.map((stage, at) => ({ id: `s${at + 1}`, ticks: { 'tasks.md': at + 1 }, ...stage }));
  const p = project(`version: 2\n${top}\nstages: ${JSON.stringify(list)}\n`, { 'tasks.md': tasks });
  p.out.write({ ticked: ticked(1, 2, 3) });
  return p;
}

const check = (run) => [{ require: 'The desk shall work.', run }];

describe('ticks', () => {
  it('are in the commit of each parallel stage, and go back with a rewind', async () => {
    const beside = { needs: [], workspace: 'isolated' };
    const p = withTasks(
      [
        { ...beside, run: `touch a; ${TICK_ALL}` },
        { ...beside, run: 'true' },
        { needs: ['s1', 's2'], run: 'touch c', gate: check('test -f a') },
      ],
      'checkpoint: { files: commit }',
    );
    const run = await p.json(0, 'run');
    assert.deepEqual([p.read('tasks.md'), run.cautions], [ticked(1, 2, 3), []]);
    for (const n of [1, 2, 3]) {
      const shown = p.git(
        'log',
        '--patch',
        '--format=',
        `--grep=Pawl-Stage: s${n}`,
        run.branch,
        '--',
        'tasks.md',
      );
      assert.deepEqual(shown.match(/^\+- .*/gm), [`+${ticked(n).split('\r\n')[n - 1]}`]);
    }
    await p.json(0, 'check', '--all', '--base', 'HEAD');
    await p.json(0, 'rewind', '--before', 's3');
    assert.equal(p.read('tasks.md'), ticked(1, 2));
  });

  it('make no pass stale, and repeat no check', async () => {
    const p = withTasks([
      { run: 'touch a', gate: check('echo ran >> "$OUT/checks"') },
      { gate: check('true') },
    ]);
    await p.json(0, 'run');
    await p.json(0, 'report', '--strict');
    assert.deepEqual([p.read('tasks.md'), p.out.read('checks')], [ticked(1, 2), 'ran\n']);
  });

  it('are not left by work that fails, and hide no other edit', async () => {
    for (const [stage, message] of [
      [{ run: TICK_ALL, gate: check('false') }, /Criterion 1 failed/],
      [{ run: `${TICK_ALL}; echo more >> tasks.md` }, /changed protected files/],
    ]) {
      const p = withTasks([stage]);
      assert.match((await p.json(1, 'run')).reason, message);
      assert.equal(p.read('tasks.md'), TASKS);
    }
  });

  for (const [how, work, stop] of [
    ['cancelled', 'hold work', 'cancel'],
    [
      'cancelled after another edit',
      'test -e "$OUT/work.released" || echo more >> tasks.md; hold work',
      'cancel',
    ],
    ['paused', 'pawl step one -- hold work', 'pause'],
    ['killed and then cancelled', 'pawl step one -- true; hold work', 'kill'],
  ])
    it(`are not left by work that is ${how}`, async () => {
      const p = withTasks([{ run: 'true' }, { run: `${TICK_ALL}; ${work}` }]);
      if (stop === 'kill') {
        await p.killAt('work', 'run');
        await p.json(0, 'cancel');
      } else {
        const run = p.start('run');
        await p.held('work');
        await p.json(0, stop);
        p.release('work');
        await run.done;
      }
      assert.equal(p.read('tasks.md'), ticked(1) + (work.includes('more') ? 'more\n' : ''));
      await p.json(0, 'resume');
      assert.equal(p.read('tasks.md'), ticked(1, 2));
    });

  it('stay, with a warning, in a list that a person has edited since the kill', async () => {
    const p = withTasks([{ run: 'hold work' }]);
    await p.killAt('work', 'run');
    p.write({ 'tasks.md': ticked(1) });
    assert.match((await p.pawl('cancel')).all, /Check the ticks in tasks\.md/);
    assert.equal(p.read('tasks.md'), ticked(1));
  });

  it('stay, with a warning, where a failed stage found its box ticked', async () => {
    const p = withTasks([{ run: TICK_ALL, gate: check('false') }], '', ticked(1));
    const { code, all } = await p.pawl('run');
    assert.match(all.replace(/\s+/g, ' '), /s1 failed, but .* ticked before it began.*tasks\.md: 1/);
    assert.deepEqual([code, p.read('tasks.md')], [1, ticked(1)]);
  });

  it('are cleared by a redo, until the stage passes again', async () => {
    const p = withTasks([{ run: 'true' }, { run: 'test ! -f "$OUT/broken"' }, { run: 'true' }]);
    await p.json(0, 'run');
    p.out.write({ broken: '' });
    await p.json(1, 'resume', '--redo', 's2');
    assert.equal(p.read('tasks.md'), ticked(1));
  });

  it('are written by the resume, if a kill came just after the pass', async () => {
    const p = withTasks([{ run: 'touch a' }]);
    const { id } = await p.json(0, 'run');
    const runs = p.path('.git/pawl/runs');
    const journal = join(
      runs,
      id,
      readdirSync(join(runs, id)).find((name) => name.startsWith('journal')),
    );
    const records = readFileSync(journal, 'utf8').split(/(?<=\n)/);
    writeFileSync(
      journal,
      records.slice(0, records.findIndex((each) => each.includes('stage-finished')) + 1).join(''),
    );
    p.write({ 'tasks.md': TASKS });
    await p.json(0, 'resume', '--restore');
    assert.equal(p.read('tasks.md'), ticked(1));
  });

  it('show only the stages that passed after real kills in a gate and in the work', async () => {
    const p = withTasks(
      [
        { run: 'touch a' },
        { run: `touch b; ${TICK_ALL}`, gate: check('hold gate') },
        { run: `${TICK_ALL}; hold work`, gate: check('test -f "$OUT/mended"') },
      ],
      'checkpoint: { files: commit }',
    );
    await p.killAt('gate', 'run');
    assert.equal(p.read('tasks.md'), ticked(1));
    await p.killAt('work', 'resume');
    await p.json(1, 'resume');
    assert.equal(p.read('tasks.md'), ticked(1, 2));
    p.out.write({ mended: '' });
    await p.json(0, 'resume');
    assert.equal(p.read('tasks.md'), ticked(1, 2, 3));
  });

  it("keep a file's encoding and mode, and warn of a box that is not there", async () => {
    const utf16 = (text) => Buffer.from(`\ufeff${text}本`, 'utf16le');
    const p = withTasks([{ run: 'true', ticks: { 'tasks.md': [2, 9] } }], '', utf16(TASKS));
    p.executable('tasks.md');
    const { code, stdout, stderr } = await p.pawl('run');
    assert.match(stdout + stderr, /tasks\.md has no box "9"/);
    assert.deepEqual([code, readFileSync(p.path('tasks.md'))], [0, utf16(ticked(2))]);
    assert.ok(process.platform === 'win32' || statSync(p.path('tasks.md')).mode & 0o100);
  });
});
