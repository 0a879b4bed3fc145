// What becomes of a stage when its worker, its owner, Temporal or the remote goes away.
import assert from 'node:assert/strict';
import { until } from '../support/pawl';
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

  it('start the attempt again after a kill during its gate and a cut during its work, and use none up', async () => {
    const [killedQueue, cutQueue] = [pool.newQueue(), pool.newQueue()];
    const killing = heldStage(killedQueue, { check: 'hold "$WORKER";' });
    const cutting = heldStage(cutQueue, { work: 'hold "$WORKER"' });
    const killed = await pool.startWorker(killing, killedQueue);
    const cut = await pool.startWorker(cutting, cutQueue);
    const runs = [killing.start('run', '--json'), cutting.start('run', '--json')];
    const [check, work] = [await killing.held(killed.label), await cutting.held(cut.label)];
    killed.child.kill('SIGKILL');
    cut.child.kill('SIGSTOP');
    const second = await pool.startWorker(killing, killedQueue);
    const third = await pool.startWorker(cutting, cutQueue);
    await until(() => !isAlive(check), "the killed worker's check to be ended");
    killing.release(second.label);

    await cutting.held(third.label);
    cut.child.kill('SIGCONT');
    await until(() => !isAlive(work), 'the worker that came back to end its work');
    cutting.release(third.label);
    const [first, other] = await Promise.all(runs.map(({ done }) => done));
    for (const [result, p, worker] of [
      [first, killing, second],
      [other, cutting, third],
    ]) {
      assert.equal(result.code, 0, result.all);
      assert.match(result.stderr, /has lost its worker .* Its attempt starts again/);
      assert.deepEqual([result.json.stages[0].attempts, result.json.stages[0].worker.name], [1, worker.name]);
      assert.equal(p.read('made'), `${worker.label}\n`);
    }
  });

  it('have a resume take up work that is done and a check that is running', async () => {
    const queue = pool.newQueue();
    const p = heldStage(queue, { work: 'echo early; hold work; echo late', check: 'hold check;' });
    const { label } = await pool.startWorker(p, queue);
    const reports = () => pool.remote.bare.git('for-each-ref', 'refs/pawl/work/*/*/reports');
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
});
