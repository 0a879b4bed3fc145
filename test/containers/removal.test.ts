import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { until } from '../support/pawl';
import { isAlive } from '../support/project';
import { folder } from '../support/scratch';
import { type Podman, sharedPodman, startAndHold } from './podman';

const HELD = `
stages:
  - id: work
    container: plain
    run: |
      echo attempt >> written
      trap '' TERM
      hold here
    gate:
      - run: test -e /etc/image
`;

/** Kills the owner and its watchdog, so that nobody cleans up. */
async function killBoth({ child, done }) {
  const children = execFileSync('ps', ['-o', 'pid=,args=', '--ppid', String(child.pid)], {
    encoding: 'utf8',
  });
  const watchdog = Number(/^ *(\d+) .*pawl-watchdog/m.exec(children)[1]);
  process.kill(watchdog, 'SIGKILL');
  await until(() => !isAlive(watchdog));
  child.kill('SIGKILL');
  await done;
}

describe('removing a container', () => {
  let podman: Podman;
  before(() => {
    podman = sharedPodman();
  });
  afterEach(() => podman.clear());

  it('happens on a timeout', async () => {
    const project = podman.project(
      'stages:\n  - { id: work, container: plain, timeout: 3s, run: sleep 300 }\n',
    );
    assert.match(JSON.stringify(await project.json(1, 'run')), /timed out after 3s/);
    assert.deepEqual(podman.containers, []);
  });

  it('happens on a cancel, after the work was asked to end', async () => {
    const project = podman.project(`
stages:
  - id: work
    container: plain
    run: |
      trap 'echo tidied > "$PAWL_RUN_DIR/last"; exit' TERM
      hold here & wait
`);
    const { done } = await startAndHold(project);
    assert.equal((await project.pawl('cancel')).code, 0);
    assert.deepEqual(podman.containers, []);
    assert.equal(project.read('.git/pawl/runs/one/last'), 'tidied\n');
    await done;
  });

  it("happens after a kill with nobody's help, and spares other containers", async () => {
    podman.run('run', '--detach', '--name=pawl-bystander', '--entrypoint=sleep', 'plain', '300');
    const project = podman.project(HELD);
    const { child } = await startAndHold(project);
    child.kill('SIGKILL');
    await until(() => !project.has('.git/pawl/runs/one/processes'));
    assert.deepEqual(podman.containers, ['pawl-bystander']);
    assert.equal(podman.run('inspect', '--format={{.State.Running}}', 'pawl-bystander'), 'true');
  });

  for (const [who, kill] of Object.entries({
    owner: ({ child, done }) => child.kill('SIGKILL') && done,
    'owner and its watchdog': killBoth,
  })) {
    it(`leaves none after a kill of the ${who}, and a resume`, async () => {
      const project = podman.project(HELD);
      await kill(await startAndHold(project));
      assert.equal((await project.json(0, 'resume')).status, 'passed');
      assert.equal(project.read('written'), 'attempt\n');
      assert.deepEqual(podman.containers, []);
    });
  }

  it('holds the workspace until it is done, and is left to the run that made it', async () => {
    const project = podman.project(HELD, { 'other.yaml': 'stages:\n  - { id: other, run: trace other }\n' });
    await killBoth(await startAndHold(project));
    const left = podman.containers;
    assert.equal(left.length, 1);

    const copy = podman.project('', {}, folder());
    cpSync(project.dir, copy.dir, { recursive: true, filter: (path) => !path.endsWith('/processes') });
    assert.equal((await copy.pawl('cancel')).code, 0);
    assert.deepEqual(podman.containers, left);

    project.out
      .write({ 'bin/podman': '#!/bin/sh\necho "Error: out of order" >&2; exit 125\n' })
      .executable('bin/podman');
    const refused = await project.pawl('run', 'other.yaml');
    assert.match(refused.stderr, /may still be at work/);
    assert.match(refused.stderr, /out of order/);
    assert.deepEqual(project.trace, []);

    project.env.PATH = process.env.PATH;
    assert.equal((await project.pawl('cancel', 'one')).code, 0);
    assert.deepEqual(podman.containers, []);
  });
});
