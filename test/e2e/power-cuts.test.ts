// The damage of a power cut, made by hand so that no root is needed. `test/kills` cuts the power of real disks.
import assert from 'node:assert/strict';
import { chmodSync, readFileSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { canFindProcesses, killEverything, processesOf } from '../kills/victims';
import { until } from '../support/pawl';
import { project } from '../support/project';
import { Scratch } from '../support/scratch';

/** Ends every process at once, with no watchdog left to note it. */
async function stopAt(p, names, ...flags) {
  const { done } = p.start('run', '--id', 'r', ...flags);
  for (const name of names) await p.held(name);
  killEverything(p);
  await done;
  await until(() => processesOf(p).length === 0);
  for (const name of names) p.release(name);
  return p.json(0, 'status', 'r');
}

function loseWrites(run, ...files) {
  writeFileSync(join(run.dir, 'unsynced'), '');
  for (const file of files) {
    chmodSync(file, 0o644);
    truncateSync(file);
  }
}

const objectFile = (p, id) => p.path('.git/objects', id.slice(0, 2), id.slice(2));

(canFindProcesses ? describe : describe.skip)('a power cut', () => {
  const publishing = (probe = 'probe: test -s "$OUT/trace" || exit 10,') =>
    project(`
checkpoint: { files: commit }
stages:
  - { id: build, run: echo app > app }
  - { id: publish, effect: once, ${probe} run: trace effect; echo 1.0 > receipt; hold work }`);

  it('puts `once` work to a person, with its empty files named, and takes the mended ones for its own', async () => {
    const p = publishing();
    loseWrites(await stopAt(p, ['work']), p.path('app'), p.path('receipt'));
    const { waiting } = await p.json(3, 'resume');
    assert.match(waiting[0].message, /power cut.*found empty: .*receipt/);
    assert.equal(p.read('app'), 'app\n');

    p.write({ receipt: '1.0\n' });
    await p.json(0, 'resolve', '--done');
    assert.equal(p.git('show', 'pawl/r:receipt'), '1.0');
    assert.deepEqual(p.trace, ['effect']);
  });

  it('keeps a redo that was to undo its damage, though that resume is killed as it starts', async () => {
    const p = project(`
hooks: { start: 'if [ -e "$OUT/again" ]; then hold hook; fi' }
stages:
  - { id: a, run: echo whole > file; hold work }`);
    const run = await stopAt(p, ['work']);
    loseWrites(run, p.path('file'));
    p.out.write({ again: '' });
    await p.killAt('hook', 'resume', '--redo', 'a');
    assert.match(readFileSync(join(run.dir, 'journal.jsonl'), 'utf8'), /"redo-ordered"/);
  });

  it('is known by a stamp from before the machine started, though the files are only missing', async () => {
    const p = publishing();
    const { dir } = await stopAt(p, ['work']);
    rmSync(p.path('receipt'));
    utimesSync(join(dir, 'active'), 1, 1);
    assert.match((await p.json(3, 'resume')).waiting[0].message, /power cut.*missing/);
  });

  it('is not taken to have happened when only the processes were killed', async () => {
    const p = publishing();
    await stopAt(p, ['work']);
    await p.json(0, 'resume');
    assert.equal(p.git('show', 'pawl/r:receipt'), '1.0');
  });

  it("leaves the files of killed `once` work as that stage's own when a person says that it was done", async () => {
    const p = publishing('');
    await p.killAt('work', 'run', '--id', 'r');
    await p.json(3, 'resume');
    p.write({ mine: 'mine\n' });
    await p.json(0, 'resolve', '--done');
    assert.equal(p.git('show', '--format=', '--name-only', 'pawl/r'), 'receipt');
  });

  it("puts back a passed stage's files, also under --keep-files", async () => {
    const p = project(`
stages:
  - { id: build, run: echo app > app; echo lib > lib }
  - { id: pack, run: hold work; cat app lib > bundle }`);
    loseWrites(await stopAt(p, ['work']), p.path('app'));
    rmSync(p.path('lib'));
    await p.json(0, 'resume', '--keep-files');
    assert.equal(p.read('bundle'), 'app\nlib\n');
  });

  for (const workspace of ['write', 'isolated']) {
    it(`mends a commit that it tore in a run's worktree, under ${workspace} work`, async () => {
      const p = project(`
checkpoint: { files: commit }
stages:
  - id: a
    workspace: ${workspace}
    run: echo new > new; git add new; git commit -qm Work; trace $(git rev-parse HEAD HEAD:new); hold work`);
      const run = await stopAt(p, ['work'], '--worktree');
      loseWrites(run, ...p.trace[0].split(' ').map((id) => objectFile(p, id)));
      p.write({ '.git/refs/heads/pawl/r.lock': '' });
      await p.json(0, 'resume', 'r');
      assert.equal(p.git('show', 'pawl/r:new'), 'new');
      assert.equal(new Scratch(run.workspace).git('status', '--short'), '');
      p.git('fsck', '--no-reflogs', '--connectivity-only');
    });
  }

  it("takes a torn branch back to the run's last commit, whatever its reflog has lost", async () => {
    const p = project(`
checkpoint: { files: commit }
stages:
  - { id: build, run: echo app > app }
  - { id: a, run: echo new > new; git add new; git commit -qm Work; trace $(git rev-parse HEAD); hold work }`);
    loseWrites(await stopAt(p, ['work'], '--worktree'), objectFile(p, p.trace[0]));
    const log = '.git/logs/refs/heads/pawl/r';
    p.write({ [log]: p.read(log).slice(0, -40) });
    const { code, all } = await p.pawl('resume', 'r');
    assert.ok(code === 0 && !all.includes('Pawl did not make'), all);
    assert.equal(p.git('log', '--format=%s', 'HEAD..pawl/r'), 'a\nbuild');
  });

  for (const exists of [false, true])
    it(`builds a worktree despite a lock that was left on its ${exists ? 'old' : 'new'} branch`, async () => {
      const p = project('stages: [{ id: a, run: touch a }, { id: b, run: touch b }]');
      const lock = () => p.write({ '.git/refs/heads/pawl/r.lock': '' });
      if (!exists) lock();
      const { workspace } = JSON.parse(
        (await p.pawl('run', '--id', 'r', '--worktree', '--until', 'a', '--json')).stdout,
      );
      rmSync(workspace, { recursive: true });
      if (exists) lock();
      assert.ok(new Scratch((await p.json(0, 'resume', 'r')).workspace).has('b'));
    });

  it("leaves the run's branch its own, though the reflog has lost the last move", async () => {
    const p = project(
      'checkpoint: { files: commit }\nstages: [{ id: a, run: touch a }, { id: b, run: touch b }]',
    );
    await p.json(0, 'run', '--id', 'r');
    const log = '.git/logs/refs/heads/pawl/r';
    p.write({ [log]: p.read(log).replace(/.*\n$/, '') });
    await p.json(0, 'rewind', 'r', '--before', 'a');
    assert.equal(p.git('rev-parse', 'pawl/r'), p.git('rev-parse', 'HEAD'));
  });

  it("keeps a half-built worktree's entry from failing the others", async () => {
    const p = project(`
stages:
  - { id: a, workspace: isolated, run: trace a $PWD; hold a; echo a > a }
  - { id: b, needs: [], workspace: isolated, run: trace b $PWD; hold b; echo b > b }`);
    const run = await stopAt(p, ['a', 'b']);
    const [gone, half] = p.trace.sort().map((line) => line.slice(2));
    rmSync(gone, { recursive: true });
    const note = JSON.parse(readFileSync(`${half}.json`, 'utf8'));
    writeFileSync(`${half}.json`, JSON.stringify({ owner: note.owner, ready: false }));
    loseWrites(run, p.path('.git/worktrees', basename(half), 'commondir'));
    await p.json(0, 'resume');
    assert.equal(p.read('a') + p.read('b'), 'a\nb\n');
  });
});
