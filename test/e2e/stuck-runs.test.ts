import assert from 'node:assert/strict';
import { chmodSync, existsSync, readdirSync, statSync } from 'node:fs';
import { CLI, startPawl, startProgram } from '../support/pawl';
import { project } from '../support/project';
import { folder } from '../support/scratch';
import { interceptGit } from './going-back';

/** A project with its own folders for worktrees and temporary files, whose Pawl cannot override permissions. */
function unprivileged(pipeline, files = {}) {
  const p = project(pipeline, files);
  const [state, temp] = [folder(), folder()];
  Object.assign(p.env, { XDG_STATE_HOME: state.dir, TMPDIR: temp.dir });
  const drop = ['--bounding-set=-dac_override,-dac_read_search', '--inh-caps=-all', process.execPath, CLI];
  if (process.getuid() === 0)
    p.start = (...args) => startProgram('setpriv', [...drop, ...args], p, { ...process.env, ...p.env });
  return { p, left: () => [...readdirSync(state.path('pawl/worktrees')), ...readdirSync(temp.dir)] };
}

describe('read-only folders', () => {
  it('stop no run, resume, check, fork or gc, and a link leads nobody out of them', async () => {
    const lock = (dir) =>
      `mkdir -p ${dir}/mod; echo x > ${dir}/mod/f; ln -s "$OUT/mine" ${dir}/link; chmod 555 ${dir}/mod ${dir}; if touch ${dir}/g; then exit 9; fi`;
    const { p, left } = unprivileged(
      `
stages:
  - { id: a, workspace: isolated, run: '${lock('cache')}; mkdir -m 0 closed; echo a > a' }
  - { id: b, run: '${lock('$PAWL_ARTIFACTS/x')}; hold b', gate: [{ run: 'true' }] }
  - { id: c, run: 'test -e cache || { ${lock('cache')}; }' }
`,
      { '.gitignore': 'cache\nclosed\n' },
    );
    chmodSync(p.out.write({ 'mine/f': '' }).path('mine'), 0o555);
    await p.killAt('b', 'run', '--id', 'r', '--worktree');
    await p.json(0, 'resume', 'r');
    await p.json(0, 'check', 'b');
    await p.json(0, 'fork', 'r', '--before', 'c', '--id', 'f');
    await p.json(0, 'resume', 'f');
    for (const id of ['f', 'r']) await p.json(0, 'gc', '--remove', id);
    assert.deepEqual([left(), readdirSync(p.path('.git/pawl/runs'))], [[], []]);
    assert.deepEqual([statSync(p.out.path('mine')).mode & 0o777, p.out.has('mine/f')], [0o555, true]);
    chmodSync(p.out.path('mine'), 0o755);
  });
});

/** Makes Pawl kill itself just before its nth change to the disk, also in the middle of removing a folder. */
function killedAt(n) {
  const script = folder({
    'kill.cjs': `const fs = require('node:fs');
      let left = ${n};
      const rm = fs.rmSync;
      fs.rmSync = (path, options) => {
        const found = fs.lstatSync(path, { throwIfNoEntry: false });
        if (!found) return;
        if (found.isDirectory()) for (const name of fs.readdirSync(path)) fs.rmSync(path + '/' + name, options);
        if (--left === 0) process.kill(process.pid, 'SIGKILL');
        rm(path, options);
      };
      const rename = fs.renameSync;
      fs.renameSync = (...args) => (--left === 0 ? process.kill(process.pid, 'SIGKILL') : rename(...args));`,
  });
  return { NODE_OPTIONS: `--require ${script.path('kill.cjs')}` };
}

describe('gc', () => {
  it('is finished by the next one, however often it is killed', async () => {
    const { p, left } = unprivileged('checkpoint: { keep: { runs: 0 } }\nstages: [{ id: a, run: "true" }]');
    await p.json(0, 'run', '--worktree');
    // Each gets a little further. Some changes are repeated every time, so later ones are given more.
    let kills = 0;
    for (let n = 2; (await startPawl(p, ['gc'], { ...p.env, ...killedAt(n) }).done).signal; kills++) {
      p.git('worktree', 'list');
      if (kills % 16 === 15 || n < 3) n++;
    }
    assert.ok(kills > 10);
    assert.deepEqual([left(), readdirSync(p.path('.git/pawl/runs'))], [[], []]);
    assert.deepEqual(readdirSync(p.path('.git/worktrees')), []);
  });

  it('leaves a run alone while a fork of it is being made', async () => {
    const p = project('stages: [{ id: a, run: echo 1 > a; echo said }, { id: b, run: cp a b }]');
    await p.json(0, 'run', '--id', 'r');
    interceptGit(p, '*for-each-ref*', 'hold fork');
    const { done } = p.start('fork', 'r', '--before', 'b', '--id', 'f');
    await p.held('fork');
    assert.equal((await p.json(4, 'gc', '--remove', 'r')).error.code, 'being-forked');
    p.release('fork');
    assert.equal((await done).code, 0);
    await p.json(0, 'gc', '--remove', 'r');
    assert.ok(existsSync(`${(await p.json(0, 'resume', 'f')).workspace}/b`));
    assert.match((await p.pawl('logs', 'f', '--stage', 'a')).all, /said/);
  });

  it('does not free the first snapshot of a run that is starting in a worktree', async () => {
    const p = project('stages: [{ id: a, run: cat draft }]').write({ draft: 'not committed' });
    interceptGit(p, '*rev-list*--quiet*', 'hold start');
    const { done } = p.start('run', '--worktree');
    await p.held('start');
    assert.match((await p.json(0, 'gc')).notes.join(), /using the checkpoints/);
    p.release('start');
    assert.equal((await done).code, 0);
  });
});
