import assert from 'node:assert/strict';
import { chmodSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { label } from '../../server/features/lenses';
import { pawl, startPawl, until } from '../support/pawl';
import { folder, repository, Scratch } from '../support/scratch';
import { SPEC } from '../support/spec';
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

  it('show no plain pass for a run with a caution and a failed stage, and nor does a hover', async () => {
    const scratch = repository({
      'pipeline.yaml': `name: demo
stages:
  - id: build
    gate:
      - run: test -e .git/seen || { touch .git/seen; false; }
        retry: { attempts: 2, delay: 1ms }
  - { id: lint, run: 'false', on-fail: continue }
`,
    });
    await pawl(scratch, 'run');
    const client = await open(scratch);
    await client.shows(TOP, /^! Passed with 1 failed stage and 1 caution · /);
    for (const line of [3, 5]) assert.match(client.row(line), /^! Passed · caution: flaky/);
    const at = { textDocument: { uri: client.uri }, position: { line: 4, character: 20 } };
    assert.match((await client.ask('textDocument/hover', at)).contents.value, /after 1 failed try/);
  });

  it('follow a run from a terminal through a kill, a resume and an approval', async () => {
    const scratch = repository({ 'pipeline.yaml': PIPELINE });
    const client = await open(scratch);
    assert.deepEqual([client.row(TOP), client.row(BUILD)], ['Run | Graph', 'Run to here']);

    const { child } = startPawl(scratch, ['run']);
    try {
      await client.shows(
        TOP,
        /^● Running at build · 0 of 2 stages passed \| Pause \| Cancel \| Logs \| Graph$/,
      );
      assert.deepEqual([client.row(BUILD), client.row(REVIEW)], ['● Running | Logs', '○ Pending']);
    } finally {
      child.kill('SIGKILL');
    }
    await client.shows(TOP, /^▲ Interrupted at build .* \| New Run \| Resume \| Logs \| Graph$/);

    await startPawl(scratch, ['resume'], { GO: '.' }).done;
    await client.shows(
      TOP,
      /^◆ Waiting at review · 1 of 2 stages passed \| New Run \| Cancel \| Logs \| Graph$/,
    );
    assert.match(
      client.row(REVIEW),
      /^◆ Waiting for approval: .*readable.* \| Review \| Approve \| Reject \| Rewind to here$/,
    );

    const [{ run, request }] = client.lenses.find(({ command }) => command.title === 'Approve').command
      .arguments;
    assert.equal((await pawl(scratch, 'approve', run.id, '--request', request.id)).code, 0);
    await client.shows(TOP, /^✓ Passed · 2 of 2 stages passed \| New Run \| Logs \| Graph$/);
  });

  it('say why a stage failed, and stay on its line while the file has errors', async () => {
    const text = 'name: demo\nstages:\n  - id: build\n    retry: 2\n    run: exit 7\n';
    const scratch = folder({ 'pipeline.yaml': text });
    const client = await open(scratch);
    await pawl(scratch, 'run');
    await client.shows(TOP, /^✗ Failed at build/);

    await client.edit(text.replace('stages:', 'bogus: 1\nstages:'));
    await client.fetchLenses();
    assert.match(
      client.row(BUILD + 1),
      /^✗ Failed · .*7.* · attempt 2 of 2 · \S+ \| Logs \| Redo \| Rewind to here$/,
    );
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
    assert.deepEqual(await client.ask('pawl/offers', { command: 'pawl.resume' }), []);
  });

  it('find runs through a linked folder', async () => {
    const scratch = repository({ 'pipeline.yaml': QUICK });
    const link = folder().path('link');
    symlinkSync(scratch.dir, link);
    await pawl(scratch, 'run');
    const client = await open(new Scratch(link));
    assert.match(client.row(TOP), /^✓ Passed/);
    assert.equal((await client.ask('pawl/offers', { command: 'pawl.logs' })).length, 1);
  });

  it('name a damaged run, and outlast a deleted store', async () => {
    const scratch = repository({ 'pipeline.yaml': QUICK });
    const journal = join((await pawl(scratch, 'run', '--json')).json.dir, 'journal.jsonl');
    const lines = readFileSync(journal, 'utf8').split('\n');
    writeFileSync(journal, lines.with(1, 'garbage').join('\n'));
    const client = await open(scratch);
    assert.match(client.row(TOP), /^Cannot read the latest run: .* \| Run \| Graph$/);

    rmSync(scratch.path('.git', 'pawl'), { recursive: true });
    await client.shows(TOP, /^Run \| Graph$/);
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
    await client.ask('pawl/offers', { command: 'pawl.resume' });
    await client.fetchLenses();
    assert.deepEqual([client.lenses, spy.has('git.started')], [[], false]);

    await client.tell('pawl/didGrantTrust', {});
    await client.shows(TOP, /^Run \| Graph$/);
    await until(() => spy.has('git.started'));
  });

  it('show each verdict, offer what applies to each stage, and say what has changed since the run', async () => {
    const text = `stages:
  - id: a
    run: touch made
    gate:
      - run: test -f made
      - run: echo no; false
  - { id: b, run: make }
  - { id: c, run: make }
`;
    const scratch = repository({ 'pipeline.yaml': text });
    await pawl(scratch, 'run');
    const client = await open(scratch);
    assert.match(client.row(2), /^✗ Failed · \S+ \| Logs \| Diff \| Redo \| Rewind to here \| Check gate$/);
    assert.deepEqual(
      [5, 6, 7, 8].map((line) => client.row(line)),
      ['✓ Passed', '✗ Failed · The check exited with code 1. | Logs', '○ Pending | Run to here', '○ Pending'],
    );

    await client.edit(`# Layout is no change.\n${text}`);
    await client.shows(6, /^✓ Passed$/);
    assert.doesNotMatch(client.row(2), /older plan/);
    await client.edit(text.replace('gate:', 'gate:\n      - run: make'));
    await client.shows(1, /Used an older plan/);
    assert.match(client.row(2), /Changed since/);
    assert.deepEqual([client.row(5), client.row(6)], ['△ Changed since · not checked', '✓ Passed']);
  });

  it('show which gate proves each criterion of a requirements file, and its verdict', async () => {
    const scratch = repository({
      'pipeline.yaml':
        'requirements: spec.md\nstages:\n  - { id: a, gate: [{ ref: 1.1, run: test -f spec.md }, { ref: 1, approve: true }] }',
      'spec.md': SPEC,
    });
    await pawl(scratch, 'run');
    const client = await open(scratch);
    const found = await client.ask('textDocument/codeLens', {
      textDocument: { uri: await client.open('spec.md') },
    });
    assert.deepEqual(
      found.slice(0, 4).map(({ range, command }) => `${range.start.line + 1} ${command.title}`),
      [
        '7 a (run): ✓ Passed',
        '7 a (approve): ○ No verdict',
        '8 a (approve): ○ No verdict',
        '14 2.1: no gate names it',
      ],
    );
  });

  it('show a used file the run of its caller', async () => {
    const scratch = repository({
      'pipeline.yaml': 'stages: [{ id: lib, uses: lib.yaml }]',
      'lib.yaml': QUICK,
    });
    await pawl(scratch, 'run');
    const client = await open(scratch);
    const [first] = await client.ask('textDocument/codeLens', {
      textDocument: { uri: await client.open('lib.yaml') },
    });
    assert.match(`${first.range.start.line} ${first.command.title}`, /^2 ✓ Passed/);
  });

  it('name no command to an editor that has none', async () => {
    const scratch = repository({ 'pipeline.yaml': QUICK });
    await pawl(scratch, 'run');
    const { lenses } = await open(scratch, { options: { listsPipelines: false } });
    assert.deepEqual(
      lenses.map(({ command }) => command.command),
      ['', ''],
    );
  });

  it('keep a long message to one short line', () => {
    const message = `first\n${'🚀'.repeat(200)}`;
    const { title, tooltip } = label(message);
    assert.match(title, /^first 🚀{65}…$/u);
    assert.equal(tooltip, message);
  });
});
