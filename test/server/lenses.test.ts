import assert from 'node:assert/strict';
import { chmodSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { lenses } from '../../server/features/lenses';
import { analyse } from '../../server/pipeline';
import { pawl, startPawl, until } from '../support/pawl';
import { folder, repository, Scratch } from '../support/scratch';
import { useServer } from './client';

const PIPELINE = `name: demo
stages:
  - id: build
    run: test -e "$GO" || sleep 600
  - id: review
    gate:
      - require: The change shall be readable.
        approve: Is it readable?
`;
const [TOP, BUILD, REVIEW] = [1, 3, 5];
const QUICK = 'name: demo\nstages:\n  - id: build\n    run: "true"\n';

describe('server: lenses', () => {
  const open = useServer();

  it('follow a run from a terminal through a kill, a resume and an approval', async () => {
    const scratch = repository({ 'pipeline.yaml': PIPELINE });
    const client = await open(scratch);
    assert.deepEqual([client.row(TOP), client.row(BUILD)], ['Run', '']);

    const { child } = startPawl(scratch, ['run']);
    try {
      await client.shows(TOP, /^● Running at build · 0 of 2 stages passed \| Cancel \| Logs$/);
      assert.deepEqual([client.row(BUILD), client.row(REVIEW)], ['● Running', '○ Pending']);
    } finally {
      child.kill('SIGKILL');
    }
    await client.shows(TOP, /^▲ Interrupted at build .* \| New Run \| Resume \| Logs$/);

    await startPawl(scratch, ['resume'], { GO: '.' }).done;
    await client.shows(TOP, /^◆ Waiting at review · 1 of 2 stages passed \| New Run \| Cancel \| Logs$/);
    assert.match(client.row(REVIEW), /^◆ Waiting for approval: .*readable.* \| Approve \| Reject$/);

    const [{ run, request }] = client.lenses.find(({ command }) => command.title === 'Approve').command
      .arguments;
    assert.equal((await pawl(scratch, 'approve', run.id, '--request', request.id)).code, 0);
    await client.shows(TOP, /^✓ Passed · 2 of 2 stages passed \| New Run \| Logs$/);
  });

  it('say why a stage failed, and stay on its line while the file has errors', async () => {
    const text = 'name: demo\nstages:\n  - id: build\n    retry: 2\n    run: exit 7\n';
    const scratch = folder({ 'pipeline.yaml': text });
    const client = await open(scratch);
    await pawl(scratch, 'run');
    await client.shows(TOP, /^✗ Failed at build/);

    await client.edit(text.replace('stages:', 'bogus: 1\nstages:'));
    await client.fetchLenses();
    assert.match(client.row(BUILD + 1), /^✗ Failed · attempt 2 of 2 · .*7.* \| Logs$/);
    assert.match(client.row(TOP), /passed \| Fix the errors to run \| Resume/);
  });

  it("leave out another pipeline's runs", async () => {
    const scratch = repository({
      'pipeline.yaml': QUICK,
      'other.pipeline.yaml': QUICK.replace('true', 'false'),
    });
    await pawl(scratch, 'run', 'pipeline.yaml');
    await pawl(scratch, 'run', 'other.pipeline.yaml');
    const client = await open(scratch);
    assert.match(client.row(TOP), /^✓ Passed/);
    assert.deepEqual(await client.ask('pawl/offers', { command: 'pawl.resume', uris: [client.uri] }), []);
  });

  it('find runs through a linked folder', async () => {
    const scratch = repository({ 'pipeline.yaml': QUICK });
    const link = folder().path('link');
    symlinkSync(scratch.dir, link);
    await pawl(scratch, 'run');
    const client = await open(new Scratch(link));
    assert.match(client.row(TOP), /^✓ Passed/);
    assert.equal((await client.ask('pawl/offers', { command: 'pawl.logs', uris: [client.uri] })).length, 1);
  });

  it('name a damaged run, and outlast a deleted store', async () => {
    const scratch = repository({ 'pipeline.yaml': QUICK });
    const journal = join((await pawl(scratch, 'run', '--json')).json.dir, 'journal.jsonl');
    const lines = readFileSync(journal, 'utf8').split('\n');
    writeFileSync(journal, lines.with(1, 'garbage').join('\n'));
    const client = await open(scratch);
    assert.match(client.row(TOP), /^Cannot read the latest run: .* \| Run$/);

    rmSync(scratch.path('.git', 'pawl'), { recursive: true });
    await client.shows(TOP, /^Run$/);
    await pawl(scratch, 'run');
    await client.shows(TOP, /^✓ Passed/);
  });

  it('start no program until the workspace is trusted', async () => {
    const scratch = repository({ 'pipeline.yaml': `${QUICK}bogus: 1\n` });
    const spy = folder({ git: '#!/bin/sh\n: > "$0.started"\nPATH=${PATH#*:} exec git "$@"\n' });
    chmodSync(spy.path('git'), 0o755);
    const env = { PATH: `${spy.dir}${delimiter}${process.env.PATH}` };
    const client = await open(scratch, { options: { trusted: false }, env });

    assert.equal((await client.diagnostics()).length, 1);
    await client.edit(QUICK);
    await client.tell('textDocument/didSave', { textDocument: { uri: client.uri } });
    await client.ask('pawl/pipeline', { uri: client.uri });
    await client.ask('pawl/offers', { command: 'pawl.resume', uris: [client.uri] });
    await client.fetchLenses();
    assert.deepEqual([client.lenses, spy.has('git.started')], [[], false]);

    await client.tell('pawl/didGrantTrust', {});
    await client.shows(TOP, /^Run$/);
    await until(() => spy.has('git.started'));
  });

  it('keep a long message to one short line, with no server running', () => {
    const message = `first\n${'🚀'.repeat(200)}`;
    const run = {
      status: 'waiting',
      stages: [{ id: 'build', status: 'waiting', attempts: 1 }],
      waiting: [{ id: '1', stage: 'build', kind: 'question', message }],
    };
    const pipeline = analyse('file:///pipeline.yaml', '/pipeline.yaml', () => QUICK);
    const [status, action] = lenses(pipeline, { kind: 'run', run }).slice(-2);
    assert.match(status.command.title, /^◆ Waiting for an answer: first 🚀{40}…$/u);
    assert.ok(status.command.tooltip.endsWith(message));
    assert.equal(action.command.command, 'pawl.answer');
  });
});
