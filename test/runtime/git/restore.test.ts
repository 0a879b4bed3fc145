import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, linkSync, mkdirSync, rmSync, statSync, symlinkSync, watch } from 'node:fs';
import { statOf } from '../../../runtime/git/plumbing/file-lookup';
import { tempFileOf } from '../../../runtime/git/plumbing/paths';
import { planRestore } from '../../../runtime/owner/acts/restore';
import { folder } from '../../support/scratch';
import { onDisk, open, roundTrip } from './support';

const modeOf = (file) => statSync(file).mode & 0o777;

async function started(content) {
  const dir = folder(content);
  const files = await open(dir.dir);
  return { dir, files, before: onDisk(dir.dir), start: await files.snapshot() };
}

describe('a restore', () => {
  it('that finishes a killed merge leaves its draft out of the result', async () => {
    const { dir, files, start } = await started({ 'src/a': '1' });
    dir.write({ 'src/a': '2' });
    const tree = await files.snapshot();
    dir.write({ 'src/a': '1', [tempFileOf('src/a')]: '' });
    const act = { worktree: null, cause: 'merge', from: start, tree };
    assert.equal((await planRestore({ files, spared: new Set() }, act)).target, tree);
  });

  it('touches only what differs, and removes only the folders that it empties', async () => {
    const { dir, files, start } = await started({ '.gitignore': '*.log\n', same: '', a: '1' });
    const { ino, ctimeMs } = statSync(dir.path('same'));
    dir.write({ a: '2', 'new/deep/b': '', 'logs/c': '', 'logs/c.log': '' });
    mkdirSync(dir.path('empty'));
    await files.goTo(start);
    assert.deepEqual(Object.keys(onDisk(dir.dir)).sort(), [
      '.gitignore',
      'a',
      'empty',
      'logs',
      'logs/c.log',
      'same',
    ]);
    assert.deepEqual([statSync(dir.path('same')).ino, statSync(dir.path('same')).ctimeMs], [ino, ctimeMs]);
  });

  it('saves ignored files that are in the way, and brings them back uncovered', async () => {
    const dir = folder({
      '.gitignore': 'build/\ncache\n!cache/\n',
      build: 'a file',
      'cache/a': 'in a folder',
    });
    const files = await roundTrip(dir.dir, () => {
      for (const name of ['build', 'cache']) rmSync(dir.path(name), { recursive: true });
      dir.write({ 'build/deep/out': 'ignored', cache: 'ignored too' });
    });
    assert.deepEqual(await files.covered(), ['.gitignore']);
  });

  it('saves an ignored folder that a link would replace', async () => {
    const dir = folder({ '.gitignore': 'node_modules/\n' });
    symlinkSync('elsewhere', dir.path('node_modules'));
    await roundTrip(dir.dir, () => {
      rmSync(dir.path('node_modules'));
      dir.write({ 'node_modules/a/index.js': 'code' });
    });
  });

  it('touches nothing when a repository stands where a file was', async () => {
    const { dir, files, start } = await started({ lib: '1', other: '1' });
    rmSync(dir.path('lib'));
    dir.write({ other: '2', 'lib/a': 'theirs' }).git('init', '-q', 'lib');
    const before = onDisk(dir.dir);
    await assert.rejects(files.goTo(start), /the git repository "lib" is in the way/);
    assert.deepEqual(onDisk(dir.dir), before);
  });

  it('never writes through a link, soft or hard', async () => {
    const outside = folder({ a: 'theirs', b: 'theirs' });
    const dir = folder({
      '.gitignore': 'hidden\n!hidden/\n',
      'sub/a': '1',
      'hidden/a': '1',
      soft: '1',
      hard: '1',
    });
    await roundTrip(dir.dir, () => {
      for (const name of ['sub', 'hidden', 'soft', 'hard']) rmSync(dir.path(name), { recursive: true });
      for (const name of ['sub', 'hidden']) symlinkSync(outside.dir, dir.path(name));
      symlinkSync(outside.path('a'), dir.path('soft'));
      linkSync(outside.path('b'), dir.path('hard'));
    });
    assert.deepEqual(onDisk(outside.dir), { a: 'file theirs', b: 'file theirs' });
  });

  it('keeps private files private, and read-only files and folders read-only', async () => {
    const { dir, files, start, before } = await started({
      key: '1',
      script: '1',
      'locked/a': '1',
      'locked/b/c': '1',
    });
    dir.write({ key: '2', 'locked/a': '2', 'locked/new/d': '' });
    rmSync(dir.path('locked/b'), { recursive: true });
    const modes = { key: 0o600, script: 0o700, 'locked/a': 0o444, 'locked/new': 0o555, locked: 0o555 };
    for (const [name, mode] of Object.entries(modes)) chmodSync(dir.path(name), mode);
    await files.goTo(start);
    const after = ['key', 'script', 'locked/a', 'locked'].map((name) => modeOf(dir.path(name)));
    chmodSync(dir.path('locked'), 0o755);
    assert.deepEqual(after, [0o600, 0o600, 0o444, 0o555]);
    assert.deepEqual(onDisk(dir.dir), before);
  });

  it('replaces pipes and empty folders', async () => {
    const { dir, files, start, before } = await started({ a: '1', b: '1' });
    for (const name of ['a', 'b']) rmSync(dir.path(name));
    execFileSync('mkfifo', [dir.path('a')]);
    mkdirSync(dir.path('b/c/d'), { recursive: true });
    await files.goTo(start);
    assert.deepEqual(onDisk(dir.dir), before);
  });

  it('fails on a file that appeared after the rescue, and leaves it', async () => {
    const { dir, files, start } = await started({ a: '1' });
    rmSync(dir.path('a'));
    const { rescue } = await files.prepareRestore(await files.snapshot(), start);
    dir.write({ a: 'late' });
    await assert.rejects(files.restore(rescue, start), /"a" is in the way, and has not been saved/);
    assert.equal(dir.read('a'), 'late');
  });

  it('names a file whose content is lost, before it touches any', async () => {
    const { dir, files, start } = await started({ a: '1', b: 'lost' });
    const id = files.objects.git('rev-parse', `${start}:b`);
    dir.write({ a: '2', b: '2' });
    rmSync(files.objects.path('objects', id.slice(0, 2), id.slice(2)));
    await assert.rejects(files.goTo(start), /the store has lost the content of "b"/);
    assert.equal(dir.read('a'), '2');
  });

  it('refuses a tree that leads out of the workspace or into .git', async () => {
    const { files, start } = await started({ a: '1' });
    for (const name of ['..', '.git']) {
      const input = `040000 tree ${start}\t${name}\n`;
      const tree = execFileSync('git', ['mktree'], {
        cwd: files.objects.dir,
        input,
        encoding: 'utf8',
      }).trim();
      await assert.rejects(files.goTo(tree), /which a restore may not touch/);
    }
  });

  it('finishes the job after a kill', async () => {
    const many = (text) =>
      Object.fromEntries(Array.from({ length: 400 }, (_, n) => [`f${n}`, text.repeat(99)]));
    const { dir, files, start, before } = await started(many('1'));
    dir.write(many('2'));
    const script = `require(${JSON.stringify(require.resolve('./support'))})
      .open(...process.argv.slice(1, 3)).then((files) => files.goTo(process.argv[3]))`;
    const owner = spawn(process.execPath, ['-r', 'tsx/cjs', '-e', script, dir.dir, files.store, start], {
      env: { ...process.env, TMPDIR: folder().dir },
    });
    const watcher = watch(dir.dir, () => owner.kill('SIGKILL'));
    await once(owner, 'close');
    watcher.close();
    assert.notDeepEqual(onDisk(dir.dir), onDisk(folder(many('2')).dir));
    await (await open(dir.dir, files.store)).goTo(start);
    assert.deepEqual(onDisk(dir.dir), before);
  });
});

describe('the time of a path', () => {
  it('judges a file by its own time, and a missing one by its nearest folder', () => {
    const dir = folder({ 'quiet/a': '', 'busy/a': '', 'busy/b': '', 'busy/deep/c': '' });
    const stopped = Math.ceil(statSync(dir.path('busy/deep/c')).ctimeMs);
    while (statSync(dir.write({ 'busy/b': 'edited' }).path('busy/b')).ctimeMs < stopped + 1);
    rmSync(dir.path('busy/deep'), { recursive: true });
    const paths = ['quiet/a', 'quiet/never/there', 'busy/a', 'busy/b', 'busy/deep/c'];
    const changes = paths.map((path) => ({ path, kind: 'modified' }));
    assert.deepEqual(
      changes.map(({ path }) => path).filter((path) => statOf(dir.dir, path).changedAt > stopped),
      ['busy/b', 'busy/deep/c'],
    );
  });
});
