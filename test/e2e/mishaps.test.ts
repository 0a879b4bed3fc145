// Mishaps that take several parts of Pawl to come through.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RunFollower } from '../../runtime/reading/runs';
import { useServer } from '../server/client';
import { until } from '../support/pawl';
import { isAlive, Project, project, statuses } from '../support/project';
import { folder } from '../support/scratch';

/** A process and all that came from it, parents first. */
function family(pid) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' });
  const rows = table.split('\n').map((row) => row.trim().split(/ +/).map(Number));
  const from = (parent) => [parent, ...rows.filter((row) => row[1] === parent).flatMap(([id]) => from(id))];
  return from(pid);
}

function signal(pids, name) {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch (error) {
      assert.equal(error.code, 'ESRCH');
    }
  }
}

describe('a restart of the machine during a nested stage', () => {
  it('reads as interrupted at once, and resumes, though nothing was left to clean up', async () => {
    const p = project(`
stages:
  - id: group
    stages:
      - { id: first, run: trace first }
      - { id: second, run: echo half >> log; hold here }
`);
    const { child, done } = p.start('run', '--id', 'a');
    await p.held('here');
    const all = family(child.pid);
    signal(all, 'SIGSTOP');
    signal(all, 'SIGKILL');
    await done;
    await until(() => !all.some(isAlive));
    // A file that was never synced may come back as zeros.
    writeFileSync(p.path('.git/pawl/runs/a/processes'), Buffer.alloc(200));

    const run = await p.json(0, 'status');
    assert.deepEqual([run.status, statuses(run)['group/second']], ['interrupted', 'interrupted']);
    p.release('here');
    await p.json(0, 'resume');
    assert.deepEqual([p.trace, p.read('log')], [['first'], 'half\n']);
  });
});

describe('a cancel of a detached run whose work will not end', () => {
  it('shows to no reader until the work is gone', async () => {
    const p = project(`stages: [{ id: a, run: "trap '' TERM; hold here" }]`);
    const follower = new RunFollower((await p.json(0, 'run', '--detach')).dir);
    const pid = await p.held('here');
    const cancel = p.json(0, 'cancel');
    await until(() => follower.read().status !== 'running');
    assert.deepEqual([isAlive(pid), follower.read().status], [false, 'cancelled']);
    await cancel;
  });
});

describe('a journal that is all garbage', () => {
  const open = useServer();

  it('harms neither the list, nor the editor, nor another run', async () => {
    const p = project('name: demo\nstages: [{ id: a, gate: [{ approve: true }] }]\n');
    const journal = join((await p.json(3, 'run', '--id', 'bad')).dir, 'journal.jsonl');
    await p.json(3, 'run', '--id', 'good');
    writeFileSync(journal, readFileSync(journal).reverse());

    const { runs } = await p.json(0, 'list');
    assert.deepEqual(runs.map(({ id, status }) => `${id} ${status}`).sort(), ['bad damaged', 'good waiting']);
    await p.json(5, 'status', 'bad');
    const client = await open(p);
    await client.shows(1, /Waiting/);
    assert.equal((await p.json(0, 'approve')).id, 'good');
    await client.shows(1, /Passed/);
    await p.json(3, 'run');
  });
});

describe('two clones of one repository', () => {
  it('share no worktree, even for runs of the same id', async () => {
    const origin = project(`
stages:
  - { id: a, run: trace "$PWD" }
  - { id: b, workspace: isolated, run: trace "$PWD" }
`);
    const clones = [1, 2].map(() => new Project(folder().path('clone'), origin.out));
    for (const { dir } of clones) origin.git('clone', '-q', '.', dir);
    await Promise.all(clones.map((clone) => clone.json(0, 'run', '--worktree', '--id', 'same')));
    assert.equal(new Set(origin.trace).size, 4);
  });
});

describe('a condition that is only text', () => {
  it('refuses the run', async () => {
    for (const text of ['the tests pass', 'ready', `'"ready"'`]) {
      const p = project(`stages:\n  - id: a\n    if: ${text}\n    run: trace a\n`);
      const { diagnostics } = await p.json(2, 'run');
      assert.deepEqual([diagnostics.map(({ line }) => line), p.trace], [[3], []]);
    }
  });
});
