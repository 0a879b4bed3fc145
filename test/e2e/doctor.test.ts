import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { agentProject, fakeAgent, heard } from '../support/agent';
import { until } from '../support/pawl';
import { isAlive, Project, plainProject, project } from '../support/project';
import { folder } from '../support/scratch';

const BUILD = 'stages: [{ id: a, run: make }]\n';
const promptsFor = (...names) =>
  `stages:\n${names.map((name) => `  - { id: ${name}, prompt: Go, agent: ${name} }\n`).join('')}`;

async function doctor(p, code) {
  const { ok, checks } = await p.json(code, 'doctor');
  assert.equal(ok, code === 0);
  return Object.fromEntries(checks.map((check) => [check.name, check]));
}

function expectCheck(check, status, message) {
  assert.equal(check.status, status, check.message);
  assert.match(check.message, message);
}

/** Leaves on the PATH only these of the machine's programs, and these scripts. */
function withPrograms(p, real, scripts = {}) {
  const bin = folder();
  for (const name of real)
    symlinkSync(
      execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim(),
      bin.path(name),
    );
  for (const [name, text] of Object.entries(scripts))
    bin.write({ [name]: `#!/bin/sh\n${text}\n` }).executable(name);
  Object.assign(p.env, { PATH: bin.dir, PAWL_CONTAINER_ENGINE: '' });
  return p;
}

const BASICS = ['git', 'flock', 'bash', 'mkfifo'];
const without = (name) => BASICS.filter((each) => each !== name);

