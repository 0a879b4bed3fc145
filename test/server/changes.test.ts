import assert from 'node:assert/strict';
import { pawl } from '../support/pawl';
import { repository } from '../support/scratch';
import { useServer } from './client';

const WRITE = `const { writeFileSync, rmSync } = require('node:fs');
for (const name of JSON.parse(process.env.NAMES)) writeFileSync(name, Buffer.from([255, 0, 13, 10, name.length]));
if (process.platform === 'linux') writeFileSync(Buffer.from([122, 255]), 'odd');
rmSync('old.txt');`;
const NAMES = [':(glob)*', '-x y', 'a\tb\nc', 'é😀'];
const PIPELINE = `inputs: { size: { type: number, default: 1 } }
stages:
  - id: write
    env: { NAMES: '${JSON.stringify(NAMES)}' }
    run: node write.cjs
  - { id: more, run: mkdir deep && echo more > deep/more.txt }
  - { id: last, run: 'true' }
`;

describe("server: a run's changes", () => {
  const open = useServer();
  let scratch = null;
  let run = null;
  before(async () => {
    scratch = repository({ 'pipeline.yaml': PIPELINE, 'write.cjs': WRITE, 'old.txt': 'old\r\n' });
    run = (await pawl(scratch, 'run', '-i', 'size=2', '--until', 'more', '--json')).json;
  });

  it('are given for a stage, a checkpoint or the run, with the exact bytes of any name', async () => {
    const client = await open(scratch);
    const { from, to, changes } = await client.ask('pawl/changes', { run });
    const read = async (tree, path) => {
      const content = await client.ask('pawl/file', { dir: run.dir, tree, path });
      return content && Buffer.from(content, 'base64');
    };
    for (const name of NAMES) assert.deepEqual([...(await read(to, name))], [255, 0, 13, 10, name.length]);
    if (process.platform === 'linux')
      assert.equal(String(await read(to, changes.find(({ path }) => path[0] === 'z').path)), 'odd');
    assert.equal(String(await read(from, 'old.txt')), 'old\r\n');
    assert.equal(String(await read(to, 'deep/more.txt')), 'more\n');
    assert.deepEqual([await read(to, 'old.txt'), await read(to, 'deep')], [null, null]);

    const { checkpoints } = await client.ask('pawl/runChoices', { run });
    const checkpoint = checkpoints.find(({ label }) => label === 'After more').id;
    for (const scope of [{ stage: 'more' }, { checkpoint }])
      assert.deepEqual((await client.ask('pawl/changes', { run, ...scope })).changes, [
        { path: 'deep/more.txt', kind: 'added' },
      ]);
    await assert.rejects(client.ask('pawl/changes', { run, stage: 'last' }), {
      message: /^Stage last .* no attempt/,
    });
  });

  it('come with the places that it can go back or on to, and its inputs', async () => {
    const client = await open(scratch);
    const { stages, inputs } = await client.ask('pawl/runChoices', { run });
    const having = (command) =>
      stages.filter(({ commands }) => commands.includes(command)).map(({ id }) => id);
    assert.deepEqual([having('pawl.rewind'), having('pawl.resumeTo')], [['write', 'more'], ['last']]);
    assert.equal(inputs.size.default, 2);
  });

  it('are not read in a workspace that is not trusted', async () => {
    const client = await open(scratch, { options: { trusted: false } });
    const params = { run, uri: client.uri, dir: run.dir, tree: 'HEAD', path: 'old.txt' };
    for (const method of ['pawl/changes', 'pawl/file', 'pawl/runChoices', 'pawl/storeFolder'])
      await assert.rejects(client.ask(method, params), /until you trust/);
  });
});
