import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { project } from '../support/project';
import { repository, Scratch } from '../support/scratch';

const WHERE = 'pwd > "$OUT/where"';
const SCAFFOLD = 'mkdir app; cd app; git init -q; echo hello > main; git add .; git commit -qm Scaffold';
const isolated = (run, more = '') =>
  `stages:\n  - id: a\n    workspace: isolated\n    run: ${WHERE}; ${run}\n    ${more}\n`;
const worktreeOf = (p) => new Scratch(p.out.read('where').trim());
const worktreesOf = (p) => p.git('worktree', 'list').split('\n').length - 1;

function withSubmodule(pipeline, files = {}) {
  const p = project(pipeline, files);
  p.git(
    '-c',
    'protocol.file.allow=always',
    'submodule',
    'add',
    '-q',
    repository({ file: 'first\n' }).dir,
    'lib',
  );
  return p.commit();
}

describe('a repository that an isolated stage makes', () => {
  it('arrives with its history, and so does one inside it', async () => {
    const p = project(isolated(`${SCAFFOLD}; ${SCAFFOLD}`));
    await p.json(0, 'run');
    for (const path of ['app', 'app/app'])
      assert.deepEqual(
        [p.git('-C', path, 'log', '--format=%s'), p.git('-C', path, 'status', '-suno')],
        ['Scaffold', ''],
      );
    assert.equal(worktreesOf(p), 0);
  });

  it('is kept when the gate fails, and arrives after a resume', async () => {
    const p = project(isolated(SCAFFOLD, 'gate: [{ run: test -e fixed }]'));
    const { code, all } = await p.pawl('run');
    assert.ok(code === 1 && all.includes(`Kept the worktree ${worktreeOf(p).dir}`), all);
    await p.write({ fixed: '' }).json(0, 'resume');
    assert.deepEqual([p.git('-C', 'app', 'log', '--format=%s'), worktreesOf(p)], ['Scaffold', 0]);
  });

  it('fails the stage where it cannot arrive', async () => {
    const empty = project(isolated('git init -q app; git -C app commit -q --allow-empty -m Scaffold'));
    assert.match((await empty.json(1, 'run')).reason, /new repository app cannot be merged/);
    const taken = project(`${isolated(`hold a; ${SCAFFOLD}`)}`);
    const { done } = taken.start('run');
    await taken.held('a');
    taken.git('init', '-q', 'app');
    taken.release('a');
    assert.match((await done).all, /is a repository already/);
    for (const p of [empty, taken])
      assert.equal(worktreeOf(p).git('-C', 'app', 'log', '--format=%s'), 'Scaffold');
  });
});

describe('work in a submodule of an isolated stage', () => {
  for (const [name, run] of Object.entries({
    'an edit': 'echo mine > lib/file',
    'a commit on a branch that it has left':
      'cd lib; git switch -qc b; git commit -q --allow-empty -m B; git switch -q main',
    'a file where a nested repository is left out': 'mkdir clone; echo mine > clone/file',
  }))
    it(`fails it, and outlasts gc: ${name}`, async () => {
      const p = withSubmodule(isolated(run));
      p.git('clone', '-q', 'lib', 'clone');
      const { reason, id } = await p.json(1, 'run');
      const { dir } = worktreeOf(p);
      assert.ok(reason.includes(dir), reason);
      const [note] = (await p.json(0, 'gc', '--remove', id)).notes;
      assert.ok(existsSync(dir) && note.includes(dir), note);
      p.git('worktree', 'remove', '--force', dir);
    });

  it('is not what set-up, an update or a build does there', async () => {
    const p = withSubmodule(
      `isolation: { setup: 'git clone -q lib tool; touch tool/made' }\n${isolated('git submodule update --init; touch lib/file.pyc a')}`,
      { '.gitignore': '*.pyc\n' },
    );
    new Scratch(p.path('lib')).write({ file: 'ahead\n' }).commit();
    const { code, all } = await p.pawl('run');
    assert.deepEqual([code, p.has('a'), p.has('tool'), worktreesOf(p)], [0, true, false, 0], all);
  });
});

describe("a person's edit in an isolated stage's worktree", () => {
  const WAITING = isolated('echo 1 > a', 'gate: [{ approve: Good? }]');
  const ways = {
    'a rewind': (p) => p.pawl('rewind', 'r', '--before', 'a', '--restore'),
    'a rejection': (p) => p.pawl('reject', 'r', '-m', 'No'),
    'a conflict': (p) => p.write({ a: '2\n' }).pawl('approve', 'r'),
    'a worktree that git has forgotten': (p) => {
      rmSync(p.path('.git/worktrees'), { recursive: true });
      return p.pawl('approve', 'r');
    },
  };
  for (const [name, act] of Object.entries(ways))
    it(`is saved and named after ${name}`, async () => {
      const p = project(WAITING);
      await p.json(3, 'run', '--id', 'r');
      const worktree = worktreeOf(p).write({ mine: 'precious\n' });
      const { all } = await act(p);
      const { checkpoints } = await p.json(0, 'history', 'r');
      const { id } =
        checkpoints.find(({ kind, name }) => kind === 'rescue' && name === 'worktree') ?? assert.fail(all);
      assert.ok(all.includes(`--checkpoint ${id}`), all);
      await p.json(0, 'gc');
      assert.match((await p.pawl('diff', 'r', '--checkpoint', id)).stdout, /\+precious/);
      assert.equal(existsSync(worktree.dir), false);
    });

  it('outlasts gc --remove, though what killed work wrote does not', async () => {
    const [edited, killed] = [project(WAITING), project(isolated('touch half; hold a'))];
    await edited.json(3, 'run', '--id', 'r');
    worktreeOf(edited).write({ mine: '' });
    await killed.killAt('a', 'run', '--id', 'r');
    for (const p of [edited, killed]) await p.json(0, 'gc', '--remove', 'r');
    assert.deepEqual([worktreeOf(edited).has('mine'), worktreeOf(killed).has('.')], [true, false]);
  });
});

