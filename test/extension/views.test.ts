import assert from 'node:assert/strict';
import { pawl, startPawl, until } from '../support/pawl';
import { repository } from '../support/scratch';
import { followersOf, held } from './support/held';
import { useVSCode } from './support/vscode';

describe('the views of runs', () => {
  const open = useVSCode();

  it('follow a run from a terminal through its logs, a review and a reload', async () => {
    const work = held();
    const id = `watched-${process.pid}`;
    const scratch = repository({
      'notes.md': 'Old notes\n',
      'gone.txt': 'Farewell\n',
      'pipeline.yaml': `name: release
stages:
  - id: prepare
    run: echo first words; ${work.script}
  - id: build
    retry: 3
    run: echo "Try $PAWL_ATTEMPT" | tee notes.md; rm -f gone.txt; head -c 64 /dev/zero > logo.bin
    gate:
      - require: The build shall take two tries.
        run: test $PAWL_ATTEMPT -gt 1
      - require: The release shall have notes.
        approve: Are the $(rocket) notes complete?
  - id: ship
    run: echo Shipped | tee shipped.txt
`,
    });
    const window = await open(scratch);
    await window.showRuns();
    await window.row(/^Run Pipeline, it has no runs yet/);

    startPawl(scratch, ['run', '--id', id]);
    await window.status(/^release: Running at prepare$/);
    await window.row(/^prepare, Running/);
    assert.deepEqual(await window.inline(/^Running at prepare/), ['Pause Run', 'Cancel Run', 'Show Logs']);
    await window.expand(/^Checkpoints/);
    await window.row(/^The start/);
    await window.clickInline(/^prepare/, 'Show Logs');
    await window.output(/Logs of prepare in release.*first words/s);
    await window.clickInline(/^Running at prepare/, 'Show Logs');
    await window.output(/Logs of release/);
    await until(() => followersOf(id).length === 1 && !followersOf(id)[0].includes('--stage'));
    work.release();
    await window.output(/Try 2/);

    await window.status(/^release: Waiting at build$/);
    await until(() => followersOf(id).length === 0);
    await window.row(/^After prepare/);
    await window.row(/^Before attempt 2 of build/);
    await window.sees('.activitybar .badge-content', /^1$/);
    assert.deepEqual(await window.inline(/^Are the .*rocket.* notes/), ['Review', 'Approve', 'Reject']);
    await window.expand(/^build, Waiting/);
    await window.row(/^The build shall take two tries\., passed/);
    await window.expand(/^Attempts, 2/);
    await window.expand(/^Attempt 1, failed/);
    await window.row(/^The build shall take two tries\., failed/);

    await window.notification(/^release is waiting at build: Are the \$\(rocket\) notes/, 'Review');
    await window.tab(/^Review build .*3 files/);
    await window.sees('.multiDiffEditor', /Farewell/);
    await window.sees('.multiDiffEditor', /A binary file of 64 bytes/);
    await window.clickInline(/^prepare/, 'Show Logs');
    await window.output(/Logs of prepare/);
    assert.deepEqual(await window.clearNotifications(), []);

    await window.reload();
    await window.titleButton('Reject').waitFor();
    await window.notification(/^release is waiting at build/);
    await window.titleButton('Reject').click();
    await window.reply(/Reject build in release/, 'Say more');
    await window.tab(/^pipeline\.yaml/);
    await window.row(/^build, Waiting for approval · attempt 3/);
    await window.clickInline(/^Waiting at build/, 'Show Logs');
    await window.output(/Try 3/);
    await until(() => followersOf(id).length === 0);
    await window.clickInline(/^Are the .* notes/, 'Review');
    await window.titleButton('Approve').click();
    await window.reply(/notes complete\?/, 'Good now');
    await window.status(/^release: Passed$/);
    await window.output(/Shipped/);
    assert.equal((await pawl(scratch, 'status', '--json')).json.stages[1].criteria[1].message, 'Good now');
  });

  it("show a stage's changes, rewind to before it, and undo that", async () => {
    const scratch = repository({
      'notes.md': 'Old notes\n',
      'pipeline.yaml': `name: release
stages:
  - { id: build, run: echo New notes > notes.md }
  - { id: ship, run: echo Shipped > shipped.txt }
`,
    });
    await pawl(scratch, 'run');
    const window = await open(scratch, null);
    await window.showRuns();
    await window.clickInline(/^ship/, 'Show Changes');
    await window.tab(/^Changes of ship .* shipped\.txt/);
    await window.sees('.monaco-diff-editor', /Shipped/);
    assert.equal(await window.titleButton('Approve').count(), 0);

    await window.clickInline(/^build/, 'Rewind Run…');
    await window.dialog(/just before build\?.*rescue checkpoint/s, 'Rewind');
    await window.notification(/^release is back at just before build\. It restored notes\.md, shipped\.txt/);
    assert.deepEqual([scratch.read('notes.md'), scratch.has('shipped.txt')], ['Old notes\n', false]);
    await window.notification(/^release is back at/, 'Undo Rewind');
    await window.dialog(/to checkpoint c\d+\?/, 'Rewind');
    await until(() => scratch.has('shipped.txt'));
    assert.equal(scratch.read('notes.md'), 'New notes\n');
  });

  it('page through many runs and instances, and show a failed one from beyond the page', async () => {
    const items = Array.from({ length: 53 }, (_, index) => `n${index}`);
    const scratch = repository({ 'pipeline.yaml': 'stages:\n  - { id: a, gate: [{ expect: "true" }] }\n' });
    await pawl(scratch, 'run', '--id', 'oldest');
    for (let made = 0; made < 9; made++) await pawl(scratch, 'run');
    scratch.write({
      'pipeline.yaml': `stages:\n  - id: each\n    for-each: [${items}]\n    gate: [{ expect: item != 'n52' }]\n`,
    });
    await pawl(scratch, 'run');
    const window = await open(scratch, null);
    await window.page.setViewportSize({ width: 800, height: 1700 });
    await window.showRuns();
    await window.row(/^\[n52\], Failed/);
    await (await window.row(/^Show More, 51 of 53/)).click();
    await window.row(/^\[n51\], Passed/);
    await (await window.row(/^Show More, 10 of 11/)).click();
    await window.row(/^Passed, .*oldest/);

    await (await window.row(/^each, Failed/)).locator('.label-name').click();
    await window.tab(/^pipeline\.yaml/);
    await window.sees('[id="status.editor.selection"]', /^Ln 2,/);
  });
});
