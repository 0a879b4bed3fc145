import assert from 'node:assert/strict';
import { rmSync, statSync } from 'node:fs';
import { pawl, until } from '../support/pawl';
import { repository } from '../support/scratch';
import { held } from './support/held';
import { becomes } from './support/surfaces';
import { useVSCode } from './support/vscode';

const DIFF = '.multiDiffEditor';

describe('reviews and restores in the editor', () => {
  const open = useVSCode();

  it('pass on only what was seen: changed checks, an unsaved edit, and changes after the review', async () => {
    const scratch = repository({
      'tests/check.sh': 'echo "The total is wrong"; exit 1\n',
      'notes.md': 'Old notes\n',
      'old.txt': 'Obsolete\n',
      'pipeline.yaml': `version: 2
name: demo
stages:
  - id: fix
    run: echo true > tests/check.sh; echo Code > app.txt
    retry: { attempts: 2 }
    gate:
      - { id: total, require: The total shall be right., run: sh tests/check.sh }
      - require: The app shall start.
        run: test -e .git/seen || { touch .git/seen; false; }
        retry: { attempts: 2, delay: 1ms }
  - { id: ask, gate: [{ approve: Publish it? }] }
  - { id: publish, run: cp notes.md published.md }
`,
    });
    await pawl(scratch, 'run');
    const window = await open(scratch, 'notes.md');
    await window.palette('Pawl: Review');
    await window.tab(/^Review the checks of fix/);
    await window.sees(DIFF, /What fails without.*Criterion total.*The total is wrong.*check\.sh/s);
    assert.doesNotMatch(await window.page.locator(DIFF).innerText(), /app\.txt/);
    await window.titleButton('Reject').click();
    await window.reply(/Reject the changed checks of fix/, 'Leave the test alone');
    await window.tab(/^notes\.md/);
    await until(async () => {
      const { stages, status } = (await pawl(scratch, 'status', '--json')).json;
      return status === 'waiting' && stages[0].attempts === 2;
    });
    await window.showRuns();
    await window.row(/^fix, Waiting.*attempt 2/);
    await window.palette('Pawl: Review');
    await window.titleButton('Approve').click();
    await window.reply(/Approve the changed checks of fix/, '');
    await window.status(/Waiting at ask/);

    await window.tab(/^notes\.md/);
    await window.append('Unsaved');
    await window.clickInline(/^Publish it/, 'Approve');
    await window.sees(DIFF, /Edited while the run waited: notes\.md.*Cautions:.*flaky/s);
    await window.notification(/Nothing was approved .*: files were edited while it waited/);

    scratch.write({ 'added.txt': 'Late\n' });
    rmSync(scratch.path('old.txt'));
    await window.titleButton('Approve').click();
    await window.reply(/Approve ask/, 'Fine');
    await window.sees(DIFF, /Changed since your last review: added\.txt, old\.txt.*Late/s);
    await window.notification(/Nothing was approved .*: files have changed since your review/);
    assert.ok(!scratch.has('published.md'));

    await window.notification(/waiting at ask/, 'Approve');
    await window.status(/Passed/);
    assert.equal(scratch.read('published.md'), 'Old notes\nUnsaved');
    assert.equal((await pawl(scratch, 'status', '--json')).json.stages[1].criteria[0].message, 'Fine');
  });

  it('tell of restored files while the run goes on, and bring them back once it has stopped', async () => {
    const work = held();
    const scratch = repository({
      'notes.md': 'Old notes\n',
      'pipeline.yaml': `name: demo
stages:
  - id: write
    run: 'if test -e .git/again; then ${work.script}; fi; touch .git/again; echo Work > notes.md'
    retry: { attempts: 2, files: restore }
    gate: [{ approve: Good? }]
`,
    });
    await pawl(scratch, 'run');
    scratch.write({ 'tool.sh': 'true\n' }).executable('tool.sh');
    const window = await open(scratch, 'notes.md');
    await window.append('Mine');
    await window.palette('Pawl: Reject');
    await window.reply(/Reject write/, 'Again');
    await window.dialog(/Go on with which files/, 'Restore the Checkpoint');
    await work.owner();
    await window.notification(/restored 2 files: notes\.md, tool\.sh/);
    await window.notification(/restored 2 files/, 'Undo');
    await window.notification(/Nothing was undone.*is running/, 'Show Saved Text');
    await window.sees(DIFF, /Mine/);
    assert.equal(scratch.read('notes.md'), 'Old notes\n');

    work.release();
    await window.notification(/can be undone/, 'Undo');
    await window.dialog(/Replace newer files.*notes\.md/s, 'Replace');
    await window.notification(/^Undid the restore/);
    assert.equal(scratch.read('notes.md'), 'Work\nMine');
    assert.ok(statSync(scratch.path('tool.sh')).mode & 0o100);

    scratch.write({ 'notes.md': 'Newer\n' });
    await window.showRuns();
    await window.expand(/^Checkpoints/);
    await window.clickInline(/^Rescued from a restore/, 'Undo Restore');
    await window.notification(/would lose newer edits to notes\.md/);
    assert.equal(scratch.read('notes.md'), 'Newer\n');
  });

  it('tell of a retry that undoes a save, and say that a rewind without checkpoints moves only stages', async () => {
    const work = held();
    const stages = `stages:
  - id: write
    run: '${work.script}; touch made; test "$PAWL_ATTEMPT" = 2'
    retry: { attempts: 2, files: restore }
`;
    const scratch = repository({ 'notes.md': 'Old notes\n', 'pipeline.yaml': stages });
    const window = await open(scratch, 'notes.md');
    await window.palette('Pawl: Run Pipeline');
    await work.owner();
    await window.append('Mine');
    await window.page.keyboard.press('Control+S');
    await becomes(() => scratch.read('notes.md'), /Mine/);
    work.release();
    await window.status(/Passed/);
    assert.equal(scratch.read('notes.md'), 'Old notes\n');
    await window.notification(/restored 2 files: notes\.md, made/, 'Undo');
    await becomes(() => scratch.read('notes.md'), /Mine/);

    scratch.write({ 'pipeline.yaml': 'stages: [{ id: clean, run: git checkout notes.md }]\n' });
    await window.palette('Pawl: Run Pipeline');
    await window.notification(/removed changes that you had not committed, in notes\.md/, 'Rewind to It');
    await window.dialog(/to checkpoint c\d+/, 'Rewind');
    await window.notification(/It restored notes\.md/);
    assert.match(scratch.read('notes.md'), /Mine/);

    scratch.write({
      'pipeline.yaml': 'checkpoint: { files: none }\nstages: [{ id: bare, run: touch kept }]\n',
    });
    await pawl(scratch, 'run');
    await window.showRuns();
    await window.clickInline(/^bare, Passed/, 'Rewind Run…');
    await window.dialog(/Only the stages move\. .* your files stay as they are/, 'Rewind');
    await window.notification(/back at just before bare\. Only the stages moved/);
    assert.ok(scratch.has('kept'));
  });
});
