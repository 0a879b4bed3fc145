import assert from 'node:assert/strict';
import { until } from '../support/pawl';
import { project } from '../support/project';
import { useServer } from './client';

const agent = (script, keys = {}) =>
  JSON.stringify({ protocol: 'stdin', command: ['sh', '-c', script], ...keys });

describe('server: how a run stands', () => {
  const open = useServer();

  it('has advisory criteria, cautions, older files, a fallback and costs', async () => {
    const p = project(`agents:
  first: ${agent('exit 75', { fallback: 'spare' })}
  spare: ${agent('cat > asked')}
stages:
  - id: build
    run: pawl usage --cost 0.5 --tokens 100
    gate:
      - { run: 'false', advisory: true }
      - { run: test -e .git/seen || ! touch .git/seen, retry: { attempts: 2, delay: 1ms } }
      - run: 'true'
  - { id: write, agent: first, prompt: Write. }
`);
    const { dir } = await p.json(0, 'run');
    const client = await open(p);
    const { uri } = client;
    assert.match(client.row(1), /^! Passed with 1 caution · 2 of 2 stages passed · \$0\.50 \|/);
    assert.match(client.row(5), /^! Passed · caution: flaky · 1 advisory not met · \$0\.50 · /);
    assert.match(client.row(8), /^! Advisory, not met · The check exited/);
    assert.match(client.row(9), /^! Passed · caution: flaky · on older files · It passed after/);
    assert.equal(client.row(10), '△ Passed on older files');
    assert.match(client.row(11), /^✓ Passed · spare took over · /);
    const caution = (await client.diagnostics()).find(({ code }) => code === 'caution');
    assert.equal(caution.range.start.line, 8);
    assert.match(caution.message, /^Caution \(flaky\) in run .*: It passed after 1 failed try/);
    const { stages, spent } = await client.ask('pawl/run', { uri, dir });
    assert.match(spent, /· \$0\.50, 100 tokens$/);
    assert.deepEqual(
      stages[0].criteria.map(({ sign }) => sign),
      ['advisory', 'qualified', 'stale'],
    );
    const { stage } = (await client.ask('pawl/graph', { uri })).layout.nodes[0];
    assert.equal(stage.gate, 'Gate: 2 of 3 passed, 1 advisory not met');
  });

  it('has a passed stage whose recheck failed, and the group around it', async () => {
    const p = project(`version: 2
stages:
  - id: group
    stages:
      - { id: make, run: touch made, gate: [{ require: It shall be there., run: test -e made }] }
  - { id: tidy, run: rm made }
`);
    const { dir } = await p.json(1, 'run');
    const client = await open(p);
    assert.match(client.row(1), /^✗ Failed at group\/make · 1 of 2 stages passed \|/);
    assert.match(client.row(3), /^✗ Failed its recheck · /);
    const signs = async () =>
      (await client.ask('pawl/run', { uri: client.uri, dir })).stages.map(({ sign }) => sign);
    assert.deepEqual(await signs(), ['failed', 'failed', 'passed']);

    p.write({ made: '' });
    await p.json(0, 'resume', '--keep-files');
    await client.shows(1, /^✓ Passed · 2 of 2/);
    assert.deepEqual(await signs(), ['passed', 'passed', 'passed']);
  });

  it('has a pause and a cancel from the moment that a terminal asks for them', async () => {
    const p = project('hooks: { stop: hold stop }\nstages:\n  - { id: a, run: hold work }\n');
    const client = await open(p);
    const { done } = p.start('run');
    await p.held('work');
    await p.pawl('pause');
    await client.shows(1, /^‖ Pausing at a · 0 of 1 stage passed \| Cancel \| Logs/);
    assert.match((await p.pawl('status')).stdout, /is about to pause, and still running: a/);

    const cancel = p.start('cancel');
    await p.held('stop');
    await client.shows(1, /^■ Cancelling.* passed \| Logs/);
    assert.equal((await p.json(0, 'status')).stopping, 'cancel');
    p.release('stop');
    await Promise.all([done, cancel.done]);
    await until(async () => (await p.json(0, 'status')).stopping === null);
    await client.shows(1, /^■ Cancelled at a/);
  });
});
