import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { utimesSync, writeFileSync } from 'node:fs';
import { tempFileOf } from '../../runtime/git/plumbing/paths';
import { open } from '../runtime/git/support';
import { project } from '../support/project';
import { folder } from '../support/scratch';

/** What Pawl asks git once it has seen the files, before a restore deletes any and before it writes any. */
const BEFORE = { deleting: 'cat-file --batch-check=%(objecttype)', writing: 'cat-file --batch' };

/** Has a person run `edit` in the middle of a restore. */
function editWhileRestoring(p, edit, { always = false, before = 'writing' } = {}) {
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const once = always ? '' : 'mkdir "$OUT/edited" 2>/dev/null &&';
  const script = `#!/bin/sh
case "$PWD $*" in "${p.dir} "*"${BEFORE[before]}") ${once} { ${edit}; }
esac
exec '${git}' "$@"\n`;
  p.out.write({ 'bin/git': script }).executable('bin/git');
}

/** What the last rescue holds at a path, once gc has had its turn. */
async function rescued(p, path) {
  await p.json(0, 'gc');
  const { checkpoints } = await p.json(0, 'history', 'r');
  const { tree } = checkpoints.findLast(({ kind }) => kind === 'rescue');
  return p.git('--git-dir=.git/pawl/files.git', 'show', `${tree}:${path}`);
}

describe('a file that is saved during a restore', () => {
  const work = 'echo new > changed; echo new > added; rm -r removed dir; echo new > other';
  const files = {
    changed: 'old\n',
    removed: 'old\n',
    'dir/f': 'old\n',
    other: 'old\n',
    '.gitignore': '*.log\n',
  };
  const cases = {
    'to be overwritten': ['changed', ''],
    'to be deleted': ['added', '', 'deleting'],
    'where a file is to be made': ['removed', ''],
    'where a folder is to be made': ['dir', ''],
    'ignored, in a folder where a file is to be': ['changed/x.log', 'rm changed; mkdir changed;'],
  };
  for (const [name, [path, first, before]] of Object.entries(cases)) {
    it(`is rescued: ${name}`, async () => {
      const p = project(`stages: [{id: a, run: '${work}'}]`, files);
      await p.json(0, 'run', '--id', 'r');
      editWhileRestoring(p, `${first} echo mine > ${path}; echo mine > elsewhere`, { before });
      const { code, all } = await p.pawl('rewind', 'r', '--before', 'a');
      assert.equal(code, 0, all);
      assert.match(all, /Changed while files were being restored/);
      assert.equal(p.git('status', '--porcelain'), '?? elsewhere');
      assert.equal(await rescued(p, path), 'mine');
    });
  }

  it('is rescued from the restore that a decision asks for', async () => {
    const p = project(
      `stages: [{id: a, run: '${work}', gate: [{require: It shall do., approve: true}]}]`,
      files,
    );
    await p.json(3, 'run', '--id', 'r');
    editWhileRestoring(p.write({ changed: 'first\n' }), 'echo second >> changed');
    const { code, all } = await p.pawl('approve', '--restore');
    assert.equal(code, 0, all);
    assert.match(all, /Changed while files were being restored: changed/);
    assert.deepEqual([p.read('changed'), await rescued(p, 'changed')], ['new\n', 'first\nsecond']);
  });

  it('is rescued from a merge', async () => {
    const p = project('stages: [{id: a, workspace: isolated, run: echo new > changed}]', files);
    editWhileRestoring(p, 'echo mine > changed');
    await p.json(0, 'run', '--id', 'r');
    assert.deepEqual([p.read('changed'), await rescued(p, 'changed')], ['new\n', 'mine']);
  });

  it('is rescued when it is protected, and is still put back', async () => {
    const p = project('stages: [{id: a, protect: [changed], run: echo new > changed}]', files);
    editWhileRestoring(p, 'echo mine > changed');
    await p.json(1, 'run', '--id', 'r');
    assert.deepEqual([p.read('changed'), await rescued(p, 'changed')], ['old\n', 'mine']);
  });

  it('is left and named if it keeps changing, and the restore is finished later', async () => {
    const p = project('stages: [{id: a, protect: [changed], run: echo new > changed}]', files);
    editWhileRestoring(p, 'echo mine >> changed', { always: true });
    const { error } = await p.json(5, 'run', '--id', 'r');
    assert.match(error.message, /"changed" is in the way, and has not been saved/);
    assert.equal(p.read('changed'), `new\n${'mine\n'.repeat(5)}`);
    editWhileRestoring(p, 'true');
    await p.json(1, 'resume', 'r');
    assert.equal(p.read('changed'), 'old\n');
  });
});

describe('an edit that keeps the size and the mtime', () => {
  it('is seen by the next process, in the second of the last snapshot', async () => {
    const [dir, store] = [folder(), folder().dir];
    for (const text of ['1', '2', '3', '4', '5']) {
      utimesSync(dir.write({ a: text }).path('a'), 1000, 1000);
      const files = await open(dir.dir, store);
      assert.equal(files.objects.git('show', `${await files.snapshot()}:a`), text);
    }
  });
});

describe('an edit in the worktree of a stage that a killed rewind undoes', () => {
  it('is saved and named by the command that finishes the rewind', async () => {
    const p = project(
      `stages:
  - { id: a, run: echo new > changed }
  - { id: b, workspace: isolated, run: trace $PWD, gate: [{ require: It shall do., approve: true }] }`,
      { changed: 'old\n' },
    );
    await p.json(3, 'run', '--id', 'r');
    writeFileSync(`${p.trace[0]}/mine`, 'mine\n');
    editWhileRestoring(p, 'kill -9 $PPID');
    assert.equal((await p.pawl('rewind', 'r', '--before', 'a', '--restore')).signal, 'SIGKILL');
    assert.match((await p.pawl('status', 'r')).all, /worktree of stage b had changes/);
    assert.equal(await rescued(p, 'mine'), 'mine');
  });
});

describe('a draft that is left when the restore before a resume is killed', () => {
  it('is removed, and is not taken for an edit', async () => {
    const p = project(
      'stages: [{ id: a, run: echo new > changed, gate: [{ require: It shall do., approve: true }] }]',
    );
    await p.json(3, 'run', '--id', 'r');
    const draft = tempFileOf('changed');
    editWhileRestoring(p.write({ changed: 'mine\n' }), `touch ${draft}; kill -9 $PPID`);
    assert.equal((await p.pawl('approve', '--restore')).signal, 'SIGKILL');
    const { code, all } = await p.pawl('resume');
    assert.ok(code === 0 && !all.includes('were edited'), all);
    assert.deepEqual([p.read('changed'), p.has(draft)], ['new\n', false]);
  });
});
