// A run that is shared through a git remote, as other clones see it and take it up.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { hostname } from 'node:os';
import { PIECE_BYTES } from '../../runtime/store/shared/format';
import { everyObject, gitOverHttp } from '../support/git-server';
import { until } from '../support/pawl';
import { project, statuses } from '../support/project';
import { ORIGIN, sharedProject } from '../support/shared';

const REVIEWED = `
stages:
  - id: build
    run: echo built > out.txt; echo building; mkdir -p "$PAWL_ARTIFACTS/.git"; echo kept > "$PAWL_ARTIFACTS/.git/a b"; trace build
    gate: [{ run: test -s out.txt }, { approve: Ship it? }]
  - id: ship
    effect: once
    run: trace ship $(cat out.txt)
`;

describe('a shared run', () => {
  it('is read and decided from another clone, whose files stay as they are, and goes on at home', async () => {
    const { home, clone, remote } = await sharedProject(REVIEWED);
    await home.json(3, 'run', '--id', 'r', ...ORIGIN);
    const laptop = clone().write({ 'out.txt': 'mine' });
    const [listed] = (await laptop.json(0, 'list', ...ORIGIN)).runs;
    assert.deepEqual([listed.id, listed.status, listed.workspace], ['r', 'waiting', laptop.dir]);
    assert.deepEqual(
      { ...listed.remote, pushed: 0 },
      { name: 'origin', machine: hostname(), pushed: 0, problem: null },
    );
    assert.match((await laptop.pawl('status', ...ORIGIN)).stdout, /out\.txt.*approve r --remote origin/s);
    assert.match((await laptop.pawl('logs', 'r', ...ORIGIN)).stdout, /building/);
    assert.match((await laptop.pawl('diff', 'r', ...ORIGIN)).stdout, /^\+built$/m);
    assert.equal((await laptop.json(0, 'history', ...ORIGIN)).checkpoints.length, 2);
    assert.equal((await laptop.json(0, 'report', ...ORIGIN)).files.source, 'checkpoint');

    const before = remote.bare.git('rev-parse', 'refs/pawl/runs/r');
    assert.equal((await laptop.json(0, 'approve', '--no-resume', '--by', 'ada', ...ORIGIN)).status, 'paused');
    assert.equal(remote.bare.git('rev-parse', 'refs/pawl/runs/r'), before);
    assert.equal((await home.json(2, 'reject', 'r', '-m', 'No')).error.code, 'stale-request');
    assert.deepEqual([laptop.git('status', '--short'), laptop.read('out.txt')], ['?? out.txt', 'mine']);
    assert.deepEqual((await laptop.json(0, 'list')).runs, []);

    const run = await home.json(0, 'resume', 'r');
    assert.deepEqual([run.stages[0].criteria[1].by, home.trace], ['ada', ['build', 'ship built']]);
    assert.equal((await laptop.json(0, 'status', 'r', ...ORIGIN)).status, 'passed');
    assert.doesNotMatch(clone().git('for-each-ref'), /pawl/);
    remote.bare.git('fsck', '--strict');
  });

  it('goes on in another clone, replaces no uncommitted file unasked, and comes back', async () => {
    const { home, clone } = await sharedProject(
      `checkpoint: { files: commit }${REVIEWED}  - { id: last, run: echo done >> out.txt }`,
    );
    await home.json(3, 'run', '--id', 'r', ...ORIGIN);
    const laptop = clone('--depth=1').write({ 'out.txt': 'mine' });
    assert.equal((await laptop.json(2, 'resume', 'r', ...ORIGIN)).error.code, 'would-discard');
    const { error } = await laptop.json(2, 'approve', ...ORIGIN);
    assert.match(error.message, /not recorded\. With --no-resume/);
    assert.equal(laptop.read('out.txt'), 'mine');
    await laptop.json(0, 'approve', '--no-resume', ...ORIGIN);
    const { dir } = await laptop.json(3, 'run', '--continue', '--restore', '--until', 'ship', ...ORIGIN);
    const [attempt] = readdirSync(`${dir}/attempts`).filter((name) => name.endsWith('build'));
    assert.equal(laptop.read(`.git/pawl/runs/r/attempts/${attempt}/artifacts/.git/a b`), 'kept\n');

    await home.json(0, 'gc');
    await home.json(0, 'resume', 'r');
    assert.deepEqual([home.trace, home.read('out.txt')], [['build', 'ship built'], 'built\ndone\n']);
    await laptop.json(0, 'resume', 'r');
    assert.equal(laptop.git('show', 'pawl/r:out.txt'), 'built\ndone');
  });

  it('has a live owner pick up a decision from another clone', async () => {
    const { home, clone, pushed } = await sharedProject(`
stages:
  - { id: slow, needs: [], workspace: read, run: hold slow }
  - { id: ask, needs: [], workspace: read, ask: Where?, outputs: { region: string } }
  - { id: use, needs: [ask], workspace: read, effect: once, run: 'trace "$R"', env: { R: '\${{ stages.ask.outputs.region }}' } }
`);
    const owner = home.start('run', '--id', 'r', ...ORIGIN);
    await until(() => pushed('r').includes('request-opened'));
    const laptop = clone();
    assert.equal((await laptop.json(0, 'answer', '-i', 'region=eu', ...ORIGIN)).status, 'running');
    for (const command of ['resume', 'cancel', 'pause']) {
      const { error } = await laptop.json(4, command, 'r', ...ORIGIN);
      assert.match(error.message, new RegExp(`running on ${hostname()}, at 2\\d{3}-`));
    }
    await until(() => home.trace.length > 0);
    const follower = laptop.start('logs', 'r', '-f', ...ORIGIN);
    home.release('slow');
    assert.deepEqual([(await owner.done).code, home.trace], [0, ['eu']]);
    assert.match((await follower.done).stderr, /Run r passed/);
  });

  it("is not what a command with no id changes in a teammate's clone that has a run of its own", async () => {
    const { home, clone } = await sharedProject(REVIEWED);
    await home.json(3, 'run', '--id', 'mine', ...ORIGIN);
    await clone().json(3, 'run', '--id', 'theirs', ...ORIGIN);
    assert.equal((await home.json(0, 'cancel', ...ORIGIN)).id, 'mine');
    assert.equal((await home.json(3, 'resume', ...ORIGIN)).id, 'mine');
  });

  it('keeps its worktree, in a worktree of the other clone', async () => {
    const { home, clone } = await sharedProject(REVIEWED);
    await home.json(3, 'run', '--id', 'r', '--worktree', ...ORIGIN);
    const laptop = clone().write({ 'out.txt': 'mine' });
    await laptop.json(0, 'approve', ...ORIGIN);
    assert.deepEqual([laptop.git('show', 'pawl/r:out.txt'), laptop.read('out.txt')], ['built', 'mine']);
    await home.json(0, 'resume', 'r');
    assert.equal(home.git('show', 'pawl/r:out.txt'), 'built');
  });

  it('takes no stale worktree for the work of an isolated stage that went on elsewhere', async () => {
    const { home, clone } = await sharedProject(`
stages:
  - id: a
    workspace: isolated
    retry: 2
    run: echo $PAWL_ATTEMPT > n
    gate: [{ approve: Good? }]
`);
    await home.json(3, 'run', '--id', 'r', ...ORIGIN);
    await clone().json(3, 'reject', '-m', 'Again', ...ORIGIN);
    assert.equal((await home.json(2, 'approve')).error.code, 'moved-on');
    await home.json(0, 'approve', ...ORIGIN);
    assert.equal(home.read('n'), '2\n');
  });

  it('is not made of a private run by a cancel, but is by a resume', async () => {
    const { home, pushed } = await sharedProject(REVIEWED);
    await home.json(3, 'run', '--id', 'r');
    home.env.PAWL_REMOTE = 'origin';
    await home.json(0, 'cancel');
    assert.equal(pushed('r'), '');
    await home.json(3, 'resume');
    await home.json(0, 'gc', '--remove', 'r');
    assert.match(pushed('r'), /run-shared/);
  });

  it('is cancelled and removed from a clone that never had it', async () => {
    const { home, clone, remote } = await sharedProject(REVIEWED);
    await home.json(3, 'run', '--id', 'r', '--until', 'ship', ...ORIGIN);
    const laptop = clone();
    assert.equal((await laptop.json(0, 'cancel', 'r', ...ORIGIN)).status, 'cancelled');
    assert.equal(laptop.git('status', '--short'), '');
    await home.json(3, 'resume', 'r');
    await home.json(0, 'approve', '--no-resume');
    await home.json(0, 'resume', 'r');
    remote.bare.git('update-ref', 'refs/pawl/work/r/7', 'main');
    assert.deepEqual((await laptop.json(0, 'gc', '--remove', 'r', ...ORIGIN)).removed, ['r']);
    assert.equal(remote.bare.git('for-each-ref', 'refs/pawl'), '');
    assert.equal((await home.json(2, 'resume', 'r', '--redo', 'ship')).error.code, 'not-in-remote');
    await home.json(0, 'resume', 'r', '--take-over');
    await home.json(0, 'gc', '--remove', 'r', '--remote');
    assert.deepEqual(
      [remote.bare.git('for-each-ref', 'refs/pawl'), (await home.json(0, 'list')).runs],
      ['', []],
    );
  });

  it('is refused when what the remote holds is not a run, which harms no other', async () => {
    const { home, clone, remote } = await sharedProject(REVIEWED);
    await home.json(3, 'run', '--id', 'r', ...ORIGIN);
    remote.bare.git('update-ref', 'refs/pawl/runs/code', 'main');
    remote.bare.git('update-ref', 'refs/pawl/runs/renamed', 'refs/pawl/runs/r');
    const laptop = clone();
    const { runs } = await laptop.json(0, 'list', ...ORIGIN);
    assert.deepEqual(statuses({ stages: runs }), { r: 'waiting', code: 'damaged', renamed: 'damaged' });
    assert.equal((await laptop.json(2, 'resume', 'renamed', ...ORIGIN)).error.code, 'damaged-shared-run');
    await laptop.json(0, 'gc', '--remove', 'code', ...ORIGIN);
  });

  it('puts no secret and no newly ignored file in any object of the remote', async () => {
    const secret = 'hunter2-7f3a9c';
    const { home, clone, remote, pushed } = await sharedProject(`
secrets: [TOKEN]
inputs: { key: string }
stages:
  - id: configure
    outputs: { token: string }
    run: echo "$TOKEN" | tee .env; echo .env > .gitignore; echo "token=$TOKEN" >> "$PAWL_OUTPUT"
  - id: live
    run: |
      echo "$TOKEN"; echo "x=$TOKEN" >> "$PAWL_OUTPUT"; cp "$PAWL_OUTPUT" "$PAWL_OUTPUT.bak"
      pawl step pay --once -- true; hold live; : > "$PAWL_OUTPUT"
    gate: [{ approve: Good? }]
`);
    Object.assign(home.env, { TOKEN: secret });
    const owner = home.start('run', '--id', 'r', '-i', `key=${secret}`, ...ORIGIN);
    await home.held('live');
    assert.match(pushed('r'), /step-started/);
    home.release('live');
    assert.equal((await owner.done).code, 3);
    const laptop = clone();
    assert.match((await laptop.pawl('logs', ...ORIGIN)).stdout, /\*\*\*/);
    await home.json(0, 'approve', '--no-resume', '-m', `Used ${secret}`);
    await home.json(0, 'resume');
    const objects = everyObject(remote.bare);
    assert.deepEqual([objects.includes('"token"'), objects.includes(secret)], [true, false]);
  });

  it("leaves out files and artifacts that hold a secret's value, and tells both clones", async () => {
    const [secret, published] = ['hunter2-7f3a9c', 'in-a-commit-already'];
    const { home, clone, remote } = await sharedProject(
      `
secrets: [TOKEN, KNOWN]
stages:
  - id: write
    run: |
      echo "$TOKEN" | tee config > mended; echo more >> known; ln -s "$TOKEN" "$PAWL_ARTIFACTS/link"
      { head -c ${PIECE_BYTES - 7} /dev/zero; echo "$TOKEN"; } > "$PAWL_ARTIFACTS/across"
      printf %.12s "$TOKEN" > "$PAWL_ARTIFACTS/half"; echo plain-$((6 * 7)) > "$PAWL_ARTIFACTS/plain"
  - { id: mend, run: echo clean > mended, gate: [{ approve: Good? }] }
  - { id: last, run: echo done > last, gate: [{ approve: Sure? }] }
`,
      { known: `${published}\n` },
    );
    const secrets = { TOKEN: secret, KNOWN: published };
    Object.assign(home.write({ first: secret }).env, secrets);
    const { stdout } = await home.pawl('run', '--id', 'r', ...ORIGIN);
    for (const name of ['first', 'config', 'across', 'half', 'link'])
      assert.match(stdout.replace(/\s+/g, ' '), new RegExp(`does not get [^.]*${name}[^.]* secret TOKEN`));

    // Neither of these has the secrets, and the fork pushes every checkpoint again.
    Object.assign(home.env, { TOKEN: '', KNOWN: '' });
    await home.json(0, 'approve', '--no-resume');
    assert.match((await home.pawl('fork', 'r', '--before', 'mend', '--id', 'f')).all, /does not get/);
    const laptop = clone();
    Object.assign(laptop.env, secrets);
    const there = await laptop.pawl('resume', 'r', ...ORIGIN);
    assert.match(there.stdout.replace(/\s+/g, ' '), /came without these.*across.*config, first/);
    assert.deepEqual([laptop.read('mended'), laptop.read('known')], ['clean\n', `${published}\nmore\n`]);

    Object.assign(home.env, secrets);
    await home.pawl('resume', 'r', '--restore');
    assert.deepEqual([home.read('last'), home.read('config')], ['done\n', `${secret}\n`]);
    const { dir } = await home.json(0, 'status', 'r');
    assert.ok(readdirSync(dir, { recursive: true }).some((path) => path.endsWith('artifacts/half')));
    const objects = everyObject(remote.bare);
    assert.deepEqual(
      ['plain-42', secret.slice(0, 7), secret.slice(7)].map((text) => objects.includes(text)),
      [true, false, false],
    );
  });

  it('holds back what a killed owner left from a command that lacks its secret', async () => {
    const secret = 'hunter2-7f3a9c';
    const { home, remote, pushed } = await sharedProject(`
secrets: [TOKEN]
stages:
  - { id: a, run: 'echo "$TOKEN" | tee config > "$PAWL_ARTIFACTS/dump"; hold a' }
`);
    Object.assign(home.env, { TOKEN: secret });
    const owner = home.start('run', '--id', 'r', ...ORIGIN);
    await home.held('a');
    owner.child.kill('SIGKILL');
    await owner.done;
    Object.assign(home.env, { TOKEN: '' });
    await home.pawl('cancel');
    assert.match(pushed('r'), /cancel/);
    assert.equal(everyObject(remote.bare).includes(secret), false);
  });

  it('lets go of a file that was pushed before it was ignored, and says so', async () => {
    const { home, remote } = await sharedProject(`
stages:
  - { id: a, run: printf "KEY=%s" $((6 * 7007)) > .env }
  - { id: b, run: echo .env > .gitignore }
`);
    await home.json(3, 'run', '--until', 'a', ...ORIGIN);
    assert.match((await home.pawl('resume')).stdout, /before they were ignored: \.env/);
    remote.bare.git('gc', '-q', '--prune=now');
    assert.equal(everyObject(remote.bare).includes('KEY=42042'), false);
  });

  it("keeps a URL's password out of the journal, the remote and all messages", async () => {
    const { url, bare } = await gitOverHttp('ada:open-sesame');
    const home = project(REVIEWED);
    const given = (password) => ['--remote', url.replace('//', `//ada:${password}@`)];
    const wrong = await home.pawl('run', '--id', 'r', ...given('wrong-sesame'));
    assert.deepEqual([wrong.code, home.trace, (await home.json(0, 'list')).runs], [2, [], []]);
    const right = await home.pawl('run', '--id', 'r', ...given('open-sesame'));
    const without = await home.pawl('approve');
    assert.deepEqual([right.code, without.code, home.trace], [3, 2, ['build']]);
    assert.match(wrong.all, /wants a password/);
    for (const text of [
      wrong.all,
      right.all,
      without.all,
      everyObject(bare),
      home.read('.git/pawl/runs/r/journal.jsonl'),
    ])
      assert.doesNotMatch(text, /sesame/);
  });

  it('costs a push what is new', async () => {
    const { home, remote } = await sharedProject(`
stages:
  - { id: big, run: 'head -c 1500000 /dev/urandom | base64; head -c 500000 /dev/urandom > data' }
  - { id: small, run: echo more >> data; echo said }
`);
    await home.json(3, 'run', '--until', 'big', ...ORIGIN);
    const first = remote.received;
    await home.json(0, 'resume');
    const second = remote.received - first;
    assert.ok(first > 2_000_000 && second < 15_000, `${first} and ${second} bytes`);
  });

  it('is started, read and decided through the library', async () => {
    const { decide, list, run, status } = require('../../dist/index.js');
    const { home, clone } = await sharedProject(
      'stages: [{ id: a, run: echo a > a, gate: [{ approve: Good? }] }]',
    );
    const { id } = await run('pipeline.yaml', { cwd: home.dir, remote: 'origin' });
    const laptop = clone();
    const [seen] = await list({ cwd: laptop.dir, remote: 'origin' });
    assert.deepEqual(
      [seen.id, (await decide(seen, { kind: 'approve' })).status, laptop.read('a')],
      [id, 'passed', 'a\n'],
    );
    assert.equal((await status(id, { cwd: home.dir, remote: 'origin' })).status, 'passed');
  });

  it('has its remote checked by doctor, which leaves no ref', async () => {
    const { home, remote } = await sharedProject(REVIEWED);
    const check = async (code) =>
      (await home.json(code, 'doctor', ...ORIGIN)).checks.find(({ kind }) => kind === 'remote');
    assert.equal((await check(0)).status, 'passed');
    assert.deepEqual([remote.bare.git('for-each-ref', 'refs/pawl'), home.has('.git/pawl')], ['', false]);
    remote.bare
      .write({ 'hooks/pre-receive': '#!/bin/sh\necho Read only; exit 1' })
      .executable('hooks/pre-receive');
    assert.match((await check(1)).message, /refused: .*Read only/);
  });
});
