import assert from 'node:assert/strict';
import { mkdirSync, readlinkSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { Project, project } from '../support/project';
import { folder, repository, Scratch } from '../support/scratch';

function link(p, links) {
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(p.path(path)), { recursive: true });
    symlinkSync(target, p.path(path));
  }
  return p;
}

/** Every way in which package managers lead to a workspace's package. `show` prints what each gives. */
function monorepo(pipeline) {
  const names = ['sum', '@scope/sum', 'absolute', 'third', 'stored', 'own', './packages/app', 'outside'];
  const p = project(pipeline, {
    '.gitignore': 'node_modules\n',
    'packages/sum/index.js': 'module.exports = "old"',
    'packages/sum/cli.js': 'console.log(require("."))',
    'packages/app/index.js': 'module.exports = require("dep")',
    show: `node -p '${JSON.stringify(names)}.map(require).join(" ")'; node node_modules/.bin/sum`,
  }).write({
    'node_modules/third/index.js': 'module.exports = require("sum")',
    'node_modules/.pnpm/stored/node_modules/stored/index.js': 'module.exports = require("peer")',
    'node_modules/stale/index.js': '',
  });
  const outside = folder({ 'index.js': 'module.exports = "outside"' });
  return link(p, {
    'node_modules/sum': '../packages/sum',
    'node_modules/@scope/sum': '../../packages/sum',
    'node_modules/absolute': p.path('packages/sum'),
    'node_modules/own': p.path('node_modules/third'),
    'node_modules/.bin/sum': '../sum/cli.js',
    'node_modules/stored': '.pnpm/stored/node_modules/stored',
    'node_modules/.pnpm/stored/node_modules/peer': '../../../../packages/sum',
    'node_modules/outside': `../../${outside.dir.split('/').at(-1)}`,
    'packages/app/node_modules/dep': '../../../node_modules/.pnpm/stored/node_modules/stored',
  });
}

const CHANGE = `echo 'module.exports = "new"' > packages/sum/index.js; sh show >> "$OUT/trace"`;

describe('links into the workspace', () => {
  for (const [key, where, flags] of [
    ['link', 'isolated', []],
    ['copy', 'isolated', []],
    ['link', 'isolated', ['--worktree']],
    ['link', 'write', ['--worktree']],
  ])
    it(`lead to the worktree's own code: ${[key, where, ...flags].join(', ')}`, async () => {
      const p = monorepo(`
isolation: { ${key}: [node_modules, packages/app/node_modules] }
stages:
  - id: a
    workspace: ${where}
    run: ${CHANGE}
`);
      const { code, all } = await p.pawl('run', ...flags);
      assert.deepEqual([code, p.trace], [0, [`${'new '.repeat(7)}outside`, 'new']], all);
      assert.doesNotMatch(all, /warning/);
      assert.equal(readlinkSync(p.path('node_modules/absolute')), p.path('packages/sum'));
    });

  it('leave the folder shared in both directions', async () => {
    const p = monorepo(`
isolation: { link: [node_modules] }
stages:
  - id: a
    workspace: isolated
    run: |
      cd node_modules; mkdir fresh; echo fresh > fresh/index.js; rm -r stale; ln -s "$PWD/../packages/app" app
      echo replaced > next; mv next third/index.js; rm sum; mkdir sum; echo real > sum/index.js
    gate: [{ run: echo cached > node_modules/.cache }]
  - { id: b, gate: [{ approve: Go on? }] }
  - { id: c, run: trace $(cat node_modules/fresh/index.js node_modules/later node_modules/.cache) }
`);
    await p.json(3, 'run', '--worktree');
    assert.deepEqual(
      ['fresh/index.js', 'third/index.js', '.cache', 'sum/index.js'].map((path) =>
        p.read(`node_modules/${path}`),
      ),
      ['fresh\n', 'replaced\n', 'cached\n', 'real\n'],
    );
    assert.deepEqual(
      [p.has('node_modules/stale'), readlinkSync(p.path('node_modules/app')), p.git('status', '--porcelain')],
      [false, '../packages/app', ''],
    );
    await p.write({ 'node_modules/later': 'later' }).json(0, 'approve');
    assert.deepEqual(p.trace, ['fresh latercached']);
  });

  it("do not let work that removes the folder, or a power cut, empty the workspace's", async () => {
    const p = monorepo(`
isolation: { link: [node_modules] }
stages:
  - { id: a, workspace: isolated, run: rm -r node_modules; mkdir node_modules }
  - { id: b, gate: [{ approve: Go on? }] }
  - { id: c, run: node -e 'require("third")' }
`);
    assert.match((await p.pawl('run', '--worktree')).all, /node_modules in a worktree is no longer the link/);
    const { workspace } = await p.json(0, 'status');
    rmSync(`${workspace}/node_modules/third`, { recursive: true });
    await p.json(0, 'approve');
    assert.ok(p.has('node_modules/third/index.js') && p.has('node_modules/stale/index.js'));
  });

  it('are warned of, once, where they cannot be moved', async () => {
    const p = project(
      `
isolation: { link: [venv, plain, tools] }
stages: [{ id: a, for-each: [1, 2], workspace: isolated, run: test -L plain; cat tools/python }]`,
      { '.gitignore': 'venv\nplain\ntools\n.python\n', 'src/app.py': '' },
    );
    link(p, { 'tools/python': '../.python/python' }).write({
      '.python/python': '',
      'venv/lib/python3/site-packages/app.pth': `${p.path('src')}\n`,
      'venv/lib/python3/site-packages/__editable___lib_finder.py': `MAPPING = {'lib': '${p.path('lib')}'}`,
      'plain/lib/python3/site-packages/other.pth': `import os\n./egg\n${p.dir}-other/src\n`,
    });
    const { code, all } = await p.pawl('run');
    const warnings = all.match(/warning.*/g);
    assert.deepEqual([code, warnings.length], [0, 2], all);
    assert.match(warnings[0], /venv .*__editable___lib_finder.py.* app.pth/);
    assert.match(warnings[1], /tools .*\.python\/python/);
  });
});

