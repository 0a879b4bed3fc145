// What may not leave a worker, what may not reach its next stage, and what is refused before any work.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { cpSync } from 'node:fs';
import { dirname } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { agentProject } from '../support/agent';
import { everyObject } from '../support/git-server';
import { CLI, startProgram } from '../support/pawl';
import { freePort, usePool } from '../support/pool';
import { isAlive, project } from '../support/project';
import { folder } from '../support/scratch';

/** The text as it is, in hex, and in base64 at each of its three alignments. */
function encodingsOf(text) {
  const base64 = ['', ' ', '  '].map((pad) =>
    Buffer.from(pad + text)
      .toString('base64')
      .slice(4, -4),
  );
  return [text, Buffer.from(text).toString('hex'), ...base64];
}

describe('a worker', () => {
  const pool = usePool();

  it("puts no secret's value in Temporal or the remote", async () => {
    const queue = pool.newQueue();
    const [shared, own] = [1, 2].map(() => `s${randomBytes(12).toString('hex')}`);
    const turns = [
      [{ say: `It is ${own}.` }, { run: `true ${own}`, ask: true }, { say: ` Still ${shared}.` }],
    ];
    const p = agentProject(
      { coder: { turns, keys: { permissions: { execute: 'allow' } } } },
      `
secrets: [SHARED]
inputs: { given: string }
stages:
  - id: tell
    runs-on: ${queue}
    secrets: [OWN]
    env: { GIVEN: "\${{ inputs.given }}" }
    outputs: { both: string }
    retry: 2
    run: |
      test "$GIVEN" = "key $SHARED"
      echo "visible-log $SHARED $OWN"; sleep 1
      pawl step keep -- echo "$OWN"
      echo "both=$SHARED $OWN" > "$PAWL_OUTPUT"
    gate:
      - require: The second attempt shall pass.
        run: echo "wrong $OWN"; test "$PAWL_ATTEMPT" = 2
  - id: ask
    runs-on: ${queue}
    secrets: [OWN]
    prompt: Use \${{ stages.tell.outputs.both }}
  - { id: file, runs-on: ${queue}, secrets: [OWN], run: 'test -e mended || echo "$OWN" > config' }
  - { id: artifact, runs-on: ${queue}, run: 'echo "$SHARED" > "$PAWL_ARTIFACTS/dump"' }
`,
    );
    Object.assign(pool.connect(p).env, { SHARED: shared });
    await pool.startWorker(p, queue, { env: { SHARED: shared, OWN: own } });
    const first = await p.json(1, 'run', '-i', `given=key ${shared}`);
    assert.match(
      first.reason,
      /^Stage file failed: On the worker \S+: config holds the value of the secret OWN/,
    );
    p.write({ mended: '' });
    const second = await p.json(1, 'resume');
    assert.match(second.reason, /artifacts\/dump holds the value of the secret SHARED/);

    for (const stored of [pool.temporal.database().toString('latin1'), everyObject(pool.remote.bare)]) {
      assert.ok(stored.includes('visible-log *** ***'), 'The search would see a value');
      assert.deepEqual(
        [shared, own].flatMap(encodingsOf).filter((form) => stored.includes(form)),
        [],
      );
    }
  });

  it("is sent no newly ignored file, and no file of the owner's that holds a value", async () => {
    const queue = pool.newQueue();
    const secret = `s${randomBytes(12).toString('hex')}`;
    const p = pool.connect(
      project(`
secrets: [TOKEN]
stages:
  - { id: configure, run: 'rm first; echo KEY=$((6 * 7007)) > .env; echo .env > .gitignore' }
  - { id: without, runs-on: ${queue}, run: 'test ! -e .env && echo built > out', gate: [{ run: test -s out }] }
  - { id: write, run: 'echo "$TOKEN" > config' }
  - { id: refused, runs-on: ${queue}, run: trace ran }
`),
    );
    Object.assign(p.write({ first: secret }).env, { TOKEN: secret });
    await pool.startWorker(p, queue, { env: { TOKEN: secret } });
    const { reason } = await p.json(1, 'run');
    assert.match(reason, /refused.*cannot be sent to a worker\. config holds the value of the secret TOKEN/);
    assert.deepEqual([p.read('.env'), p.read('out'), p.trace], ['KEY=42042\n', 'built\n', []]);
    const objects = everyObject(pool.remote.bare);
    assert.deepEqual([objects.includes(secret), objects.includes('KEY=42042')], [false, false]);
  });

  it("says which secret it lacks, and gets none of the owner's variables", async () => {
    const queue = pool.newQueue();
    const p = pool.connect(
      project(
        `
env-file: vars.env
stages:
  - { id: a, runs-on: ${queue}, run: 'echo "[$OF_OWNER$OF_FILE]" > seen' }
  - { id: b, runs-on: ${queue}, secrets: [TOKEN], run: trace ran }
`,
        { 'vars.env': 'OF_FILE=1\n' },
      ),
    );
    Object.assign(p.env, { OF_OWNER: '1', TOKEN: 'only-the-owner-has-it' });
    const { name } = await pool.startWorker(p, queue);
    const { reason } = await p.json(1, 'run');
    assert.ok(reason.includes(`On the worker ${name}: Its secret TOKEN is not set.`), reason);
    assert.deepEqual([p.read('seen'), p.trace], ['[]\n', []]);
  });

  it('gives the next stage its worktree as new, and moves little for it', async () => {
    const queue = pool.newQueue();
    const many = Object.fromEntries(
      Array.from({ length: 4000 }, (_, at) => [`src/${at}.txt`, randomBytes(100).toString('hex')]),
    );
    const p = pool.connect(
      project(
        `
stages:
  - id: mess
    runs-on: ${queue}
    run: |
      ./look > "$OUT/first"
      mkdir -p empty ignored/deep; touch ignored/deep/file; chmod 500 ignored/deep
      chmod 600 src/1.txt; chmod 700 src; ln src/2.txt ignored/link
      git config user.name Mess; git commit -q --allow-empty -m Mess; git branch mess
      setsid sleep 600 >/dev/null 2>&1 & echo $! > "$OUT/left"
  - { id: between, workspace: read, run: hold between }
  - id: next
    runs-on: ${queue}
    run: |
      ./look > "$OUT/second"
      echo changed > src/7.txt; git status --short > "$OUT/status"; git diff --stat >> "$OUT/status"
  - { id: after, workspace: read, run: hold after }
  - { id: nest, runs-on: ${queue}, run: git init -q inner; touch inner/file }
`,
        {
          ...many,
          '.gitignore': 'ignored/\n',
          look: "#!/bin/sh\npwd; find . -path ./.git -prune -o -printf '%p %m %n\\n' | sort\ngit log --all --format=%s; git config user.name; git status --short\n",
        },
      )
        .executable('look')
        .commit(),
    );
    await pool.startWorker(p, queue);
    const run = p.start('run', '--json');
    const moved = async (at) => {
      await p.held(at);
      const bytes = pool.remote.sent + pool.remote.received;
      p.release(at);
      return bytes;
    };
    const before = await moved('between');
    const bytes = (await moved('after')) - before;
    const { json, stderr } = await run.done;
    assert.equal(p.out.read('second'), p.out.read('first'));
    assert.equal(isAlive(Number(p.out.read('left'))), false);
    assert.match(p.out.read('status'), /^ M src\/7.txt\n.*\n 1 file changed/);
    assert.ok(bytes < 100_000, `${bytes} bytes`);
    assert.match(stderr, /The commits and stash entries that stage mess made stay on its worker/);
    assert.match(
      json.reason,
      /nested repository cannot come back from a worker, and the work made or changed inner/,
    );
  });

  it('refuses an act of a format that it does not know', async () => {
    const queue = pool.newQueue();
    await pool.startWorker(project(''), queue);
    const connection = await Connection.connect({ address: pool.temporal.address });
    const options = {
      id: queue,
      taskQueue: queue,
      startToCloseTimeout: 60_000,
      args: [{ format: 2, run: 'r', session: 's' }],
    };
    const answer = await new Client({ connection }).activity
      .execute('pawl-claim', options)
      .finally(() => connection.close());
    assert.match(answer.failed, /It knows acts of format 1, and this one has format 2/);
  });

  it('is asked for before a run starts: a remote, the packages and an address', async () => {
    const p = pool.connect(project('stages: [{ id: a, runs-on: none, run: trace ran }]'));
    const elsewhere = folder();
    cpSync(dirname(CLI), elsewhere.path('dist'), { recursive: true });
    const refuses = async (cli, args, env, message) => {
      const { code, all } = await startProgram(process.execPath, [cli, ...args], p, {
        ...process.env,
        ...p.env,
        ...env,
      }).done;
      assert.equal(code, 2, all);
      assert.match(all, message);
    };
    const [bare, worker] = [elsewhere.path('dist/cli.js'), ['worker', '--queue', 'none']];
    await refuses(CLI, ['run'], { PAWL_REMOTE: '' }, /Stage a has "runs-on".*Give --remote/s);
    await refuses(CLI, ['run'], { TEMPORAL_ADDRESS: 'http://127.0.0.1' }, /not HOST:PORT/);
    await refuses(bare, ['run'], {}, /npm install @temporalio\/client@\S+\n/);
    await refuses(bare, worker, {}, /npm install @temporalio\/client\S+ @temporalio\/worker/);
    await refuses(CLI, worker, { TEMPORAL_ADDRESS: '' }, /Set TEMPORAL_ADDRESS/);
    await refuses(CLI, worker, { PAWL_REMOTE: '' }, /Give --remote/);
    await refuses(CLI, worker, { TEMPORAL_NAMESPACE: 'nowhere' }, /refused: .*nowhere/s);
    assert.deepEqual([p.trace, p.has('.git/pawl/runs')], [[], false]);
  });

  it('is looked for by the doctor', async () => {
    const p = pool.connect(project(`stages: [{ id: a, runs-on: ${pool.newQueue()}, run: make }]`));
    const found = async (code) =>
      (await p.json(code, 'doctor')).checks.flatMap(({ kind, status }) =>
        ['temporal', 'queue'].includes(kind) ? status : [],
      );
    assert.deepEqual(await found(0), ['passed', 'warning']);
    p.env.TEMPORAL_ADDRESS = `127.0.0.1:${await freePort()}`;
    assert.deepEqual(await found(1), ['failed', 'skipped']);
    p.env.TEMPORAL_ADDRESS = '';
    assert.deepEqual(await found(0), ['skipped']);
  });
});
