import assert from 'node:assert/strict';
import { until } from '../support/pawl';
import { isAlive, project } from '../support/project';

const HOOKS = { start: 'trace start', stop: 'trace stop $PAWL_STATUS' };
const hooked = (stages, hooks = {}) => project(JSON.stringify({ hooks: { ...HOOKS, ...hooks }, stages }));
const work = (run) => [{ id: 'a', run }];
const QUESTION = [{ id: 'a', ask: 'Why $(not)?' }];

describe('hooks', () => {
  it('leave a server running from start to stop, through a kill', async () => {
    const p = hooked(work('kill -0 $(cat server.pid); trace $(cat server.pid); hold work'), {
      start: 'hold server & echo $! > server.pid',
      stop: 'kill $(cat server.pid); rm server.pid',
    });
    await p.killAt('work', 'run');
    assert.ok(isAlive(Number(p.trace[0])));
    await p.json(0, 'resume');
    assert.equal(new Set(p.trace).size, 2);
    await until(() => !p.trace.map(Number).some(isAlive), 'both servers to end');
    assert.ok(!p.has('server.pid'));
  });

  it('refuse a new run when start fails, and leave no run', async () => {
    const p = hooked(work('trace work'), { start: 'echo no database; exit 7' });
    const { code, stderr } = await p.pawl('run');
    assert.equal(code, 2);
    assert.match(stderr, /start hook exited with .*7.*no database/s);
    assert.doesNotMatch(stderr, /pawl resume/);
    assert.deepEqual([p.trace, (await p.json(0, 'list')).runs], [['stop failed'], []]);
  });

  it('refuse a resume when start fails, and leave the run as it was', async () => {
    const p = hooked(work('hold work'), { start: 'test ! -e $OUT/work.held -o -e $OUT/fixed' });
    await p.killAt('work', 'run');
    await p.json(2, 'resume');
    assert.equal((await p.json(0, 'status')).status, 'interrupted');
    p.out.write({ fixed: '' });
    await p.json(0, 'resume');
  });

  for (const [status, exit, stages] of [
    ['passed', 0, work('true')],
    ['failed', 1, work('false')],
    ['waiting', 3, QUESTION],
    ['paused', 3, [{ id: 'z', run: 'true', checkpoint: { pause: 'after-stage' } }, ...work('true')]],
    ['cancelled', 130, work('kill -TERM $PPID; hold work')],
  ]) {
    it(`run stop once for a run that is ${status}`, async () => {
      const p = hooked(stages);
      await p.json(exit, 'run');
      assert.deepEqual(p.trace, ['start', `stop ${status}`]);
    });
  }

  for (const [command, trace] of [
    ['resume', ['stop interrupted', 'start', 'stop passed']],
    ['cancel', ['stop cancelled']],
  ]) {
    it(`run stop first on ${command} after a kill`, async () => {
      const p = hooked(work('hold work'));
      await p.killAt('work', 'run');
      await p.json(0, command);
      assert.deepEqual(p.trace, ['start', ...trace]);
    });

    it(`run stop on ${command} when the kill came after the last stage`, async () => {
      const p = hooked(work('trace work'), { stop: `hold stop; ${HOOKS.stop}` });
      await p.killAt('stop', 'run');
      await p.json(0, command);
      assert.deepEqual(p.trace, ['start', 'work', ...trace]);
    });
  }

  it('run stop on resume when a decision was killed in start', async () => {
    const p = hooked(QUESTION, { start: 'if [ -e $OUT/trace ]; then hold start; fi' });
    await p.json(3, 'run');
    await p.killAt('start', 'answer', '-i', 'answer=so');
    await p.json(3, 'resume');
    assert.deepEqual(p.trace, ['stop waiting', 'stop interrupted']);
  });

  it('tell of a request once, even if a kill cut the first try short', async () => {
    const waiting = 'hold waiting; trace $PAWL_STAGE $PAWL_REQUEST $PAWL_REQUEST_KIND "$PAWL_MESSAGE"';
    const p = hooked(QUESTION, { start: 'true', stop: 'true', waiting });
    await p.killAt('waiting', 'run');
    const [{ id }] = (await p.json(3, 'resume')).waiting;
    await p.json(0, 'cancel');
    await p.json(3, 'resume');
    assert.deepEqual(p.trace, [`a ${id} question Why $(not)?`]);
  });

  it('only warn when stop or waiting fails, and keep their output for pawl logs', async () => {
    const p = hooked(QUESTION, { start: 'echo up', waiting: 'echo ping; false', stop: 'echo down; false' });
    const { code, all } = await p.pawl('run');
    assert.equal(code, 3);
    assert.match(all, /waiting hook exited.*stop hook exited/s);
    assert.equal(
      (await p.pawl('logs')).stdout,
      '── start hook\nup\n\n── waiting hook\nping\n\n── stop hook\ndown\n',
    );
  });
});
