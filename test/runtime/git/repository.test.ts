import assert from 'node:assert/strict';
import { chownSync, mkdirSync, symlinkSync } from 'node:fs';
import { findRepository, headMovedSince, readHead } from '../../../runtime/git/repository/repository';
import { folder, repository } from '../../support/scratch';
import { withEnv } from './support';

describe("the user's repository", () => {
  it('is found from a subfolder, through a link and in a linked worktree', () => {
    const repo = repository({ 'a/b': '' });
    const other = folder();
    const commonDir = repo.path('.git');
    symlinkSync(repo.path('a'), other.path('link'));
    assert.deepEqual(findRepository(other.path('link')), { top: repo.dir, gitDir: commonDir, commonDir });
    repo.git('worktree', 'add', '-q', other.path('linked'));
    const linked = { top: other.path('linked'), gitDir: repo.path('.git/worktrees/linked'), commonDir };
    assert.deepEqual(findRepository(other.path('linked/a')), linked);
  });

  it('is found under a name with a newline', () => {
    const dir = folder();
    dir.git('init', '-q', 'a\nb');
    mkdirSync(dir.path('a\nb/c'));
    assert.equal(findRepository(dir.path('a\nb/c')).gitDir, dir.path('a\nb/.git'));
  });

  it('is not found outside a work tree, whatever GIT_DIR says', async () => {
    const repo = repository();
    assert.equal(findRepository(repo.path('.git')), undefined);
    assert.equal(
      await withEnv({ GIT_DIR: repo.path('.git') }, () => findRepository(folder().dir)),
      undefined,
    );
  });

  it('says that git is missing, only where there is a repository', async () => {
    const repo = repository();
    await withEnv({ PATH: folder().dir }, () => {
      assert.throws(() => findRepository(repo.dir), { name: 'GitError', message: /git was not found/ });
      assert.equal(findRepository(folder().dir), undefined);
    });
  });

  it('says that it belongs to someone else, with the fix', function () {
    if (process.getuid?.() !== 0) this.skip();
    const repo = repository();
    chownSync(repo.dir, 12345, 12345);
    assert.throws(() => findRepository(repo.dir), {
      name: 'GitError',
      message: /dubious ownership.*safe\.directory/s,
    });
  });

  it('has a head that moved only if it differs and changed after the time', async () => {
    const repo = folder();
    repo.git('init', '-q');
    const found = findRepository(repo.dir);
    const [past, future] = [Date.now() - 60_000, Date.now() + 60_000];
    assert.equal(await readHead(found), null);
    assert.equal(await headMovedSince(found, null, past), false);
    const head = repo.commit().git('rev-parse', 'HEAD');
    assert.equal(await readHead(found), head);
    assert.equal(await headMovedSince(found, head, past), false);
    assert.equal(await headMovedSince(found, null, past), true);
    assert.equal(await headMovedSince(found, null, future), false);
  });
});
