// What becomes of a stage when its worker, its owner, Temporal or the remote goes away.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { agentProject } from '../support/agent';
import { startPawl, until } from '../support/pawl';
import { usePool } from '../support/pool';
import { isAlive, project } from '../support/project';

describe('faults around workers', () => {
  const pool = usePool();

  /** Its work makes an ignored file, which its check needs. */
  function heldStage(queue, { work = '', check = '' }) {
    const pipeline = `
stages:
  - id: build
    runs-on: ${queue}
    run: trace "work $WORKER"; echo "$WORKER" >> made; touch ignored; ${work}
    gate:
      - require: The build shall leave its ignored file.
        run: trace "check $WORKER"; ${check} test -e ignored
`;
    return pool.connect(project(pipeline, { '.gitignore': 'ignored\n' }));
  }

  const printed = ({ output }, pattern) =>
    until(() => pattern.test(output.stdout + output.stderr), String(pattern));

  describe('start the attempt again on another, and use none up,', () => {
    const faults = {
      'after a kill during its gate': {
        held: { check: 'hold "$WORKER";' },
        async cause({ child }, pid) {
          child.kill('SIGKILL');
          await until(() => !isAlive(pid), "the killed worker's check to be ended");
        },
      },
      'where the first comes back, and ends its work': {
        held: { work: 'hold "$WORKER"' },
        cause: ({ child }) => child.kill('SIGSTOP'),
        async meanwhile({ child }, pid) {
          child.kill('SIGCONT');
          await until(() => !isAlive(pid), 'the worker that came back to end its work');
        },
      },
      'where the first comes back with a late result': {
        held: { work: 'hold "$WORKER"' },
        async cause({ child, label }, pid, p) {
          child.kill('SIGSTOP');
          p.release(label);
          await until(() => !isAlive(pid), 'the work to end');
        },
        async meanwhile({ child, done }) {
          child.kill('SIGCONT');
          child.kill('SIGTERM');
          await done;
        },
      },
    };

    async function suffer({ held, cause, meanwhile }) {
      const queue = pool.newQueue();
      const p = heldStage(queue, held);
      const first = await pool.startWorker(p, queue);
      const run = p.start('run', '--json');
      const pid = await p.held(first.label);
      await cause(first, pid, p);
      const second = await pool.startWorker(p, queue);
      await p.held(second.label);
      await meanwhile?.(first, pid);
      p.release(second.label);
      return { p, second, result: await run.done };
    }

    // Side by side, since each waits for Temporal to miss its worker.
    let outcomes = [];
    before(async () => {
      outcomes = await Promise.all(Object.values(faults).map(suffer));
    });

    Object.keys(faults).forEach((name, at) => {
      it(name, () => {
        const { p, second, result } = outcomes[at];
        assert.equal(result.code, 0, result.all);
        assert.match(result.stderr, /has lost its worker .* Its attempt starts again/);
        const [{ attempts, worker }] = result.json.stages;
        assert.deepEqual([attempts, worker.name, p.read('made')], [1, second.name, `${second.label}\n`]);
      });
    });
  });

  it('keep the artifacts of work whose new worktree is cancelled during its set-up', async () => {
    const queue = pool.newQueue();
    const p = pool.connect(
      project(`
isolation: { setup: 'test ! -e "$OUT/slow" || hold set-up' }
stages:
  - id: a
    runs-on: ${queue}
    run: echo kept > "$PAWL_ARTIFACTS/note"
    gate: [{ require: The note shall be there., run: 'test -e "$OUT/slow" && grep kept "$PAWL_ARTIFACTS/note"' }]
`),
    );
    await pool.startWorker(p, queue);
    await p.json(1, 'run');
    p.out.write({ slow: '' });
    const cancelled = p.start('resume');
    await p.held('set-up');
    await p.pawl('cancel');
    await cancelled.done;
    p.release('set-up');
    assert.equal((await p.json(0, 'resume')).stages[0].attempts, 1);
  });

  it('have a resume take up work that is done and a check that is running', async () => {
    const queue = pool.newQueue();
    const p = heldStage(queue, { work: 'echo early; hold work; echo late', check: 'hold check;' });
    const { label } = await pool.startWorker(p, queue);
    const reports = () => pool.remote.bare.git('for-each-ref', 'refs/pawl/work');
    const first = p.start('run');
    await p.held('work');
    await printed(first, /early/);
    const before = reports();
    first.child.kill('SIGKILL');
    await first.done;
    p.release('work');
    await until(() => reports() !== before, 'the worker to report');

    const second = p.start('resume');
    await p.held('check');
    second.child.kill('SIGKILL');
    await second.done;
    const third = p.start('resume');
    await printed(third, /checking/);
    p.release('check');
    const { code, all } = await third.done;
    assert.equal(code, 0, all);
    assert.deepEqual([p.trace, p.read('made')], [[`work ${label}`, `check ${label}`], `${label}\n`]);
    assert.deepEqual((await p.pawl('logs')).stdout.match(/^(early|late)$/gm), ['early', 'late']);
  });

  it("leave a worker its own copy of a newly ignored file, which stays apart from the owner's", async () => {
    const queue = pool.newQueue();
    const p = pool.connect(
      project(`
stages:
  - { id: configure, run: 'echo owner > .env; echo .env > .gitignore' }
  - id: group
    runs-on: ${queue}
    stages:
      - { id: write, run: 'echo COPY=$((6 * 7007)) > .env', gate: [{ approve: Go on? }] }
      - { id: read, run: cp .env seen }
`),
    );
    await pool.startWorker(p, queue);
    await p.json(3, 'run');
    await p.json(0, 'approve');
    assert.deepEqual([p.read('seen'), p.read('.env')], ['COPY=42042\n', 'owner\n']);
  });

  describe('go by what a worker was sent, though git has since come to', () => {
    /** Kills the owner during the work, and gives git the command before the resume. */
    async function interrupted({ before = ':', work, git }) {
      const queue = pool.newQueue();
      const p = pool.connect(
        project(`
stages:
  - { id: configure, run: 'echo owner > .env; echo .env > .gitignore; ${before}' }
  - { id: build, runs-on: ${queue}, run: 'hold work; ${work}', gate: [{ run: 'test -s out' }] }
`),
      );
      await pool.startWorker(p, queue);
      const first = p.start('run');
      await p.held('work');
      first.child.kill('SIGKILL');
      await first.done;
      p.git(...git);
      p.release('work');
      await p.json(0, 'resume');
      return p;
    }

    it('track a file that was withheld', async () => {
      const p = await interrupted({ work: 'echo built > out', git: ['add', '-f', '.env'] });
      assert.deepEqual([p.read('out'), p.read('.env')], ['built\n', 'owner\n']);
    });

    it('ignore a file that was sent', async () => {
      const p = await interrupted({
        before: 'git add -f .env',
        work: 'echo built > out; echo worker >> .env',
        git: ['rm', '--cached', '.env'],
      });
      assert.deepEqual([p.read('out'), p.read('.env')], ['built\n', 'owner\nworker\n']);
    });
  });

  it("keep a stage's change to a file that its next worker is not sent", async () => {
    const queue = pool.newQueue();
    const p = pool.connect(
      project(`
stages:
  - { id: configure, run: 'echo owner > .env; echo .env > .gitignore; git add -f .env' }
  - { id: change, runs-on: ${queue}, run: echo worker >> .env, gate: [{ run: 'test -e "$OUT/mended"' }] }
`),
    );
    await pool.startWorker(p, queue);
    await p.json(1, 'run');
    p.git('rm', '--cached', '.env');
    p.out.write({ mended: '' });
    const { code, all } = await p.pawl('resume');
    assert.equal(code, 0, all);
    assert.match(all, /Workers neither get nor change .*\.env/);
    assert.equal(p.read('.env'), 'owner\nworker\n');
  });

  it('have a resume count no report of usage again', async () => {
    const queue = pool.newQueue();
    const coder = { turns: [[{ run: 'hold work' }, { cost: 1 }, { cost: 3 }]] };
    const p = pool.connect(
      agentProject({ coder }, `stages: [{ id: a, runs-on: ${queue}, agent: coder, prompt: Do it }]`),
    );
    await pool.startWorker(p, queue);
    const first = p.start('run', '--id', 'usage');
    await p.held('work');
    const { dir } = await p.json(0, 'status');
    first.child.kill('SIGKILL');
    await first.done;
    const reports = () => pool.remote.bare.git('for-each-ref', 'refs/pawl/work/usage');
    const before = reports();
    p.release('work');
    await until(() => reports() !== before, 'the worker to report');

    // The next owner dies between its record of the usage and that of the work's end.
    p.out.write({
      'kill.cjs': `const fs = require('node:fs');
      const write = fs.writeSync;
      fs.writeSync = (fd, bytes, ...rest) =>
        bytes.includes('"work-finished"') ? process.kill(process.pid, 'SIGKILL') : write(fd, bytes, ...rest);`,
    });
    const dying = { ...p.env, NODE_OPTIONS: `--require ${p.out.path('kill.cjs')}` };
    assert.equal((await startPawl(p, ['resume'], dying).done).signal, 'SIGKILL');
    assert.match(readFileSync(`${dir}/journal.jsonl`, 'utf8'), /usage-reported/);
    assert.equal((await p.json(0, 'resume')).usage.cost, 3);
  });

  it('wait out a remote that is away and a Temporal that restarts, and say so', async () => {
    const queue = pool.newQueue();
    const p = heldStage(queue, { work: 'hold work' });
    await pool.startWorker(p, queue);
    const run = p.start('run');
    await p.held('work');
    pool.remote.mode = 'down';
    p.release('work');
    await printed(run, /The worker \S+ waits for the remote/);
    await pool.temporal.kill();
    try {
      await printed(run, /Temporal at \S+ cannot be reached/);
    } finally {
      await pool.temporal.start();
    }
    pool.remote.mode = 'up';
    const { code, all } = await run.done;
    assert.equal(code, 0, all);
    assert.match(all, /answers again/);
    assert.match(p.read('made'), /^worker-\d+\n$/);
  });

  it('leave no ref for a result that arrives after the run has ended', async () => {
    const queue = pool.newQueue();
    const p = heldStage(queue, { work: 'hold "$WORKER"' });
    const late = await pool.startWorker(p, queue);
    const run = p.start('run', '--id', 'late');
    await p.held(late.label);
    let [deliver, arrived] = [undefined, false];
    pool.remote.beforePush = (ref) =>
      ref.startsWith('refs/pawl/work/late/') && !deliver && new Promise((resolve) => (deliver = resolve));
    p.release(late.label);
    await until(() => deliver, 'the result to be on its way');
    late.child.kill('SIGSTOP');
    const other = await pool.startWorker(p, queue);
    p.release(other.label);
    const { code, all } = await run.done;
    assert.equal(code, 0, all);

    pool.remote.dropsAnswer = () => (arrived = true);
    deliver();
    await until(() => arrived, 'the remote to answer the push');
    Object.assign(pool.remote, { beforePush: null, dropsAnswer: null });
    assert.equal(pool.remote.bare.git('for-each-ref', 'refs/pawl/work/late'), '');
    assert.equal(p.read('made'), `${other.label}\n`);
  });

  it('have a resume clear the remote and the worker of a run that passed with both out of reach', async () => {
    const queue = pool.newQueue();
    const p = pool.connect(
      project(`
stages:
  - id: build
    runs-on: ${queue}
    run: hold server >/dev/null 2>&1 &
    gate: [{ require: The build shall look right., approve: true }]
`),
    );
    const refs = () => pool.remote.bare.git('for-each-ref', 'refs/pawl/work/away');
    await pool.startWorker(p, queue);
    await p.json(3, 'run', '--id', 'away');
    const server = await p.held('server');
    pool.remote.mode = 'down';
    await pool.temporal.kill();
    const approved = await p.pawl('approve').finally(() => pool.temporal.start());
    assert.equal(approved.code, 0, approved.all);
    assert.match(approved.all, /the next resume here/);
    assert.ok(refs() !== '' && isAlive(server));

    pool.remote.mode = 'up';
    await p.json(0, 'resume', 'away');
    assert.equal(refs(), '');
    await until(() => !isAlive(server), 'the worker to end what the stage left', 120_000);
  });
});