describe("changes outside the workspace's folder", () => {
  it('keep the worktree', async () => {
    const p = project('', {
      'app/pipeline.yaml': isolated('echo a > ../shared; git commit -qam A'),
      shared: '',
    });
    const { code, all } = await p.pawl('run', 'app/pipeline.yaml');
    assert.match(all, /Kept the worktree .* to shared/);
    assert.deepEqual([code, worktreeOf(p).read('../shared')], [0, 'a\n']);
  });
});

describe("a person's edit in an isolated worktree, which the run has gone on with", () => {
  it('is named by a rewind, and kept in a checkpoint, also after a kill has restored it', async () => {
    const p = project(`
stages:
  - id: a
    workspace: isolated
    run: trace $PWD
    gate:
      - run: '[ ! -e mine ] || { touch litter; hold check; rm litter; }'
      - { require: One shall accept it., approve: true }`);
    await p.json(3, 'run', '--id', 'r');
    new Scratch(p.trace[0]).write({ mine: 'mine\n' });
    await p.killAt('check', 'approve', 'r');
    p.out.write({ 'bin/hold': '#!/bin/sh\nrm litter; kill -9 $(cat "$OUT/owner"); sleep 60\n' });
    const { child, done } = p.start('resume', 'r');
    p.out.write({ owner: String(child.pid) });
    await done;

    assert.match((await p.json(2, 'rewind', 'r', '--before', 'a')).error.message, /mine/);
    const { all } = await p.pawl('rewind', 'r', '--before', 'a', '--restore');
    const [, id] = /pawl diff r --checkpoint (c\d+)/.exec(all) ?? assert.fail(all);
    assert.match((await p.pawl('diff', 'r', '--checkpoint', id)).stdout, /\+mine/);
  });
});

describe("gc, of a run's own worktree", () => {
  it("does not give up a person's edit that the run went on with", async () => {
    const p = project('stages: [{ id: a, run: echo a > a }, { id: b, run: echo b > b; false }]');
    const { id, workspace } = await p.json(3, 'run', '--worktree', '--until', 'a');
    const worktree = new Scratch(workspace).write({ mine: 'mine' });
    await p.json(1, 'resume', id);
    assert.match((await p.json(0, 'gc', '--remove', id)).notes.join(), /in no commit, to .*mine/);
    assert.equal(worktree.read('mine'), 'mine');
  });

  it("leaves a passed run's result, and a person's edit to it, on the branch", async () => {
    const p = project('stages: [{ id: a, run: echo a > a }, { id: b, run: echo b > b }]');
    const { id, workspace, branch } = await p.json(3, 'run', '--worktree', '--until', 'a');
    new Scratch(workspace).write({ mine: 'mine' });
    await p.json(0, 'resume', id);
    await p.json(0, 'gc', '--remove', id);
    assert.deepEqual(
      [existsSync(workspace), p.git('diff', '--name-only', 'HEAD', branch)],
      [false, 'a\nb\nmine'],
    );
  });

  const cases = {
    result: ['echo a > a', null],
    committed: ['echo a > a; git add a; git commit -qm A', null],
    nested: [SCAFFOLD, /history of its repository app/],
    submodule: ['git -C lib commit -q --allow-empty -m A; git commit -qam A', /nested repository lib/],
  };
  for (const [name, [run, reason]] of Object.entries(cases))
    it(`leaves only what would be nowhere else: ${name}`, async () => {
      const p = withSubmodule(
        `checkpoint: { keep: { runs: 0 } }\nisolation: { link: [deps] }\nstages: [{ id: a, run: '${run}' }]`,
        { '.gitignore': 'deps/\n' },
      ).write({ draft: 'in the workspace too', 'deps/x': '' });
      const [named, expired] = [await p.json(0, 'run', '--worktree'), await p.json(0, 'run', '--worktree')];
      await p.json(0, 'gc', '--remove', named.id);
      const { notes, removed } = await p.json(0, 'gc');
      assert.deepEqual(
        [removed, existsSync(expired.workspace), existsSync(named.workspace)],
        [[expired.id], reason !== null, reason !== null],
      );
      assert.match(notes.join(), reason ? new RegExp(`${reason.source}.*git worktree remove`) : /^$/);
    });

  it("leaves a person's commit on a detached head, and a file that no checkpoint covers", async () => {
    const p = project('stages: [{ id: a, run: "true" }]', { '.gitignore': 'notes\n' });
    const [detached, uncovered] = [
      await p.json(0, 'run', '--worktree'),
      await p.json(0, 'run', '--worktree'),
    ];
    new Scratch(detached.workspace).git('checkout', '-q', '--detach');
    new Scratch(detached.workspace).commit();
    new Scratch(uncovered.workspace).write({ notes: 'mine' }).git('add', '-f', 'notes');
    for (const [{ id, workspace }, reason] of [
      [detached, /on no branch/],
      [uncovered, /in no commit, to notes/],
    ]) {
      assert.match((await p.json(0, 'gc', '--remove', id)).notes.join(), reason);
      assert.ok(existsSync(workspace));
    }
  });
});
