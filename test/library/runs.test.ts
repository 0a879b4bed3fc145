import assert from 'node:assert/strict';
import { cancel, compile, decide, list, PawlError, pause, resume, run, status } from '../../library/index';
import { project } from '../support/project';

const RELEASE = `
inputs: { count: number }
stages:
  - { id: pick, ask: Which zones?, outputs: { zones: list } }
  - id: ship
    run: echo shipped
    gate: [{ require: The release shall be safe., approve: true }]
`;
const SLOW = 'stages: [{ id: a, run: echo go; sleep 60 }]';

describe('the library', () => {
  it('compiles, and refuses what is wrong before it starts a run', async () => {
    const { dir: cwd } = project(RELEASE, { 'bad.yaml': 'stages: [{ id: a, rnu: x }]' });
    assert.equal((await compile('pipeline.yaml', { cwd })).plan.stages.length, 2);
    const { plan, diagnostics } = await compile('bad.yaml', { cwd });
    assert.deepEqual([plan, diagnostics[0].code], [null, 'unknown-key']);
    await assert.rejects(run('bad.yaml', { cwd }), { code: 'invalid-pipeline', message: /bad.yaml:1:19/ });
    await assert.rejects(run('pipeline.yaml', { cwd, input: {} }), /options takes no "input"/);
    await assert.rejects(run('pipeline.yaml', { cwd, inputs: { count: '3' } }), /must be a number/);
    await assert.rejects(status('nope', { cwd }), (error) => error instanceof PawlError);
    assert.deepEqual(await list({ cwd }), []);
  });

  it('redoes stages, with a note', async () => {
    const { dir: cwd } = project(
      `stages: [{ id: a, run: 'grep Hurry "$PAWL_FEEDBACK"', on-fail: continue }]`,
    );
    const first = await run('pipeline.yaml', { cwd });
    await assert.rejects(resume(first, { redo: 'a' }), /options.redo must be a list/);
    assert.equal((await resume(first, { failed: true, message: 'Hurry.' })).stages[0].status, 'passed');
    assert.equal((await resume(first, { redo: ['a'] })).stages[0].attempts, 3);
  });

  it('runs, decides, resumes and reads, with events', async () => {
    const { dir: cwd } = project(RELEASE);
    const events = [];
    const onEvent = (event) => events.push(event);
    const asked = await run('pipeline.yaml', { cwd, id: 'r', inputs: { count: 3 } });
    assert.deepEqual(await status('r', { cwd }), asked);
    const answer = { kind: 'answer', request: asked.waiting[0].id, values: { zones: ['eu'] } };
    assert.equal((await decide(asked, answer, { resume: false })).status, 'paused');
    await assert.rejects(decide(asked, answer), { code: 'stale-request' });
    assert.equal((await resume('r', { cwd, onEvent })).waiting[0].kind, 'approval');
    await assert.rejects(decide(asked, { kind: 'reject' }), /decision.comment must be/);
    const done = await decide(asked, { kind: 'approve', by: 'bot' });
    assert.deepEqual(
      [done.status, done.stages[0].outputs, done.stages[1].criteria[0].by],
      ['passed', { zones: ['eu'] }, 'bot'],
    );
    assert.equal(events.find(({ type }) => type === 'output').text, 'shipped\n');
    assert.deepEqual(await list({ cwd }), [done]);
  });

  it('cancels by a signal, by a call, and when a listener throws', async () => {
    const { dir: cwd } = project(SLOW);
    const start = (id, act, signal) =>
      run('pipeline.yaml', { cwd, id, signal, onEvent: ({ type }) => type === 'output' && act() });
    const controller = new AbortController();
    assert.equal((await start('a', () => controller.abort(), controller.signal)).status, 'cancelled');
    let cancelling = null;
    const stopped = await start('b', () => {
      cancelling = cancel('b', { cwd });
    });
    assert.deepEqual([stopped.status, (await cancelling).status], ['cancelled', 'cancelled']);
    await assert.rejects(
      start('c', () => assert.fail('Oops')),
      /Oops/,
    );
    assert.equal((await status('c', { cwd })).status, 'cancelled');
  });

  it('pauses a run', async () => {
    const p = project(
      'stages: [{ id: a, run: \'until [ -e go ]; do sleep 0.02; done\' }, { id: b, run: "true" }]',
    );
    const onEvent = ({ type }) =>
      type === 'attempt-started' && pause('r', { cwd: p.dir }).then(() => p.write({ go: '' }));
    const { status, stages } = await run(p.path('pipeline.yaml'), { id: 'r', onEvent });
    assert.deepEqual([status, stages[1].status], ['paused', 'pending']);
  });
});
