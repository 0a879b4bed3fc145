import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { Project, plainProject, project } from '../support/project';
import { folder } from '../support/scratch';

const pipeline = (stages, keys = {}) =>
  JSON.stringify({ name: "Ann's job", worktree: true, ...keys, stages });
const shell = (p, script, cwd = p.dir) =>
  execFileSync('bash', ['-eo', 'pipefail', '-c', script], {
    cwd,
    env: { ...process.env, ...p.env },
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();
const changes = (p, run = 'r') =>
  shell(p, `git diff --name-status HEAD pawl/${run}`).replaceAll('\t', ' ').split('\n');
const commandTo = (purpose, { all }) => new RegExp(`^To ${purpose}.*:\n((?:  .*\n)+)`, 'm').exec(all)?.[1];

describe('the result of a worktree run', () => {
  it('is on its branch, without failed work, work taken back, or files that were only found', async () => {
    const p = project(
      pipeline([
        { id: 'a', run: 'echo 1 > a; echo 1 > temp; git add temp; git commit -qm temp; rm old' },
        { id: 'b', run: 'echo 1 > broken; false', 'on-fail': 'continue' },
        { id: 'c', run: 'rm temp; echo 1 > ignored' },
      ]),
      { old: 'old', '.gitignore': 'ignored' },
    );
    p.write({ notes: 'mine' });
    shell(p, "git switch -qc 'topic/$x'");
    const result = await p.pawl('run', '--id', 'r');
    assert.equal(result.code, 0, result.all);
    assert.deepEqual(changes(p), ['A a', 'D old']);
    assert.equal(shell(p, 'git status --porcelain'), '?? notes');
    assert.match(shell(p, commandTo('see what it changed', result)), /\+\+\+ b\/a/);

    shell(p, 'git switch -qc other');
    shell(p, commandTo('merge it into topic', await p.pawl('status')));
    assert.deepEqual([shell(p, 'git branch --show-current'), p.read('a')], ['topic/$x', '1\n']);
    assert.match((await p.pawl('status')).all, /is merged into topic/);
  });

  it('is committed only once the run passes, and a rewind takes it back', async () => {
    const stages = [
      { id: 'a', run: 'echo 1 > a' },
      { id: 'b', run: 'test -e "$OUT/go"' },
    ];
    const p = project(pipeline(stages));
    const failed = await p.pawl('run', '--id', 'r');
    assert.match(failed.all, /gets the result once the run passes/);
    assert.deepEqual([commandTo('merge', failed), changes(p)], [undefined, ['']]);
    assert.match((await p.pawl('run', '--id', 'r', '--no-worktree')).all, /started in a worktree/);

    p.write({ 'pipeline.yaml': pipeline(stages, { worktree: false }) });
    p.out.write({ go: '' });
    await p.json(0, 'resume');
    assert.deepEqual(changes(p), ['A a']);
    await p.json(0, 'rewind', 'r', '--before', 'b');
    assert.deepEqual(changes(p), ['']);
  });

  it('takes in what no stage committed, and offers gh only for GitHub', async () => {
    const keys = { checkpoint: { files: 'commit' }, isolation: { setup: 'echo 1 > lock' } };
    const p = project(pipeline([{ id: 'a', run: 'echo 1 > a' }], keys));
    p.out.write({ 'bin/gh': '#!/bin/sh\nprintf "%s\\n" "$@"' }).executable('bin/gh');
    shell(p, 'git branch -m trunk; git remote add origin ../elsewhere');
    const result = await p.pawl('run', '--id', 'r');
    assert.deepEqual(changes(p), ['A a', 'A lock']);
    assert.match(commandTo('push it', result), /^ {2}git push -u origin pawl\/r\n.* report r --format pr\n$/);

    shell(p, 'git remote set-url origin git@github.com:some/thing.git');
    const [, create] = commandTo('open a pull request', await p.pawl('status')).split(' | ');
    assert.equal(
      shell(p, create).replaceAll('\n', '|'),
      "pr|create|--repo|some/thing|--base|trunk|--head|pawl/r|--title|Ann's job|--body-file|-",
    );
  });

  it('is loaded onto a branch, in a clone that lacks the commit that it started from', async () => {
    const p = project(pipeline([{ id: 'a', run: 'echo 1 > a' }]), { mine: 'old' });
    const clone = new Project(folder().dir);
    shell(p, `git clone -q . '${clone.dir}'; git commit -q --allow-empty -m unpushed`);
    assert.equal((await p.json(0, 'run', '--id', 'r', '--no-worktree')).branch, null);
    await p.json(0, 'export', 'r', p.out.path('r.pawl'));
    clone.write({ mine: 'new' });
    const run = await clone.json(0, 'load', p.out.path('r.pawl'), '--worktree');
    assert.deepEqual(changes(clone), ['A a']);
    assert.equal(shell(clone, 'git status --porcelain'), 'M mine');
    assert.equal(shell(clone, 'git status --porcelain; cat a', run.workspace), '1');
  });

  it('needs a commit to branch from', async () => {
    const p = plainProject(pipeline([{ id: 'a', run: 'true' }]));
    assert.match((await p.pawl('run')).all, /not a git repository.*--no-worktree/s);
    shell(p, 'git init -q');
    assert.match((await p.pawl('run')).all, /has none yet/);
  });
});
