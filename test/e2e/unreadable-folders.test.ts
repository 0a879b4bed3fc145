import assert from 'node:assert/strict';
import { chmodSync, chownSync } from 'node:fs';
import { pawlWithoutRoot as pawl } from '../support/ordinary-user';
import { project } from '../support/project';

const pipeline = (stage) => JSON.stringify({ stages: [{ id: 'a', ...stage }] });

describe('a folder that may not be listed or entered', () => {
  for (const [mode, folder] of [
    ['000', 'test/new'],
    ['300', 'test/new'],
    ['600', 'test/new'],
    ['300', 'test'],
    ['600', 'test'],
  ]) {
    it(`hides nothing from protect as ${folder} with mode ${mode}, and the run goes on once it is opened`, async () => {
      const run = `[ -e "$OUT/trace" ] && exit; trace a; mkdir -p test/new/deep; echo x > test/new/deep/f; chmod ${mode} ${folder}`;
      const p = project(pipeline({ protect: ['test'], run }), { 'test/a': '1' });
      const { code, stderr } = await pawl(p, 'run');
      chmodSync(p.path(folder), 0o755);
      assert.equal(code, 5, stderr);
      assert.match(stderr, new RegExp(`the folder "${folder}" may not be listed.*chmod u\\+rx`));
      assert.equal((await pawl(p, 'resume')).code, 0);
      assert.equal(p.has('test/new'), false);
    });
  }

  it('is named in a worktree, which stays when its run is removed', async () => {
    const p = project(pipeline({ workspace: 'isolated', run: 'mkdir d; echo x > d/f; chmod 0 d' }));
    const { stderr } = await pawl(p, 'run', '--id', 'r');
    const [, worktree] = /files in (\S+): the folder "d" may not be listed/.exec(stderr);
    const { code, all } = await pawl(p, 'gc', '--remove', 'r');
    chmodSync(`${worktree}/d`, 0o755);
    assert.equal(code, 0, all);
    assert.ok(all.includes(worktree), all);
    assert.equal(p.has('.git/pawl/runs/r'), false);
  });

  it('is refused at the start, unless it is ignored', async () => {
    const p = project(pipeline({ run: 'true' })).write({ 'data/f': '' });
    chmodSync(p.path('data'), 0);
    const refused = await pawl(p, 'run');
    const ignored = await pawl(p.write({ '.gitignore': 'data/\n' }), 'run');
    chmodSync(p.path('data'), 0o755);
    assert.match(refused.stderr, /the folder "data" may not be listed/);
    assert.deepEqual([refused.code, ignored.code], [5, 0]);
  });

  it("is left out, with a note, if it is another user's at the start", async function () {
    // Only root can give a folder away.
    if (process.getuid() !== 0) this.skip();
    const p = project(pipeline({ run: 'true' })).write({ 'data/f': '' });
    chmodSync(p.path('data'), 0o700);
    chownSync(p.path('data'), 65534, 65534);
    const { code, all } = await pawl(p, 'run');
    assert.equal(code, 0, all);
    assert.match(all, /leave out the folder data, which belongs to another user/);
  });
});
