import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { GitError } from '../../../runtime/git/plumbing/run-git';
import { folder, repository } from '../../support/scratch';
import { onDisk, open, roundTrip, withEnv } from './support';

const indexOf = ({ objects }) =>
  objects.path('workspaces', readdirSync(objects.path('workspaces'))[0], 'index');

function objectFile({ objects }, name) {
  const id = objects.git('rev-parse', name);
  return objects.path('objects', id.slice(0, 2), id.slice(2));
}

function truncate(file) {
  rmSync(file);
  writeFileSync(file, '');
}

/** Runs `work` with a git that first runs some lines of shell. */
function withGitThat(lines, work) {
  const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const bin = folder({ git: `#!/bin/sh\n${lines}\nexec '${real}' "$@"\n` });
  chmodSync(bin.path('git'), 0o755);
  return withEnv({ PATH: `${bin.dir}:${process.env.PATH}` }, work);
}

describe('a snapshot', () => {
  for (const backdated of [false, true]) {
    it(`sees edits of one size within a second${backdated ? ' that keep an old mtime' : ''}`, async () => {
      const dir = folder();
      const files = await open(dir.dir);
      for (const text of ['1', '2', '3', '4']) {
        dir.write({ a: text });
        if (backdated) utimesSync(dir.path('a'), 1000, 1000);
        assert.equal(files.objects.git('show', `${await files.snapshot()}:a`), text);
      }
    });
  }

  it('leaves out pipes, also one that replaced a file', async () => {
    const dir = folder({ a: '', b: '' });
    const files = await open(dir.dir);
    await files.snapshot();
    rmSync(dir.path('b'));
    execFileSync('mkfifo', [dir.path('b'), dir.path('c')]);
    assert.deepEqual(await files.covered(), ['a']);
  });

  it('goes on while files come and go', async () => {
    const dir = folder({ steady: '' });
    const files = await open(dir.dir);
    const script = `console.log(); for (let n = 0; ; n++) {
      fs.mkdirSync('d' + n); fs.writeFileSync('d' + n + '/f', 'x'.repeat(n)); fs.rmSync('d' + (n - 99), { recursive: true, force: true });
    }`;
    const churn = spawn(process.execPath, ['-e', script], { cwd: dir.dir });
    try {
      await once(churn.stdout, 'data');
      for (let round = 0; round < 10; round++) assert.ok((await files.covered()).includes('steady'));
    } finally {
      churn.kill('SIGKILL');
      await once(churn, 'close');
    }
  });

  const damage = {
    'a stale lock': (files) => writeFileSync(`${indexOf(files)}.lock`, ''),
    'an empty index': (files) => truncate(indexOf(files)),
    'a changed byte in the index': (files) =>
      writeFileSync(
        indexOf(files),
        readFileSync(indexOf(files), 'latin1').replace('deep/file', 'deep/fill'),
        'latin1',
      ),
    'a missing file object': (files, tree) => rmSync(objectFile(files, `${tree}:deep/file`)),
    'a missing folder object': (files, tree) => rmSync(objectFile(files, `${tree}:deep`)),
    'an empty object': (files, tree) => truncate(objectFile(files, `${tree}:deep/file`)),
  };
  for (const [name, harm] of Object.entries(damage)) {
    it(`heals ${name}`, async () => {
      const dir = folder({ 'deep/file': 'content' });
      // An old file is one that git does not read again of its own accord.
      utimesSync(dir.path('deep/file'), 1000, 1000);
      const first = await open(dir.dir);
      const tree = await first.snapshot();
      harm(first, tree);
      assert.equal(await (await open(dir.dir, first.store)).snapshot(), tree);
      assert.equal(first.objects.git('show', `${tree}:deep/file`), 'content');
    });
  }

  it('shares a new store between workspaces, and takes calls at the same time', async () => {
    const store = folder().dir;
    const all = await Promise.all(['a', 'b', 'c'].map((name) => open(folder({ [name]: name }).dir, store)));
    const covered = await Promise.all([...all, ...all].map((files) => files.covered()));
    assert.deepEqual(covered.flat(), ['a', 'b', 'c', 'a', 'b', 'c']);
    assert.deepEqual(readdirSync(store), ['files.git']);
  });

  it("is not redirected by a hook's variables", async () => {
    const [repo, other] = [repository({ a: '1' }), repository({ b: '1' })];
    const before = onDisk(other.path('.git'));
    const variables = {
      GIT_DIR: other.path('.git'),
      GIT_WORK_TREE: other.dir,
      GIT_INDEX_FILE: other.path('.git/index'),
      GIT_OBJECT_DIRECTORY: other.path('.git/objects'),
    };
    await withEnv(variables, () => roundTrip(repo.dir, () => repo.write({ a: '2' })));
    assert.deepEqual(onDisk(other.path('.git')), before);
  });

  it('hands the locks to every git', async () => {
    const lock = folder().path('lock');
    const descriptor = openSync(lock, 'a');
    const files = await open(folder({ a: '' }).dir, undefined, [descriptor]);
    await withGitThat('echo held >&3 || exit 9', files.snapshot);
    closeSync(descriptor);
    assert.match(readFileSync(lock, 'utf8'), /^(held\n)+$/);
  });

  it('does not vouch for files that it may not read', async function () {
    // Root may read anything.
    if (process.getuid?.() === 0) this.skip();
    const dir = folder({ 'shut/a': '1' });
    const files = await open(dir.dir);
    const start = await files.snapshot();
    chmodSync(dir.write({ 'shut/a': '2' }).path('shut'), 0);
    await assert
      .rejects(files.goTo(start), /the folder "shut" may not be listed/)
      .finally(() => chmodSync(dir.path('shut'), 0o755));
    chmodSync(dir.path('shut/a'), 0);
    await assert.rejects(files.snapshot(), /"shut\/a" may not be read/);
  });

  it('says when the disk is full, gives back what it took, and works once there is room', async () => {
    const files = await open(folder({ a: '' }).dir);
    files.objects.write({ 'objects/pack/tmp_pack_a': 'half' });
    const full =
      'case "$*" in *update-index*) echo "fatal: write error: No space left on device" >&2; exit 128; esac';
    await assert.rejects(
      withGitThat(full, files.snapshot),
      (error) => error instanceof GitError && error.diskFull,
    );
    assert.equal(files.objects.has('objects/pack/tmp_pack_a'), false);
    assert.deepEqual(await files.covered(), ['a']);
  });
});

describe('two trees', () => {
  it('give their changes, a patch, and a tree with paths from each', async () => {
    const dir = folder({ '.gitattributes': '* -diff\n', é: 'old\n', gone: 'x', 'test/a': '1' });
    const files = await open(dir.dir);
    const from = await files.snapshot();
    for (const name of ['gone', 'test']) rmSync(dir.path(name), { recursive: true });
    dir.write({ é: 'new\n', test: 'now a file' });
    const to = await files.snapshot();
    const kept = [
      { path: 'gone', kind: 'deleted' },
      { path: 'é', kind: 'modified' },
    ];
    const undone = [
      { path: 'test', kind: 'added' },
      { path: 'test/a', kind: 'deleted' },
    ];
    assert.deepEqual(await files.changes(from, to), [kept[0], ...undone, kept[1]]);
    assert.match(await files.patch(from, to), /--- a\/é\n\+\+\+ b\/é\n@@ -1 \+1 @@\n-old\n\+new\n/);
    assert.deepEqual(
      await files.changes(from, await files.withPathsFrom(to, from, (path) => path === 'test/a')),
      kept,
    );
    assert.equal(await files.withPathsFrom(to, from, () => true), from);
    assert.equal(await files.withPathsFrom(to, from, () => false), to);
  });
});
