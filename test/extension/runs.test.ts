import assert from 'node:assert/strict';
import { pawl, startPawl, until } from '../support/pawl';
import { repository } from '../support/scratch';
import { held, parentOf } from './support/held';
import { useVSCode } from './support/vscode';

const status = async (scratch) => (await pawl(scratch, 'status', '--json')).json;

describe('in VS Code', () => {
  const open = useVSCode();

  it('a pipeline is mended, run, killed, resumed and approved', async () => {
    const work = held();
    const scratch = repository({
      'pipeline.yaml': `name: release
stages:
  - id: prepare
    run: echo once >> prepared.txt
  - id: build
    run: echo half >> built.txt; ${work.script}; echo whole >> built.txt
  - id: review
    gate:
      - require: The release shall have notes.
        approve: Are the notes complete?
`,
    });
    const window = await open(scratch);
    await window.lens(/^Run \| Graph$/);
    await window.sees('[id="status.editor.mode"]', /YAML/);

    await window.append('bogus: 1');
    await window.page.locator('.squiggly-error').waitFor();
    await window.palette('Pawl: Run Pipeline');
    await window.notification(
      /pipeline\.yaml has an error, so it cannot run\. Line 11: .*bogus/,
      'Show Problems',
    );
    await window.sees('.markers-panel .monaco-list-row', /bogus.*unknown-key/s);
    await window.lens(/^Fix the errors to run \| Graph$/);
    await window.replaceLastLine('description: Mended');
    await window.page.locator('.squiggly-error').waitFor({ state: 'detached' });

    await window.palette('Pawl: Run Pipeline');
    await window.lens(/^● Running at build · 1 of 3 stages passed \| Pause \| Cancel \| Logs/);
    assert.match(scratch.read('pipeline.yaml'), /Mended/);

    process.kill(await work.owner(), 'SIGKILL');
    await window.lens(/^▲ Interrupted at build .* \| Resume/);
    await window.notification(/was killed/);

    await window.palette('Pawl: Resume Run');
    await window.lens(/^● Running at build/);
    work.release();
    await window.lens(/^◆ Waiting for approval: .* \| Review \| Approve \| Reject/);

    await window.palette('Pawl: Approve');
    await window.reply(/Are the notes complete\?/, 'Looks right');
    await window.lens(/^✓ Passed · 3 of 3 stages passed/);
    await window.notification(/^release passed\. \(run \S+\)$/, 'Show Output');
    await window.output(/passed/);
    await window.notification(/^release is waiting at review: /, 'Approve');
    await window.notification(/^Run .* of release has moved on .* Now: Passed/);

    assert.deepEqual([scratch.read('prepared.txt'), scratch.read('built.txt')], ['once\n', 'half\nwhole\n']);
    assert.equal((await status(scratch)).stages[2].criteria[0].message, 'Looks right');
  });

  it('an effect in doubt is run again, and then declared done', async () => {
    const scratch = repository({
      'pipeline.yaml':
        'stages:\n  - id: ship\n    effect: once\n    outputs: { version: number }\n    run: echo x >> sent; false\n',
    });
    await pawl(scratch, 'run');
    await pawl(scratch, 'resume');
    const window = await open(scratch);
    await window.lens(/^◆ Waiting for a ruling .* \| Resolve/);
    await window.clickLens('Resolve');
    await window.dialog(/may run only once/, 'Run It Again');
    await window.lens(/^✗ Failed at ship/);

    await window.palette('Pawl: Resume Run');
    await window.lens(/\| Resolve/);
    await window.palette('Pawl: Resolve');
    await window.dialog(/may run only once/, 'It Happened');
    await window.reply(/version/, '4');
    await window.lens(/^✓ Passed · 1 of 1/);
    assert.deepEqual(
      [scratch.read('sent'), (await status(scratch)).stages[0].outputs],
      ['x\nx\n', { version: 4 }],
    );
  });

  it("a run outlives its window, tells the next one why it failed, and does not get the editor's variables", async () => {
    const work = held();
    const scratch = repository({
      'pipeline.yaml': `name: long
stages:
  - id: build
    run: ${work.script}; env > env.txt; pawl --version
  - id: check
    gate: [{ require: The sum shall be right., run: echo 1 is not 2; false }]
`,
    });
    const window = await open(scratch);
    await window.clickLens('Run');
    await window.lens(/^● Running/);
    // A reload ends the extension host at once, while a closed tab leaves it waiting for a reconnection.
    const owner = await work.owner();
    const host = parentOf(owner);
    await window.reload();
    await until(() => parentOf(owner) !== host, 'the extension host to end');

    await window.lens(/^● Running at build/);
    work.release();
    await window.lens(/^✗ Failed at check · 1 of 2 stages passed/);
    await window.notification(/^long failed at check: "The sum shall be right\." is not met\. .* 1 is not 2/);
    assert.doesNotMatch(scratch.read('env.txt'), /^(VSCODE_|ELECTRON_RUN_AS_NODE)/m);
  });

  it('a run from a terminal is shown, cancelled, and resumed over a changed file', async () => {
    const work = held();
    const scratch = repository({ 'pipeline.yaml': `stages:\n  - id: build\n    run: ${work.script}\n` });
    const window = await open(scratch);
    await window.palette('Pawl: Cancel Run');
    await window.notification(/none to cancel/);

    const { done } = startPawl(scratch, ['run']);
    await window.lens(/^● Running at build/);
    await window.palette('Pawl: Cancel Run');
    await window.lens(/^■ Cancelled .* \| Resume/);
    assert.equal((await done).code, 130);

    scratch.write({ 'mine.txt': 'Written after the run stopped' });
    work.release();
    await window.clickLens('Resume');
    await window.dialog(/mine\.txt/, 'Keep My Files');
    await window.lens(/^✓ Passed/);
    assert.ok(scratch.has('mine.txt'));
  });

  it("inputs, an answer and a rejection are asked for, and users' text stays text", async () => {
    const message = 'Ship $(rocket) [now](command:workbench.action.closeWindow)?';
    const scratch = repository({
      'pipeline.yaml': `name: ship
inputs:
  count: { type: number, description: How many }
  target: { enum: [staging, live], default: live }
stages:
  - id: question
    ask: Which colour?
    outputs: { colour: string }
  - id: review
    retry: 2
    run: cp "$PAWL_FEEDBACK" feedback.txt
    gate:
      - { require: The build shall be ready., approve: "${message}" }
`,
    });
    const window = await open(scratch);
    await window.palette('Pawl: Run Pipeline');
    await window.reply(/count: How many/, 'many');
    await window.prompt(/"many"/);
    await window.reply(/Run ship \(1\/2\)/, '3');
    await window.pick('staging');

    await window.lens(/^◆ Waiting for an answer: Which colour\? \| Answer/);
    await window.palette('Pawl: Answer');
    await window.reply(/Which colour\?/, '$(touch x) "red"');

    await window.lens(/Ship \$\(rocket\) \[now\]\(command:/);
    await window.notification(/Ship \$\(rocket\) \[now\]\(command:/);
    await window.palette('Pawl: Reject');
    await window.reply(/Ship \$\(rocket\) \[now\]\(command:/, '--not yet');
    await window.lens(/attempt 2 of 2.* \| Review \| Approve \| Reject/);
    await window.clickLens('Approve');
    await window.lens(/^✓ Passed · 2 of 2/);

    const run = await status(scratch);
    assert.deepEqual(run.inputs, { count: 3, target: 'staging' });
    assert.deepEqual(run.stages[0].outputs, { colour: '$(touch x) "red"' });
    assert.match(scratch.read('feedback.txt'), /--not yet/);
  });

  it('a failure shows its logs, and a resume offers the choice that a changed pipeline needs', async () => {
    const scratch = repository({
      'pipeline.yaml': 'name: broken\nstages:\n  - id: build\n    run: |\n      echo no such target; exit 3',
    });
    const window = await open(scratch);
    await window.clickLens('Run');
    await window.notification(/^broken failed at build: /);
    await window.clickLens('Logs');
    await window.output(/no such target/);

    await window.replaceLastLine('echo mended');
    await window.clickLens('Resume');
    await window.dialog(/The pipeline has changed/, 'Use the New Pipeline');
    await window.lens(/^✓ Passed · 1 of 1/);
  });
});
