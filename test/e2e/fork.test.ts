import assert from 'node:assert/strict';
import { cpSync, renameSync, rmSync } from 'node:fs';
import { Project, plainProject, project, statuses } from '../support/project';
import { folder, Scratch } from '../support/scratch';
import { EFFECTS, interceptGit, killInGit, PICKING } from './going-back';

const FORK = ['fork', '--before', 'use', '--id', 'other'];

async function forked(p, ...flags) {
  await p.json(0, 'run', '--id', 'first');
  return new Project((await p.json(0, ...FORK, ...flags)).workspace, p.out);
}

describe('pawl fork', () => {
  it('goes on with other inputs and outputs, and touches nothing of its parent or the user', async () => {
    const p = project(PICKING);
    const hooks = ['post-checkout', 'reference-transaction'].map((name) => `.git/hooks/${name}`);
    p.write(Object.fromEntries(hooks.map((hook) => [hook, '#!/bin/sh\ntrace hook\n']))).executable(...hooks);
    const fork = await forked(p, '-i', 'word=two', '--set', 'pick.count=7');
    assert.deepEqual([fork.read('notes'), fork.git('branch', '--show-current')], ['picked\n', 'pawl/other']);
    const run = await fork.json(0, 'resume');
    assert.deepEqual([run.id, run.parent, fork.read('used')], ['other', 'first', 'two 7\n']);
    assert.deepEqual([p.read('used'), p.trace], ['one 1\n', ['pick', 'use', 'use']]);

    const second = await p.json(0, 'fork', 'other', '--before', 'use');
    assert.notEqual(second.workspace, fork.dir);
    await p.json(0, 'resume');
    assert.equal(new Scratch(second.workspace).read('used'), 'two 7\n');
  });

  it('refuses what it cannot do, and leaves no run', async () => {
    const p = project(PICKING);
    await p.json(0, 'run');
    const refused = async (...flags) => (await p.json(2, ...FORK, ...flags)).error.message;
    assert.match(await refused('--set', 'pick.count=many'), /must be a number/);
    assert.match(await refused('--set', 'pick.cuont=1'), /Did you mean "count"\?$/);
    assert.match(await refused('--set', 'use.x=1'), /has not finished/);
    p.git('branch', 'pawl/other');
    assert.match(await refused(), /branch pawl\/other is in the way/);
    assert.equal((await p.json(0, 'list')).runs.length, 1);
  });

  it('has a new idempotency key, and doubts a once stage that its parent has run since', async () => {
    const p = project(EFFECTS);
    await p.json(3, 'run', '--id', 'first', '--until', 'charge');
    await p.json(0, 'fork', '--to', 'c1', '--id', 'other');
    await p.json(0, 'resume', 'first');
    assert.equal((await p.json(3, 'resume', 'other')).waiting[0].kind, 'in-doubt');
    assert.equal(p.trace.length, 3);
    assert.equal(new Set(p.trace).size, 3);
  });

  it('survives a kill inside git worktree add, and the loss of its folder', async () => {
    const p = project(PICKING);
    await p.json(0, 'run');
    const halfWritten =
      'for f in .git/worktrees/*; do : > "$f/commondir"; echo initializing > "$f/locked"; done';
    interceptGit(p, '*"worktree add"*', `"$git" "$@"; ${halfWritten}; hold git; exit 1`);
    await killInGit(p, 'git', ...FORK);
    rmSync(p.out.path('bin/git'));
    const run = await p.json(0, 'status', 'other');
    assert.deepEqual([run.status, statuses(run)], ['paused', { pick: 'passed', use: 'pending' }]);
    assert.match(run.reason, /^It is a fork of/);
    rmSync(run.workspace, { recursive: true });
    await p.json(0, 'resume', '--keep-files');
    assert.equal(new Scratch(run.workspace).read('notes'), 'picked\nused\n');
    assert.equal(p.git('worktree', 'list').split('\n').length, 2);
  });

  it('follows a repository that is moved, and is not shared with a copy of it', async () => {
    const p = project(PICKING);
    const fork = await forked(p);
    const [moved, copy] = ['moved', 'copy'].map((name) => new Project(folder().path(name), p.out));
    renameSync(p.dir, moved.dir);
    cpSync(moved.dir, copy.dir, { recursive: true });
    assert.equal((await moved.json(0, 'resume')).workspace, fork.dir);
    const copied = new Project((await copy.json(0, 'resume')).workspace, p.out);
    assert.notEqual(copied.dir, fork.dir);
    assert.equal((await copied.json(0, 'status')).dir, copy.path('.git/pawl/runs/other'));
    assert.equal(fork.git('rev-parse', '--git-common-dir'), moved.path('.git'));
    for (const each of [fork, copied]) assert.equal(each.read('notes'), 'picked\nused\n');
  });

  it('works with no commits and a subfolder root', async () => {
    const p = plainProject(`root: sub${PICKING}`, { 'sub/kept': 'kept' });
    p.git('init', '-q');
    const fork = await forked(p);
    assert.deepEqual([fork.read('kept'), fork.git('rev-parse', '--show-prefix')], ['kept', 'sub/']);
    assert.equal(fork.git('branch', '--show-current'), 'pawl/other');
    assert.equal((await fork.json(0, 'resume')).id, 'other');
  });

  it('works in a plain folder outside a repository', async () => {
    const fork = await forked(plainProject(`checkpoint: { files: snapshot }${PICKING}`));
    await fork.json(0, 'resume');
    assert.deepEqual([fork.read('notes'), fork.has('.git')], ['picked\nused\n', false]);
  });
});

describe('a fork of a paused run', () => {
  it('can start before the stage that comes next, but no later', async () => {
    const p = project(
      'stages: [{ id: a, run: trace a; touch a }, { id: b, run: trace b; test -e a }, { id: c, run: trace c }]',
    );
    await p.pawl('run', '--id', 'r', '--until', 'a');
    assert.match((await p.pawl('fork', 'r', '--before', 'c')).all, /has not reached stage c/);
    await p.json(0, 'fork', 'r', '--before', 'b', '--id', 'f');
    await p.json(0, 'resume', 'f');
    assert.deepEqual(p.trace, ['a', 'b', 'c']);
  });
});
