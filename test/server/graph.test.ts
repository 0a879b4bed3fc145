import assert from 'node:assert/strict';
import { pawl, until } from '../support/pawl';
import { repository } from '../support/scratch';
import { useServer } from './client';

const PIPELINE = `stages:
  - id: docs
    uses: docs.yaml
  - id: audit
    for-each: "['a', 'b']"
    stages:
      - id: read
        run: "true"
      - id: prove
        gate:
          - { require: The sum shall hold., expect: 1 < 2 }
          - { require: The part shall be a., expect: item == 'a' }
`;
const FILES = { 'pipeline.yaml': PIPELINE, 'docs.yaml': 'stages:\n  - id: write\n    run: "true"\n' };

const graphOf = (client, dir) => client.ask('pawl/graph', { uri: client.uri, dir });
const stagesOf = ({ layout }) => Object.fromEntries(layout.nodes.map(({ stage }) => [stage.id, stage]));

describe('the graph that the server lays out', () => {
  const open = useServer();

  it('has the plan, and then a run with its instances and verdicts', async () => {
    const scratch = repository(FILES);
    const client = await open(scratch);
    const plan = await graphOf(client);
    const planned = stagesOf(plan);
    assert.equal(plan.run, null);
    assert.deepEqual(plan.layout.edges.map(({ from, to }) => `${from} > ${to}`).sort(), [
      'audit[…]/read > audit[…]/prove',
      'docs > audit',
    ]);
    assert.match(planned['docs/write'].location.uri, /docs\.yaml$/);
    assert.equal(planned['audit[…]/prove'].gate, 'Gate: 2 criteria');

    await pawl(scratch, 'run');
    await until(async () => (await graphOf(client)).run?.run.status === 'failed');
    const stages = stagesOf(await graphOf(client));
    assert.equal(stages['audit[a]/prove'].gate, 'Gate: 2 of 2 passed');
    assert.equal(stages['audit[b]/prove'].gate, 'Gate: 1 of 2 passed, 1 failed');
    assert.equal(stages['audit[b]/prove'].location.range.start.line, 8);
  });

  it('follows the text once a run is at rest, unless that run is asked for', async () => {
    const scratch = repository(FILES);
    const { dir } = (await pawl(scratch, 'run', '--json')).json;
    const client = await open(scratch);
    await client.edit(`${PIPELINE}  - id: added\n    run: "true"\n`);
    const edited = await graphOf(client);
    assert.equal(edited.run.outdated, true);
    assert.deepEqual([stagesOf(edited).docs.status, stagesOf(edited).added.status], ['passed', 'pending']);
    assert.equal(stagesOf(await graphOf(client, dir)).added, undefined);

    await client.edit('stages: [');
    assert.deepEqual(Object.keys(stagesOf(await graphOf(client))), Object.keys(stagesOf(edited)));
  });

  it('is null for a file that has never compiled', async () => {
    assert.equal(await graphOf(await open(repository({ 'pipeline.yaml': 'stages: [' }))), null);
  });
});
