import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { CLI } from '../support/pawl';
import { folder } from '../support/scratch';
import { Podman } from './podman';

describe('a container without root', () => {
  it("leaves files that are the user's", () => {
    const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
    const podman = new Podman(user);
    const project = folder({
      'pipeline.yaml':
        'stages:\n  - { id: work, container: plain, run: id -u > made, gate: [{ run: test -O made }] }\n',
    });
    // That user may not be able to reach this checkout, or this Node.
    const programs = folder();
    cpSync(dirname(CLI), programs.path('dist'), { recursive: true });
    cpSync(process.execPath, programs.path('node'));
    chmodSync(dirname(project.dir), 0o711);
    for (const scratch of [project, programs]) podman.give(scratch);
    try {
      podman.import('plain');
      const { status, stdout, stderr } = spawnSync(
        programs.path('node'),
        [programs.path('dist/cli.js'), 'run'],
        {
          cwd: project.dir,
          env: { ...process.env, ...podman.env, XDG_STATE_HOME: podman.home.dir },
          encoding: 'utf8',
          ...user,
        },
      );
      assert.equal(status, 0, stdout + stderr);
      assert.equal(project.read('made'), '0\n');
      assert.equal(statSync(project.path('made')).uid, user.uid ?? process.getuid());
      assert.deepEqual(podman.containers, []);
    } finally {
      podman.close();
    }
  });
});
