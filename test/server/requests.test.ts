import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { pawl } from '../support/pawl';
import { folder, repository, Scratch } from '../support/scratch';
import { useServer } from './client';

const PIPELINE = 'name: demo\ninputs:\n  count: number\nstages:\n  - id: build\n    run: exit 1\n';

describe("server: the extension's requests", () => {
  const open = useServer();

  it("give a pipeline's inputs, and check a value for one", async () => {
    const client = await open(folder({ 'pipeline.yaml': PIPELINE }));
    const info = await client.ask('pawl/pipeline', { uri: client.uri });
    assert.deepEqual(info, { valid: true, name: 'demo', inputs: { count: { type: 'number' } } });
    assert.equal(await client.ask('pawl/checkField', { field: info.inputs.count, text: '3' }), null);
    assert.match(await client.ask('pawl/checkField', { field: info.inputs.count, text: 'many' }), /number/);
  });

  it('say why a closed or missing file cannot run', async () => {
    const scratch = folder({ 'pipeline.yaml': PIPELINE, 'bad.pipeline.yaml': `${PIPELINE}bogus: 1\n` });
    const client = await open(scratch);
    const uri = (name) => pathToFileURL(scratch.path(name)).href;
    const ask = (name) => client.ask('pawl/pipeline', { uri: uri(name) });
    await client.tell('pawl/setPipelines', { uris: ['bad.pipeline.yaml', 'gone.pipeline.yaml'].map(uri) });
    assert.match((await ask('bad.pipeline.yaml')).first, /^Line 7: .*bogus/);
    const missing = await ask('gone.pipeline.yaml');
    assert.equal(missing.valid, false);
    assert.doesNotMatch(missing.first, /fault in Pawl/);
  });

  for (const [place, make] of Object.entries({
    'no repository': folder,
    'a repository of its own': repository,
  })) {
    it(`name a folder from which a run is found, with its workspace in ${place}`, async () => {
      const scratch = folder({ 'pipeline.yaml': `root: ../${basename(make().dir)}\n${PIPELINE}` });
      const run = (await pawl(scratch, 'run', '-i', 'count=1', '--json')).json;
      const client = await open(scratch);
      const found = new Scratch(await client.ask('pawl/runFolder', { run }));
      assert.equal((await pawl(found, 'status', run.id, '--json')).json.id, run.id);
      assert.match(client.row(2), /^✗ Failed/);
    });
  }

  it("give a run's attempts, criteria and checkpoints, and its place among the others", async () => {
    const scratch = repository({
      'pipeline.yaml': 'stages:\n  - { id: a, run: touch x, retry: 2, gate: [{ expect: attempt > 1 }] }',
    });
    await pawl(scratch, 'run');
    const { dir } = (await pawl(scratch, 'run', '--json')).json;
    const client = await open(scratch);
    const { uri } = client;
    const { runs, total } = await client.ask('pawl/runs', { uri, limit: 1 });
    assert.deepEqual([runs.map(({ run }) => run.dir), total], [[dir], 2]);
    const { attempts, checkpoints } = await client.ask('pawl/run', { uri, dir });
    assert.deepEqual(
      attempts.map(({ verdicts }) => verdicts[0].verdict),
      ['failed', 'passed'],
    );
    assert.deepEqual(
      checkpoints.map(({ kind }) => kind),
      ['start', 'attempt', 'attempt', 'stage'],
    );
    const [{ criteria }] = await client.ask('pawl/stages', { uri });
    assert.deepEqual([criteria[0].label, criteria[0].results[0].verdict], ['expect: attempt > 1', 'passed']);
  });

  it('offer the runs that a command applies to, newest first', async () => {
    const scratch = folder({ 'pipeline.yaml': PIPELINE });
    const older = (await pawl(scratch, 'run', '-i', 'count=1', '--json')).json;
    const newer = (await pawl(scratch, 'run', '-i', 'count=2', '--json')).json;
    const client = await open(scratch);
    const offers = (command) => client.ask('pawl/offers', { command });
    assert.deepEqual(
      (await offers('pawl.resume')).map(({ target, latest }) => [target.run.id, latest]),
      [
        [newer.id, true],
        [older.id, false],
      ],
    );
    assert.deepEqual(await offers('pawl.approve'), []);
  });
});
