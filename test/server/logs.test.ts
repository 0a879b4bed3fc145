// The extension's Logs, with the real command line and server, and a stand-in for the Output panel.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Cli } from '../../extension/cli';
import { Logs } from '../../extension/logs';
import { pawl, until } from '../support/pawl';
import { folder } from '../support/scratch';
import { useServer } from './client';

const CLI = join(__dirname, '..', '..', 'dist', 'cli.js');
const PIPELINE = 'stages:\n  - { id: a, run: echo "$PAWL_RUN_ID says $PAWL_ATTEMPT"; false }\n';

describe("the editor's logs", () => {
  const open = useServer();

  async function editor(scratch, cli = new Cli(CLI, folder().dir)) {
    const client = await open(scratch);
    const panel = { text: '', show() {}, dispose() {} };
    panel.replace = (text) => (panel.text = text);
    panel.append = (text) => (panel.text += text);
    const pipelines = { all: [], get: () => pipelines.all[0] };
    pipelines.onDidChange = (listener) => Object.assign(pipelines, { listener, dispose() {} });
    const logs = new Logs(
      cli,
      client,
      pipelines,
      () => panel,
      () => [],
    );
    /** Passes on the server's list once it has the run. */
    const lists = async (id) => {
      await until(async () => {
        pipelines.all = await client.ask('pawl/pipelines', {});
        return pipelines.all[0].runs[0].run.id === id;
      });
      await pipelines.listener();
    };
    return { logs, panel, lists };
  }

  it("follow the latest run's next attempt and the next run, but stay on an older one", async () => {
    const scratch = folder({ 'pipeline.yaml': PIPELINE });
    const { json: run } = await pawl(scratch, 'run', '--id', 'first', '--json');
    const { logs, panel, lists } = await editor(scratch);
    await lists('first');
    await logs.show({ run, stage: 'a' });
    await until(() => panel.text.includes('first says 1'));
    await pawl(scratch, 'resume');
    await lists('first');
    await until(() => panel.text.includes('first says 2'));
    await pawl(scratch, 'run', '--id', 'second');
    await lists('second');
    await until(() => /^Logs of a in .*run second\n.*second says 1/s.test(panel.text));

    await logs.show({ run });
    await until(() => panel.text.includes('first says 2'));
    await pawl(scratch, 'run', '--id', 'third');
    await lists('third');
    assert.match(panel.text, /^Logs of .*run first\n/);
    logs.dispose();
  });

  it('have the lines of a resume that began and ended as `logs -f` exited', async () => {
    const scratch = folder({ 'pipeline.yaml': PIPELINE });
    const { json: run } = await pawl(scratch, 'run', '--id', 'first', '--json');
    const cli = new Cli(CLI, folder().dir);
    let followers = 0;
    const stream = (cwd, args) =>
      cli.stream(cwd, args).on('exit', () => {
        if (++followers === 1) spawnSync(process.execPath, [CLI, 'resume'], { cwd });
      });
    const { logs, panel } = await editor(scratch, { stream });
    await logs.show({ run });
    await until(() => panel.text.includes('first says 2') && followers === 2);
    logs.dispose();
  });
});