describe('submodules in worktrees', () => {
  const add = (scratch, from, path) =>
    scratch.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', from.dir, path);
  const SHOW =
    'cat "my lib/file" "my lib/new" "my lib/inner/deep"; test ! -e "my lib/gone"; git submodule status --recursive; git -C "my lib" status --short';

  /** The submodules' origins are gone, so nothing can be fetched. */
  function withSubmodules(pipeline) {
    const [inner, lib] = [repository({ deep: 'deep\n' }), repository({ file: 'first\n', gone: '' })];
    add(lib, inner, 'inner');
    lib.commit();
    const p = project(pipeline, { show: SHOW });
    add(p, lib, 'my lib');
    add(p, inner, 'unused');
    p.git('-c', 'protocol.file.allow=always', 'submodule', 'update', '--init', '--recursive');
    p.commit().git('submodule', 'deinit', '-q', 'unused');
    const own = new Scratch(p.path('my lib')).write({ file: 'committed\n' }).commit();
    own.write({ new: 'new\n', 'inner/deep': 'edited\n' }).git('rm', '-q', 'gone');
    for (const { dir } of [inner, lib]) rmSync(dir, { recursive: true });
    return p;
  }

  it("have the workspace's commits and edits, and leave the user's as they are", async () => {
    const p = withSubmodules(`
stages:
  - { id: a, workspace: isolated, run: 'sh -e show > "$OUT/isolated"' }
  - { id: b, run: 'sh -e show > "$OUT/$PAWL_RUN_ID"' }
`);
    await p.json(0, 'run', '--id', 'plain');
    const expected = p.out.read('plain');
    assert.match(expected, /^committed\nnew\nedited\n\+\w+ my lib/);
    const settings = () =>
      ['config', 'modules/my lib/config', 'modules/my lib/index'].map((name) => p.read(`.git/${name}`));
    const before = settings();
    assert.equal(p.out.read('isolated'), expected);
    await p.json(0, 'run', '--worktree', '--id', 'own');
    await p.json(0, 'fork', 'own', '--before', 'a', '--id', 'fork');
    await p.json(0, 'resume', 'fork');
    for (const id of ['fork', 'own']) assert.deepEqual((await p.json(0, 'gc', '--remove', id)).notes, []);
    await p.json(0, 'run', '--id', 'again');
    for (const name of ['isolated', 'own', 'fork', 'again']) assert.equal(p.out.read(name), expected, name);
    assert.deepEqual(settings(), before);
  });

  it('still work after the repository has moved', async () => {
    const p = withSubmodules(
      'stages: [{ id: a, gate: [{ approve: Go on? }] }, { id: b, run: git -C "my lib/inner" log }]',
    );
    await p.json(3, 'run', '--worktree');
    renameSync(p.dir, `${p.dir}-moved`);
    await new Project(`${p.dir}-moved`, p.out).json(0, 'approve');
  });
});

describe('a run in a worktree', () => {
  it('starts from the files as they are now, whatever an earlier one has read', async () => {
    const p = project('stages: [{ id: a, run: "trace $(cat one two* 2>&1)" }]', { one: '1', two: '2' });
    await p.json(0, 'run', '--worktree');
    rmSync(p.path('two'));
    await p.write({ one: '3', 'two more': '4' }).json(0, 'run', '--worktree');
    await p.json(0, 'gc');
    await p.write({ one: '5' }).json(0, 'run', '--worktree');
    assert.deepEqual(p.trace, ['12', '34', '54']);
  });
});
