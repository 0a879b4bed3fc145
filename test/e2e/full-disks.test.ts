import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { Project, project } from '../support/project';
import { folder } from '../support/scratch';

const BIG = 'seq 200000';

describe("a full disk that is not the store's", () => {
  let disk = folder();
  const mount = (options) =>
    spawnSync('mount', ['-t', 'tmpfs', '-o', options, 'tmpfs', disk.dir]).status === 0;
  beforeEach(function () {
    disk = folder();
    // Most users may not mount a tmpfs.
    if (!mount('size=600k')) this.skip();
    this.currentTest.mounted = true;
  });
  afterEach(function () {
    if (this.currentTest.mounted) execFileSync('umount', ['-l', disk.dir]);
  });

  async function isNamed(p, ...again) {
    const { error } = await p.json(5, 'run', '--id', 'r');
    assert.equal(error.code, 'disk-full', error.message);
    assert.ok(error.message.startsWith(`The disk that holds ${disk.dir}/`), error.message);
    assert.ok(mount('remount,size=20m'));
    assert.equal((await p.json(0, ...(again.length > 0 ? again : ['resume', 'r']))).status, 'passed');
  }

  function onDisk(pipeline) {
    cpSync(project(pipeline).dir, disk.path('w'), { recursive: true });
    const p = new Project(disk.path('w'));
    p.env.PAWL_STORE = folder().path('store');
    return p;
  }
  const fill = () => assert.throws(() => disk.write({ filler: Buffer.alloc(1 << 20) }), /ENOSPC/);

  it("is named when it is the workspace's, in a merge", async () => {
    const p = onDisk(`stages: [{id: a, workspace: isolated, run: ${BIG} > big}]`);
    await isNamed(p);
    assert.ok(p.read('big').endsWith('\n200000\n'));
  });

  it("is named when it is the workspace's, at the start", async () => {
    const p = onDisk('stages: [{id: a, run: "true"}]');
    fill();
    await isNamed(p, 'run');
  });

  it("is named when it is the repository's, in a commit", async () => {
    await isNamed(
      onDisk('checkpoint: {files: commit}\nstages: [{id: a, run: head -c 300000 /dev/urandom > big}]'),
    );
  });

  for (const committed of [true, false]) {
    it(`is named when it is a worktree's, for a file that is ${committed ? '' : 'not '}committed`, async () => {
      const p = project('stages: [{id: a, workspace: isolated, run: test -s big}]').write({
        big: Buffer.alloc(1 << 20, 'x'),
      });
      if (committed) p.commit();
      p.env.XDG_STATE_HOME = disk.dir;
      await isNamed(p);
    });
  }

  it("is named when it is the temporary folder's, at the start", async () => {
    const p = project('stages: [{id: a, run: "true"}]');
    p.env.TMPDIR = disk.dir;
    fill();
    await isNamed(p, 'run');
  });

  // With the smaller file, the versions fit and their merged result does not.
  for (const lines of [200000, 18000]) {
    it(`is named when it is the temporary folder's, in a merge of ${lines} lines`, async () => {
      const p = project(
        `stages:
          - {id: a, workspace: isolated, run: 'hold a; seq 20000 >> big'}
          - {id: b, needs: [], run: 'until [ -e "$OUT/a.held" ]; do sleep .02; done; (seq 20000; cat big) > new; mv new big; touch "$OUT/a.released"'}`,
        { big: Array.from({ length: lines }, (_, n) => `x${n}\n`).join('') },
      );
      p.env.TMPDIR = disk.dir;
      await isNamed(p);
    });
  }
});
