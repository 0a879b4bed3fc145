import assert from 'node:assert/strict';
import { readFileSync, renameSync, statSync } from 'node:fs';
import { statuses } from '../support/project';
import { folder, repository, Scratch } from '../support/scratch';
import { type Podman, sharedPodman } from './podman';

describe('work in a container', () => {
  let podman: Podman;
  before(() => {
    podman = sharedPodman();
  });
  afterEach(() => assert.deepEqual(podman.containers, []));

  it('runs a stage and its gate in the image, with outputs, feedback and artifacts, under any path', async () => {
    const scratch = repository({
      'sub/keep': '',
      'pipeline.yaml': `
stages:
  - id: first
    run: echo early > "$PAWL_ARTIFACTS/note"
  - id: build
    needs: [first]
    container: plain
    cwd: sub
    env: { EARLIER: "\${{ stages.first.artifacts }}" }
    outputs: { image: string }
    retry: { attempts: 2 }
    run: |
      cat "$EARLIER/note" "$PAWL_FEEDBACK" > seen
      echo late > "$PAWL_ARTIFACTS/note"
      printf '{"image": "%s"}' "$(cat /etc/image)" > "$PAWL_OUTPUT"
    gate:
      - run: 'echo "too early for $(cat /etc/image)"; test "$PAWL_ATTEMPT" = 2'
  - id: last
    needs: [build]
    env: { IMAGE: "\${{ stages.build.outputs.image }}", EARLIER: "\${{ stages.build.artifacts }}" }
    run: echo "$IMAGE $(cat "$EARLIER/note")" > result
`,
    });
    const odd = new Scratch(folder().path(`a:b, "c" 'd' ro=$e`));
    renameSync(scratch.dir, odd.dir);
    const project = podman.project('', {}, odd);
    await project.json(0, 'run');
    assert.match(project.read('sub/seen'), /^early\n.*too early for plain/s);
    assert.equal(project.read('result'), 'plain late\n');
    assert.equal(statSync(project.path('sub/seen')).uid, process.getuid());
  });

  it("passes an env file's variables, but not to the engine, and no other stage's secret", async () => {
    const project = podman.project(
      `env-file: .env
stages:
  - { id: a, container: plain, secrets: [OWN], run: 'echo "$CONTAINER_HOST $OWN \${OTHER-none}" > seen' }
  - { id: b, secrets: [OTHER], run: 'true' }`,
      { '.env': 'CONTAINER_HOST=nonsense\nOWN=own-secret\nOTHER=other-secret\n' },
    );
    await project.json(0, 'run');
    assert.equal(project.read('seen'), 'nonsense own-secret none\n');
  });

  it('passes what is declared byte for byte, and nothing else', async () => {
    const value = ` a'b"c\\ $(touch x) \`y\` é\r\n\u0001\n# }\n\n`;
    const project = podman.project(`
secrets: [TOKEN]
stages:
  - id: other
    secrets: [OTHERS]
    run: "true"
  - id: show
    container: plain
    secrets: [OWN]
    env: { VALUE: ${JSON.stringify(value)}, CONTAINERS_CONF: /nowhere }
    run: [sh, -c, 'printf %s "$VALUE" "$TOKEN" "$OWN" "$1" > got; env > all; cat > input; echo "is $OWN"', sh, ${JSON.stringify(value)}]
`);
    const secrets = { TOKEN: 'line one\nline two\n', OWN: 'own-secret', OTHERS: 'not-for-it' };
    Object.assign(project.env, secrets, { STRAY: '1', ftp_proxy: 'stray' });
    await project.json(0, 'run');
    assert.equal(project.read('got'), value + secrets.TOKEN + secrets.OWN + value);
    assert.equal(project.read('input'), '');
    assert.match(project.read('all'), /^FROM_IMAGE=yes$/m);
    assert.doesNotMatch(project.read('all'), /^(STRAY|OTHERS|OUT|ftp_proxy)=/m);
    assert.match((await project.pawl('logs', '--stage', 'show')).all, /is \*\*\*/);
  });

  it("tells the engine's failures from the work's", async () => {
    const stage = (id, image, run, more = '') =>
      `{ id: ${id}, container: "${image}", run: ${run}, on-fail: continue${more} }`;
    const project = podman.project(`
stages:
  - ${stage('absent', 'absent', '"true"')}
  - ${stage('dashed', '--version', '"true"')}
  - ${stage('program', 'plain', '[cargo]')}
  - ${stage('folder', 'plain', '"true"', ', cwd: missing')}
  - ${stage('own', 'plain', 'exit 125')}
  - ${stage('step', 'plain', 'pawl step one -- true')}
`);
    const { json: run, stderr } = await project.pawl('run', '--json');
    const said = (id) => JSON.stringify(run.stages.find((each) => each.id === id));
    assert.match(said('absent'), /could not start: podman did not run it in .*absent/);
    assert.match(said('dashed'), /could not start: .*invalid reference format/);
    assert.match(said('program'), /could not start: .*the image has no program \\"cargo/);
    assert.match(said('folder'), /could not start: .*no folder .*missing/);
    assert.match(said('own'), /The work exited with code 125/);
    assert.match(stderr, /pawl needs Node 20.19 or later and flock, and this image has no node/);
  });

  it('uses bash, git and steps where the image has their programs, also in a worktree', async () => {
    podman.import('tools', ['bash', 'flock', 'git', 'node']);
    const project = podman.project(
      `
isolation: { link: [deps] }
stages:
  - id: apart
    container: tools
    workspace: isolated
    run: |
      if false | true; then exit 1; fi
      git log -1 --format=%s > subject
      cat deps/library > linked
      pawl step one -- echo stepped > step
`,
      { '.gitignore': 'deps\n', 'deps/library': 'shared\n' },
    );
    const run = await project.json(0, 'run');
    assert.deepEqual(statuses(run), { apart: 'passed' });
    assert.deepEqual(
      ['subject', 'linked', 'step'].map((name) => project.read(name)),
      ['First\n', 'shared\n', 'stepped\n'],
    );
    assert.match(readFileSync(`${run.dir}/journal.jsonl`, 'utf8'), /"value":"stepped\\n"/);
  });
});
