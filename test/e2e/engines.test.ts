// Choosing a container engine. Both are stand-ins here, and test/containers/ runs a real one.
import assert from 'node:assert/strict';
import { project, statuses } from '../support/project';

const DOWN = 'echo "Cannot connect to the engine." >&2; exit 1';
const CLIENT_ONLY = `echo '{"ServerVersion": "", "ServerErrors": ["no daemon"]}'`;

/** Answers `info`, and notes how it is asked to run a container without running one. */
const answering = (info) => `case $1 in
  info) echo '${JSON.stringify(info)}' ;;
  run) trace "\${0##*/}" "$@"; env > "$OUT/env"; cat > "$OUT/input"; echo 'no such image.'; echo "Run 'docker run --help'"; exit 125 ;;
esac`;
const DOCKER = answering({ ServerVersion: '28.0.0', SecurityOptions: ['name=rootless'] });
const PODMAN = answering({ host: { security: { rootless: false } } });

const PIPELINE = `
stages:
  - { id: first, run: trace first }
  - { id: inside, needs: [first], container: image, env: { VALUE: declared-value }, run: [echo, an-argument] }
`;

function withEngines(made, docker, podman) {
  made.out
    .write({ 'bin/docker': `#!/bin/sh\n${docker}\n`, 'bin/podman': `#!/bin/sh\n${podman}\n` })
    .executable('bin/docker', 'bin/podman');
  return made;
}

describe('container engines', () => {
  it('refuses a run before it starts if none works', async () => {
    const made = withEngines(project(PIPELINE), CLIENT_ONLY, DOWN);
    const { code, stderr } = await made.pawl('run');
    assert.equal(code, 2);
    assert.match(stderr, /Stage inside .*docker: no daemon.*podman: Cannot connect.*Install or start/s);
    made.env.PAWL_CONTAINER_ENGINE = 'lxc';
    assert.match((await made.pawl('run')).stderr, /"lxc". Set it to docker or podman/);
    assert.deepEqual(made.trace, []);
  });

  it('takes the first that works, or the chosen one, and gives it values only as input', async () => {
    const made = withEngines(project(PIPELINE), DOCKER, PODMAN);
    const ask = async () => {
      assert.match(JSON.stringify(await made.json(1, 'run')), /could not start: .*: no such image\./);
      return made.trace.at(-1);
    };
    const line = await ask();
    assert.match(line, /^docker run .* --user=0:0 .* -- image -s$/);
    assert.doesNotMatch(line + made.out.read('env'), /declared-value|an-argument/);
    assert.match(made.out.read('input'), /an-argument.*declared-value/s);

    withEngines(made, DOWN, PODMAN);
    assert.match(await ask(), new RegExp(`^podman run .* --user=${process.getuid()}:${process.getgid()} `));
    withEngines(made, DOCKER, PODMAN).env.PAWL_CONTAINER_ENGINE = 'podman';
    assert.match(await ask(), /^podman run /);
  });

  it('refuses a resume only while a container stage is unfinished', async () => {
    const failed = withEngines(project(PIPELINE), DOCKER, DOWN);
    await failed.json(1, 'run');
    assert.match((await withEngines(failed, DOWN, DOWN).pawl('resume')).stderr, /no engine works/);
    assert.equal(statuses((await failed.pawl('status', '--json')).json).inside, 'failed');

    const past = project(`
stages:
  - { id: inside, container: image, run: "true", on-fail: continue }
  - { id: last, needs: [], run: test -e "$OUT/go.released" }
`);
    await withEngines(past, DOCKER, DOWN).json(1, 'run');
    withEngines(past, DOWN, DOWN).release('go');
    assert.equal(statuses((await past.pawl('resume', '--json')).json).last, 'passed');
  });
});