describe('pawl doctor', () => {
  it('works with no pipeline, and leaves nothing behind', async () => {
    const [p, temporary] = [new Project(folder().dir), folder()];
    p.env.TMPDIR = temporary.dir;
    const { code, stdout } = await p.pawl('doctor');
    assert.equal(code, 0, stdout);
    assert.match(stdout, /✓ git: .*\n✓ locking: .*\n– containers: .*\n✓ shell: .*\n\n.*no pipeline here/);
    assert.deepEqual([readdirSync(p.dir), readdirSync(temporary.dir)], [[], []]);
  });

  it('refuses a file that is missing or invalid', async () => {
    const p = project('stages: [{ id: a, prompt: Go }]');
    assert.equal((await p.json(2, 'doctor')).error.code, 'invalid-pipeline');
    assert.equal((await p.json(2, 'doctor', 'nope.yaml')).error.code, 'unreadable-file');
  });

  it('fails on git only where checkpoints need it', async () => {
    const missing = async (p, code) => (await doctor(withPrograms(p, without('git')), code)).git;
    expectCheck(await missing(project(BUILD), 1), 'failed', /not found. Install it/);
    expectCheck(await missing(plainProject(BUILD), 0), 'warning', /Only checkpoints/);
    const old = withPrograms(plainProject(`checkpoint: { files: snapshot }\n${BUILD}`), without('git'), {
      git: 'case "$*" in *version) echo git version 2.20.1;; *) exit 128;; esac',
    });
    expectCheck((await doctor(old, 1)).git, 'failed', /2\.20\.1.*Upgrade/);
  });

  it('finds locks that are missing, or do not hold', async () => {
    const locking = async (scripts) =>
      (await doctor(withPrograms(project(BUILD), without('flock'), scripts), 1)).locking;
    expectCheck(await locking({}), 'failed', /Install util-linux/);
    expectCheck(await locking({ flock: 'exit 0' }), 'failed', /do not hold.*PAWL_STORE/);
  });

  it('finds a shell that is broken or missing, and no room for scripts', async () => {
    const broken = withPrograms(project(BUILD), without('bash'), { bash: 'exit 9' });
    expectCheck((await doctor(broken, 1)).shell, 'failed', /exited with code 9/);
    const named = project('stages: [{ id: a, run: make, shell: no-such-shell }]');
    expectCheck((await doctor(named, 1)).shell, 'failed', /no program "no-such-shell"/);
    named.env.TMPDIR = named.path('nowhere');
    expectCheck((await doctor(named, 1)).shell, 'failed', /set TMPDIR/);
  });

  it('asks for a container engine only if a stage needs one', async () => {
    const contained = 'stages: [{ id: a, run: make, container: node, shell: only-in-the-image }]';
    const docker = `echo asked >> "$OUT/trace"; echo '{"ServerVersion":"27"}'`;
    const idle = withPrograms(project(BUILD), BASICS, { docker });
    assert.equal((await doctor(idle, 0)).containers.status, 'skipped');
    assert.deepEqual(idle.trace, []);
    const up = withPrograms(project(contained), BASICS, { docker });
    expectCheck((await doctor(up, 0)).containers, 'passed', /docker/);
    const down = withPrograms(project(contained), BASICS, { docker: 'echo The daemon is down >&2; exit 1' });
    expectCheck((await doctor(down, 1)).containers, 'failed', /daemon is down[\s\S]*Install or start/);
  });

  it('opens a conversation with each agent once, sends no prompt, and ends it', async () => {
    const p = agentProject(
      { coder: { faults: { lingers: true } }, critic: { capabilities: {} }, unused: {} },
      `${promptsFor('coder')}  - { id: b, prompt: Again, agent: coder, gate: [{ require: It shall work., judge: critic }] }`,
    );
    const { coder, critic, unused } = await doctor(p, 0);
    assert.deepEqual(
      [coder.status, coder.continues, critic.status, critic.continues, unused],
      ['passed', true, 'warning', false, undefined],
    );
    for (const name of ['coder', 'critic']) {
      assert.deepEqual(heard(p, name, 'session/new').length, 1);
      assert.deepEqual(heard(p, name, 'session/prompt'), []);
      assert.ok(!isAlive(Number(p.out.read(`${name}.pid`))));
    }
    assert.ok(!p.has('.git/pawl'));
  });

  it('says what is wrong with each agent, with secrets masked', async () => {
    const agents = {
      login: { faults: { 'session/new': { code: -32000, message: 'Bad key hunter2hunter2' } } },
      picky: { keys: { model: 'large' } },
      absent: { keys: { command: undefined, use: 'opencode' } },
      noisy: { keys: { command: ['/bin/sh', '-c', 'echo Welcome; echo "Lost $KEY" >&2; exit 3'] } },
      piped: { keys: { command: ['no-such-agent'], protocol: 'stdin' } },
    };
    const p = withPrograms(
      agentProject(agents, `secrets: KEY\n${promptsFor(...Object.keys(agents))}`),
      BASICS,
    );
    p.env.KEY = 'hunter2hunter2';
    const { login, picky, absent, noisy, piped } = await doctor(p, 1);
    expectCheck(login, 'failed', /needs a login. Log in with its own command. It said: Bad key \*\*\*$/);
    expectCheck(picky, 'failed', /no choice of model/);
    expectCheck(absent, 'failed', /no program "opencode".*npm install -g opencode-ai/);
    expectCheck(noisy, 'failed', /code 3.*"Welcome".*protocol: stdin.*\nLost \*\*\*$/);
    expectCheck(piped, 'failed', /no program "no-such-agent"/);
  });

  it('fills in what it can know, in used files too, and starts no agent that reads a prompt', async () => {
    const command = (name) => JSON.stringify(fakeAgent(`\${{ inputs.${name} }}`));
    const p = agentProject(
      { coder: {}, piped: { keys: { command: ['trace', 'started'], protocol: 'stdin' } } },
      `inputs: { first: { default: coder }, other: string }\n${promptsFor('piped')}` +
        '  - { id: sub, uses: sub.yaml, with: { a: "${{ inputs.first }}", b: "${{ inputs.other }}" } }',
      {
        'sub.yaml': `inputs: { a: string, b: { default: coder } }\nagents: { known: { command: ${command('a')} }, open: { command: ${command('b')} } }\n${promptsFor('known', 'open')}`,
      },
    );
    const { piped, known, open } = await doctor(p, 0);
    assert.deepEqual([piped.status, known.status, p.trace], ['passed', 'passed', []]);
    expectCheck(open, 'warning', /not checked.*inputs\.b/);
  });

  it('ends an agent that never answers, when patience runs out or at Ctrl-C', async () => {
    const p = agentProject(
      { coder: { faults: { initialize: 'silence', lingers: true } } },
      promptsFor('coder'),
    );
    const { child, done } = p.start('doctor');
    await until(() => p.out.has('coder.heard'));
    child.kill('SIGINT');
    assert.equal((await done).code, 130);
    assert.ok(!isAlive(Number(p.out.read('coder.pid'))));
    p.env.PAWL_AGENT_PATIENCE = '200ms';
    expectCheck((await doctor(p, 1)).coder, 'failed', /gave no answer/);
    assert.ok(!isAlive(Number(p.out.read('coder.pid'))));
  });
});
