import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { plainProject, project } from '../support/project';

const yaml = (checkpoint, stages, more = {}) =>
  JSON.stringify({ checkpoint, ...more, stages: stages.map((stage, at) => ({ id: 'abc'[at], ...stage })) });

async function lastFiles(p) {
  const { checkpoints } = await p.json(0, 'history');
  return p
    .git('--git-dir=.git/pawl/files.git', 'ls-tree', '-r', '--name-only', checkpoints.at(-1).tree)
    .split('\n');
}

describe('checkpoint.include and checkpoint.exclude', () => {
  it('choose what is saved', async () => {
    const include = ['out/keep', '!out/keep/cache', '**/*.{db,dat}', 'out/repo/f'];
    const exclude = ['big', '**/*.{mp4,mov}', 'out/keep/*.tmp', 'forced.log'];
    const saved = ['out/deep/x.db', 'out/keep/a', 'out/repo/f', 'src/a'];
    const left = [
      'out/other',
      'out/keep/cache/a',
      'out/keep/a.tmp',
      'src/a.mov',
      'big/new',
      'out/repo/g',
      'deps/x.db',
    ];
    const run = `git init -q out/repo; for f in ${[...saved, ...left].join(' ')}; do mkdir -p $(dirname $f); echo 1 > $f; done`;
    const p = project(yaml({ include, exclude }, [{ run }], { isolation: { link: 'deps' } }), {
      'big/tracked': '',
      'forced.log': '',
    });
    await p.write({ '.gitignore': 'out/\n*.log\n' }).json(0, 'run');
    assert.deepEqual(await lastFiles(p), ['.gitignore', 'pipeline.yaml', ...saved].sort());
  });

  it('restore an included file, and never an excluded one', async () => {
    const run = 'echo new | tee out/a out/b big/a big/b; rm big/c';
    const p = project(yaml({ include: 'out', exclude: 'big/**' }, [{ run }]), {
      '.gitignore': 'out\n',
      'out/a': 'old',
      'big/a': 'old',
      'big/c': 'old',
    });
    await p.json(0, 'run', '--id', 'r');
    await p.json(0, 'rewind', 'r', '--before', 'a');
    const found = ['out/a', 'out/b', 'big/a', 'big/b', 'big/c'].map((path) => p.has(path) && p.read(path));
    assert.deepEqual(found, ['old', false, 'new\n', 'new\n', false]);
  });

  it('stop a restore that an excluded file is in the way of', async () => {
    const p = project(yaml({ exclude: '**/*.mp4' }, [{ run: 'rm f; mkdir f; echo 1 > f/a.mp4' }]), {
      f: 'old',
    });
    await p.json(0, 'run', '--id', 'r');
    const { error } = await p.json(5, 'rewind', 'r', '--before', 'a');
    assert.match(error.message, /"f\/a.mp4" is in the way, and "checkpoint.exclude" names it/);
    rmSync(p.path('f/a.mp4'));
    await p.json(0, 'rewind', 'r', '--before', 'a');
    assert.equal(p.read('f'), 'old');
  });

  it('merge an included file from an isolated stage, and warn of an excluded one', async () => {
    const stage = { workspace: 'isolated', run: 'echo new >> out/a; echo 1 > made.mp4' };
    const p = project(yaml({ include: 'out', exclude: '*.mp4' }, [stage]), {
      '.gitignore': 'out\n',
      'out/a': 'old\n',
      'old.mp4': '',
    });
    const { code, all } = await p.pawl('run');
    assert.equal(code, 0, all);
    assert.match(all, /is not merged, and is removed with its worktree: made.mp4\. /);
    assert.deepEqual([p.read('out/a'), p.has('old.mp4')], ['old\nnew\n', true]);
  });

  it('never commit an included file, even once no rule ignores it', async () => {
    const stages = [
      { run: 'mkdir out; echo 1 | tee out/a.json src.json' },
      { run: 'echo > .gitignore; echo 2 > out/a.json' },
    ];
    const p = project(yaml({ files: 'commit', include: '**/*.json' }, stages), { '.gitignore': 'out/\n' });
    await p.json(0, 'run', '--id', 'r');
    assert.deepEqual(p.git('log', '--format=', '--name-only', 'main..pawl/r').split(/\n+/), [
      '.gitignore',
      'src.json',
    ]);
    assert.ok((await lastFiles(p)).includes('out/a.json'));
  });

  it('need journal format 2 from the first record, and cannot change in a run', async () => {
    const p = project(yaml({ exclude: 'a' }, [{ run: 'false' }]));
    const { dir } = await p.json(1, 'run', '--id', 'r');
    assert.match(p.read(`${dir.slice(p.dir.length)}/journal.jsonl`).split('\n')[0], /"format":2/);
    p.write({ 'pipeline.yaml': yaml({ exclude: 'b' }, [{ run: 'false' }]) });
    assert.match(
      (await p.pawl('resume', 'r', '--accept-changes')).stderr,
      /cannot change its "checkpoint.include" or/,
    );
  });

  const refused = {
    'protect of an excluded folder': [{ exclude: 'test/**' }, 'test/a', /leaves out all of "test\/a"/],
    'protect of a file that a glob excludes': [
      { exclude: '**/*.db' },
      'test/a.db',
      /protects "test\/a.db", which "checkpoint.exclude"/,
    ],
    'include of what is excluded': [{ include: 'out/a', exclude: 'out' }, [], /nothing would be included/],
    'include of a linked path': [{ include: 'deps/a' }, [], /no checkpoint can hold deps/],
    'a glob outside the workspace': [{ include: '../a' }, [], /only files in the workspace can be included/],
    'files: none': [{ files: 'none', exclude: 'a' }, [], /"exclude" needs file checkpoints/],
  };
  for (const [name, [checkpoint, protect, message]] of Object.entries(refused)) {
    it(`refuse ${name}`, async () => {
      const p = project(yaml(checkpoint, [{ run: 'trace a', protect }], { isolation: { link: 'deps' } }));
      assert.match((await p.pawl('run')).all, message);
      assert.deepEqual(p.trace, []);
    });
  }

  it('are refused outside a repository', async () => {
    const { error } = await plainProject(yaml({ include: 'a' }, [{ run: 'true' }])).json(2, 'run');
    assert.match(error.message, /The pipeline uses "checkpoint.include", which needs file checkpoints/);
  });
});

describe('a file that makes checkpoints large', () => {
  it('is named once', async () => {
    const stages = [{ run: 'truncate -s 50M big small; : > small' }, { run: 'echo 1 >> big' }];
    const p = project(yaml({ pause: 'after-stage' }, stages));
    const said = (await p.pawl('run')).all + (await p.pawl('resume')).all;
    assert.deepEqual(
      said.match(/\w+ is \d+ MiB.*"checkpoint.exclude"/g)?.map((line) => line.slice(0, 13)),
      ['big is 50 MiB'],
    );
    assert.equal((await p.json(0, 'status')).stages[1].status, 'passed');
  });
});
