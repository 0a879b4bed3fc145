import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { isAlive, Project, project } from '../support/project';
import { folder } from '../support/scratch';

describe('a copy of a repository', () => {
  it("never ends the original's processes", async () => {
    const p = project('version: 1\nname: p\nstages:\n  - { id: a, run: test -e copied || hold a }\n');
    const { done } = p.start('run');
    const pid = await p.held('a');
    const copy = new Project(folder().dir, p.out);
    cpSync(p.dir, copy.dir, { recursive: true });
    await copy.write({ copied: '' }).json(0, 'resume', '--keep-files');
    assert.ok(isAlive(pid));
    p.release('a');
    assert.equal((await done).code, 0);
  });
});

describe('a full disk', () => {
  const disk = folder();
  let mounted = false;
  before(function () {
    mounted = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=2m', 'tmpfs', disk.dir]).status === 0;
    if (mounted) return;
    console.log('    (skipped: this user may not mount a tmpfs)');
    this.skip();
  });
  after(() => mounted && execFileSync('umount', ['-l', disk.dir]));
  afterEach(() => rmSync(disk.path('store'), { recursive: true, force: true }));

  const fill = () => assert.throws(() => writeFileSync(disk.path('filler'), Buffer.alloc(4 << 20)), /ENOSPC/);
  function onDisk(work, settings = '') {
    const p = project(
      `version: 1\nname: p\n${settings}stages:\n  - id: a\n${work}\n  - { id: b, run: trace b }\n`,
    );
    p.env.PAWL_STORE = disk.path('store');
    return p;
  }
  async function stopsAndGoesOn(p, result, command) {
    const { code, stderr } = await result;
    rmSync(disk.path('filler'));
    assert.equal(code, 5, stderr);
    assert.match(stderr, /The disk that holds .* is full/);
    p.release('end');
    assert.equal((await p.json(0, command)).status, 'passed');
    assert.deepEqual(p.trace, ['b']);
  }

  const DURING = {
    'a log': ['    run: hold a; seq 100000; hold end'],
    'a snapshot': ['    run: hold a; seq 100000 > numbers'],
    'the journal': [
      `    run: hold a\n    gate:\n${'      - expect: 1 == 1\n'.repeat(60).trimEnd()}`,
      'checkpoint: { files: none }\n',
    ],
  };
  for (const [what, [work, settings]] of Object.entries(DURING)) {
    it(`stops a run that is writing ${what}, which resumes once there is room`, async () => {
      const p = onDisk(work, settings);
      const { done } = p.start('run');
      await p.held('a');
      fill();
      p.release('a');
      await done;
      if (p.out.has('end.held')) assert.ok(!isAlive(await p.held('end')));
      await stopsAndGoesOn(p, done, 'resume');
    });
  }

  it('refuses to start a run, and leaves none behind', async () => {
    const p = onDisk('    run: "true"');
    fill();
    await stopsAndGoesOn(p, p.pawl('run'), 'run');
    assert.equal((await p.json(0, 'list')).runs.length, 1);
  });

  it("stops a resume that cannot write its lock's note", async () => {
    const p = onDisk('    run: "true"', 'checkpoint: { files: none }\n');
    const { id } = await p.json(3, 'run', '--until', 'a');
    rmSync(disk.path(`store/locks/.run-${id}.run`));
    fill();
    await stopsAndGoesOn(p, p.pawl('resume'), 'resume');
  });
});
