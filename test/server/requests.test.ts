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
    const ask = (name) => client.ask('pawl/pipeline', { uri: pathToFileURL(scratch.path(name)).href });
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

  it('offer the runs that a command applies to, newest first', async () => {
    const scratch = folder({ 'pipeline.yaml': PIPELINE });
    const older = (await pawl(scratch, 'run', '-i', 'count=1', '--json')).json;
    const newer = (await pawl(scratch, 'run', '-i', 'count=2', '--json')).json;
    const client = await open(scratch);
    const offers = (command) => client.ask('pawl/offers', { command, uris: [client.uri] });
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
