import assert from 'node:assert/strict';
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { folder, repository } from '../../support/scratch';
import { open, withEnv } from './support';

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));

describe('coverage', () => {
  it('follows the global file, info/exclude and each .gitignore, the nearest winning', async () => {
    const repo = repository().write({
      '.git/info/exclude': '*.x\n!keep.g\n',
      '.gitignore': '\ufeff*.top\r\n!keep.x\r\n/app/built/  \r\n/root-only\r\n',
      'app/sub/.gitignore': '!*.top\n/here\n',
      'app/.venv/.gitignore': '*\n',
      ...empty('app/a.g', 'app/keep.g', 'app/a.x', 'app/keep.x', 'app/a.top', 'app/sub/a.top', 'app/built/a'),
      ...empty('app/root-only', 'app/sub/here', 'app/sub/deep/here', 'app/.venv/lib'),
    });
    repo.git('config', 'core.excludesFile', folder({ ignore: '*.g\n' }).path('ignore'));
    const expected = ['keep.g', 'keep.x', 'root-only', 'sub/.gitignore', 'sub/a.top', 'sub/deep/here'];
    assert.deepEqual(await (await open(repo.path('app'))).covered(), expected);
  });

  it('works outside a repository, with the standard global file', async () => {
    const plain = folder({ '.gitignore': 'out/\n', ...empty('a', 'out/b', 'c.swp') });
    const files = await withEnv({ XDG_CONFIG_HOME: folder({ 'git/ignore': '*.swp' }).dir }, () =>
      open(plain.dir),
    );
    assert.deepEqual(await files.covered(), ['.gitignore', 'a']);
  });

  it('keeps tracked files that are ignored, also once they come back', async () => {
    const repo = repository(empty('dist/kept')).write({ '.gitignore': 'dist\n', 'dist/other': '' });
    const files = await open(repo.dir);
    assert.deepEqual(await files.covered(), ['.gitignore', 'dist/kept']);
    rmSync(repo.path('dist'), { recursive: true });
    symlinkSync(folder(empty('kept')).dir, repo.path('dist'));
    assert.deepEqual(await files.covered(), ['.gitignore']);
    rmSync(repo.path('dist'));
    repo.write(empty('dist/kept', 'dist/other'));
    assert.deepEqual(await files.covered(), ['.gitignore', 'dist/kept']);
  });

  for (const rule of ['tmp/', '*', 'tmp/**', '/tmp/*']) {
    it(`covers a root that lies in a folder ignored by ${rule}`, async () => {
      const repo = repository().write({
        '.gitignore': `${rule}\n.env\n`,
        'tmp/try/.gitignore': 'out\n',
        ...empty('tmp/try/a', 'tmp/try/b/c', 'tmp/try/.env', 'tmp/try/out'),
      });
      assert.deepEqual(await (await open(repo.path('tmp/try'))).covered(), ['.gitignore', 'a', 'b/c']);
    });
  }

  it('never holds the store, even if it is tracked', async () => {
    const repo = repository(empty('a', 'my [store]/old')).write({ '.gitignore': 'old\n!my*\n' });
    const files = await open(repo.dir, repo.path('my [store]'));
    assert.deepEqual(await files.covered(), ['.gitignore', 'a']);
    await assert.rejects(open(repo.dir, repo.dir), /the store is the workspace itself/);
  });

  it("is the next run's own, whatever the last run covered", async () => {
    const repo = repository().write({ '.gitignore': 'a\n', ...empty('a', 'b', 'c/d') });
    const first = await open(repo.dir);
    assert.deepEqual(await first.covered(), ['.gitignore', 'b', 'c/d']);
    repo.write({ '.gitignore': 'b\n' }).git('init', '-q', 'c');
    assert.deepEqual(await (await open(repo.dir, first.store)).covered(), ['.gitignore', 'a']);
  });

  it('holds after the repository was moved', async () => {
    const repo = repository({ a: '1' });
    const start = await (await open(repo.dir, repo.path('.git/pawl'))).snapshot();
    const parent = folder();
    renameSync(repo.write({ a: '2' }).dir, parent.path('moved'));
    await (await open(parent.path('moved'), parent.path('moved/.git/pawl'))).goTo(start);
    assert.equal(parent.read('moved/a'), '1');
  });
});
