import assert from 'node:assert/strict';
import { hostname } from 'node:os';
import { until } from '../support/pawl';
import { clonesOnDisk } from '../support/shared';
import { useServer } from './client';

const WAITING = `name: nightly
stages:
  - id: build
    run: echo built > made.txt
    gate:
      - { require: It shall be right., approve: Is it right? }
  - { id: publish, run: hold publish }
`;

describe("server: a remote's runs", () => {
  const open = useServer();

  it('are listed with their machine, offer only what reaches them, and give way to a resume here', async () => {
    const { there, here } = clonesOnDisk(WAITING);
    await there.json(3, 'run', '--id', 'n', '--remote', 'origin');
    there.write({ 'new.pipeline.yaml': 'stages:\n  - { id: a, run: "true" }\n' });
    await there.json(0, 'run', 'new.pipeline.yaml', '--id', 'stray', '--remote', 'origin');
    here.write({ 'mine.txt': '' });
    const client = await open(here);
    const show = async () => {
      const { runs } = await here.json(0, 'list', '--remote', 'origin');
      return client.ask('pawl/showViews', { dirs: runs.map(({ dir }) => dir) });
    };
    const listed = async () => (await client.ask('pawl/runs', { uri: client.uri, limit: 9 })).runs;
    const titles = ({ actions }) => actions.map(({ title }) => title).join(', ');

    assert.deepEqual(await client.ask('pawl/storeFolders', {}), [here.dir]);
    assert.match((await show()).join(), /^[^,]*stray$/);
    await client.shows(2, /^Elsewhere: . Waiting at build · on \S+ \| Review$/);
    assert.equal(client.row(1), 'Run | Graph');
    const [view] = await listed();
    assert.equal(view.run.place.text, `on ${hostname()}`);
    assert.equal(titles(view), 'Review, Approve, Reject, Logs, Diff, Report, Copy Description');
    const whole = await client.ask('pawl/run', { uri: client.uri, dir: view.run.dir });
    assert.ok(
      !/rewind|fork|redo/.test([...whole.stages, ...whole.checkpoints].map(({ commands }) => commands)),
    );
    const review = await client.ask('pawl/review', view.actions[0].target);
    assert.deepEqual(review.changes, [{ path: 'made.txt', kind: 'added' }]);

    await here.json(0, 'approve', 'n', '--no-resume', '--remote', 'origin');
    await client.shows(2, /^Elsewhere: . Paused/);
    assert.match(titles((await listed())[0]), /^Resume Here, Logs/);

    const { done } = here.start('resume', 'n', '--remote', 'origin', '--restore');
    await here.held('publish');
    await client.shows(1, /Running at publish/);
    assert.deepEqual(
      (await listed()).map(({ run }) => run.place),
      [undefined],
    );
    here.release('publish');
    await done;
  });

  it('go when no remote is named any more, and are not read without trust', async () => {
    const { there, here } = clonesOnDisk(WAITING);
    await there.json(3, 'run', '--remote', 'origin');
    const dirs = (await here.json(0, 'list', '--remote', 'origin')).runs.map(({ dir }) => dir);
    const client = await open(here);
    await client.ask('pawl/showViews', { dirs });
    await client.shows(2, /^Elsewhere/);
    await client.ask('pawl/showViews', { dirs: [] });
    await until(() => client.row(2) === '');
    const untrusted = await open(here, { options: { trusted: false } });
    await assert.rejects(untrusted.ask('pawl/storeFolders', {}), /until you trust/);
  });
});
