import assert from 'node:assert/strict';
import { durationText } from '../../runtime/reading/units';
import { useServer } from '../server/client';
import { agentProject } from '../support/agent';
import { until } from '../support/pawl';
import { project } from '../support/project';

const span = (from, to) => Date.parse(to) - Date.parse(from);
const timesOf = (run) => Object.fromEntries(run.stages.map(({ id, workingMs }) => [id, workingMs]));

describe('working time', () => {
  const open = useServer();

  it('leaves out a rest and a kill, and is the same everywhere', async () => {
    const p = project('stages:\n  - { id: a, run: sleep 0.2; test -e "$OUT/mended" && hold work }\n');
    const failed = await p.json(1, 'run');
    p.out.write({ mended: '' });
    const client = await open(p);
    const restMs = Date.now() - Date.parse(failed.updated);
    await p.killAt('work', 'resume');
    const killed = Date.now();
    await client.shows(1, /Interrupted/);
    await p.pawl('status');
    const killedMs = Date.now() - killed;
    const { stdout } = await p.pawl('resume');

    const run = await p.json(0, 'status');
    const [{ started, finished, workingMs }] = run.stages;
    assert.ok(
      workingMs >= 400 && workingMs <= span(started, finished) - restMs - killedMs,
      String(workingMs),
    );
    assert.ok(run.workingMs >= workingMs && run.workingMs <= run.runningMs);
    const [stage, whole] = [workingMs, run.workingMs].map(durationText);
    const has = (text, part) => assert.ok(text.includes(part), `${part} is not in ${text}`);
    has(stdout, `[a] passed in ${stage}`);
    has(stdout, `Run ${run.id} passed in ${whole}.`);
    has((await p.pawl('status')).stdout, `  ${stage}`);
    const report = async (format) => (await p.pawl('report', '--format', format)).stdout;
    has(await report('markdown'), `| ${stage} |`);
    for (const format of ['markdown', 'html']) has(await report(format), `ran for ${whole}`);
    has(await report('pr'), ` in ${whole}.`);
    has(await report('junit'), `name="The stage" time="${(workingMs / 1000).toFixed(3)}"`);
    await client.shows(2, /^✓ Passed/);
    has(client.row(2), `· ${stage} |`);
    const graph = await client.ask('pawl/graph', { uri: client.uri });
    has(graph.layout.nodes[0].stage.detail, stage);
    assert.equal(graph.run.spent, `Worked for ${whole}`);

    await p.pawl('rewind', '--before', 'a');
    assert.equal((await p.json(0, 'status')).stages[0].workingMs, 0);
  });

  it('keeps that of the attempts before a redo', async () => {
    const p = project(`stages:
  - { id: a, run: test -e "$OUT/quick" || sleep 0.5 }
  - { id: b, stages: [{ id: c, run: test -e "$OUT/quick" || sleep 0.5 }] }
`);
    const before = timesOf(await p.json(0, 'run'));
    p.out.write({ quick: '' });
    const after = timesOf(await p.json(0, 'resume', '--redo', 'a'));
    for (const id of ['a', 'b', 'b/c'])
      assert.ok(after[id] > before[id], `${id}: ${after[id]} after ${before[id]}`);
  });

  it('is the same in a fork, for the stages that it inherits', async () => {
    const p = project('stages:\n  - { id: a, run: sleep 0.2 }\n  - { id: b, run: "true" }\n');
    const { a } = timesOf(await p.json(0, 'run'));
    assert.ok(a >= 200);
    assert.deepEqual(timesOf(await p.json(0, 'fork', '--before', 'b')), { a, b: 0 });
  });

  it('stands still for a stage and its group while a person is asked, though others work', async () => {
    const p = project(`stages:
  - id: group
    workspace: read
    stages: [{ id: ask, gate: [{ approve: true }] }]
  - { id: busy, needs: [], workspace: read, run: hold work }
`);
    const { done } = p.start('run');
    await p.held('work');
    const first = await until(async () => {
      const run = await p.json(0, 'status');
      return run.waiting.length > 0 && timesOf(run);
    });
    const second = timesOf(await p.json(0, 'status'));
    p.release('work');
    await done;
    assert.ok(second.busy > first.busy);
    assert.deepEqual({ ...second, busy: 0 }, { ...first, busy: 0 });
  });

  it("stands still at an agent's limit, which the editor names", async () => {
    const limit = { error: { code: -32603, message: 'Rate limit reached. Try again in 1h.' } };
    const p = agentProject(
      { coder: { keys: { wait: '2h' }, turns: [[limit]] } },
      'stages: [{ id: a, prompt: Do it. }]',
    );
    const { done } = p.start('run');
    const client = await open(p);
    const view = async () => (await client.ask('pawl/pipelines', {}))[0].runs[0];
    await until(async () => (await view())?.sign === 'limited');
    const words = /^Waiting until [\d: -]+ for a limit of \w+/;
    assert.match((await view()).label, words);
    const { stage } = (await client.ask('pawl/graph', { uri: client.uri })).layout.nodes[0];
    assert.deepEqual([words.test(stage.detail), stage.sign], [true, 'limited']);
    const [first, second] = [await p.json(0, 'status'), await p.json(0, 'status')];
    await p.pawl('cancel');
    await done;
    assert.deepEqual([second.workingMs, timesOf(second)], [first.workingMs, timesOf(first)]);
  });
});
