import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { onDisk, open } from '../runtime/git/support';
import { project } from '../support/project';
import { folder, repository } from '../support/scratch';

const COMMIT = 'commit -q --allow-empty -m c';

describe('a repository that is made during a run', () => {
  const makers = {
    'with no commit': 'git init -q test/new',
    'with a commit': `git init -q test/new; git -C test/new ${COMMIT}`,
    'as a linked worktree': 'git worktree add -q --detach test/new',
    'as a submodule': 'git -c protocol.file.allow=always submodule -q add "$PWD" test/new',
    'inside another': 'git init -q test/new; git init -q test/new/deep',
    'around covered files': 'git init -q test; git init -q test/new',
  };
  for (const [name, make] of Object.entries(makers)) {
    it(`${name} hides nothing from protect, and keeps its .git`, async () => {
      const run = `${make}; mkdir -p test/new/deep; echo x > test/new/deep/added`;
      const p = project(JSON.stringify({ stages: [{ id: 'a', protect: ['test'], run }] }), { 'test/a': '1' });
      const { code, all } = await p.pawl('run');
      assert.equal(code, 1, all);
      assert.match(all, /protected.*test\/new\//s);
      assert.deepEqual(
        ['test/a', 'test/new/.git', 'test/new/deep/added'].map((path) => p.has(path)),
        [true, true, false],
      );
    });
  }

  it('has its files rewound and brought back, but for the ignored ones', async () => {
    const p = project(
      `stages:
        - {id: a, run: 'git init -q app; cd app; echo 1 > f; echo 1 > x.log; git add f; git ${COMMIT}'}
        - {id: b, run: 'rm app/f; echo 2 > app/g'}`,
      { '.gitignore': '*.log\n' },
    );
    await p.json(0, 'run', '--id', 'r');
    const history = onDisk(p.path('app/.git'));
    await p.json(0, 'rewind', 'r', '--before', 'b');
    assert.deepEqual(onDisk(p.path('app')), { f: 'file 1\n', 'x.log': 'file 1\n' });
    await p.json(0, 'rewind', 'r', '--before', 'a');
    assert.deepEqual(onDisk(p.path('app')), { 'x.log': 'file 1\n' });
    assert.deepEqual(onDisk(p.path('app/.git')), history);
  });

  it('is written in by a restore, once it holds no covered file', async () => {
    const dir = folder({ 'lib/a': '1' });
    const files = await open(dir.dir);
    const start = await files.snapshot();
    rmSync(dir.path('lib/a'));
    dir.git('init', '-q', 'lib');
    await files.goTo(start);
    assert.deepEqual([dir.read('lib/a'), dir.has('lib/.git/HEAD')], ['1', true]);
  });

  it('is seen at once where it has replaced a file', async () => {
    const dir = folder({ bare: '', cloned: '' });
    const files = await open(dir.dir);
    await files.snapshot();
    for (const name of ['bare', 'cloned']) rmSync(dir.path(name));
    dir.write({ 'bare/a': '' }).git('init', '-q', 'bare');
    dir.git('clone', '-q', repository({ b: '' }).dir, 'cloned');
    assert.deepEqual(await files.covered(), ['bare/a', 'cloned/b']);
  });

  it("is not covered when it is one of Pawl's own worktrees", async () => {
    const p = project(`stages:
      - {id: a, workspace: isolated, run: echo 1 > f}
      - {id: b, run: echo 2 > g}`);
    p.env.XDG_STATE_HOME = p.path('state');
    await p.json(0, 'run', '--id', 'r');
    const { stdout } = await p.pawl('diff', 'r', '--stage', 'a');
    assert.deepEqual(stdout.match(/^\+\+\+ .*/gm), ['+++ b/f']);
    const trees = p.git('--git-dir=.git/pawl/files.git', 'cat-file', '--batch-all-objects', '--batch');
    assert.doesNotMatch(trees, /40000 worktrees/);
  });
});
