import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pawl, until } from '../support/pawl';
import { folder, repository } from '../support/scratch';
import { held } from './support/held';
import { useVSCode } from './support/vscode';

const status = async (scratch, ...id) => (await pawl(scratch, 'status', '--json', ...id)).json;

describe('the commands', () => {
  const open = useVSCode();

  it("follow the walkthrough, check each template's gate, import a spec and check the machine", async () => {
    const scratch = repository({
      'specs/search/tasks.md': '- [x] T001 Build the index\n',
      'specs/other/tasks.md': '- [ ] T001 Write the page\n',
      'prd.json': '{ "userStories": [{ "id": "US-1", "title": "Log in", "passes": false }] }',
    });
    const window = await open(scratch, null);
    const { page } = window;
    const entry = (name) =>
      page.locator('.explorer-folders-view').getByRole('treeitem', { name, exact: true });
    const step = (id) => page.locator(`.getting-started-step[data-step-id$="#${id}"]`);
    await entry('specs').click();
    await window.showRuns();
    await window.sees('.sidebar .welcome-view', /no pipeline yet/);

    await window.palette('Welcome: Open Walkthrough...');
    await window.pick('Get Started with Pawl');
    await step('write').locator('.monaco-button', { hasText: 'New Pipeline' }).click();
    await window.pick('Work of your own');
    await window.tab(/^pipeline\.yaml/);
    await window.row(/^Run Pipeline/);
    await page.locator('.tab', { hasText: /Welcome|Walkthrough/ }).click();
    await step('check').locator('.step-title').click();
    await step('check').locator('.monaco-button', { hasText: 'Check Gate' }).click();
    await window.notification(/^Gate of greet: 1 passed/);

    await window.palette('Pawl: Doctor: Check This Machine');
    await window.output(/Nothing that .*pipeline\.yaml needs is broken/s);

    scratch.write({ 'package.json': '{ "scripts": { "lint": "true" } }' });
    for (const [template, name, steps, verdict] of [
      ['A bug fix', '-bug', [[/bug: What goes wrong/, '-1 is wrong']], /^Gate of bugfix\/fix: 1 passed/],
      ['A feature', 'feature', ['implement'], /^Gate of implement: 1 passed/],
      ['One change across many modules', 'many', ['together'], /^Gate of together: 1 passed/],
    ]) {
      await window.palette('Pawl: New Pipeline');
      await window.reply(/already a pipeline\.yaml/, name);
      await window.reply(/End the name with/, `${name}.pipeline.yaml`);
      await window.pick(template);
      await window.tab(new RegExp(`^${name}\\.pipeline\\.yaml`));
      await window.lens(/^Run \| Graph$/);
      await window.palette('Pawl: Check Gate');
      for (const each of steps) await (Array.isArray(each) ? window.reply(...each) : window.pick(each));
      await window.notification(verdict);
    }

    await window.palette('Pawl: Import Spec…');
    await window.prompt(/prd\.json.*other.*search.*Another Folder/s);
    await window.pick('other');
    await window.pick('Codex');
    await window.notification(/^Imported other\./);
    await window.row(/^other, other\.pipeline\.yaml/);
    assert.match(scratch.read('other.pipeline.yaml'), /use: codex/);

    await window.page
      .locator('.activitybar')
      .getByRole('tab', { name: /^Explorer/ })
      .click();
    await entry('other.pipeline.yaml').waitFor();
    await window.menu(entry('search'), 'Import Spec…');
    await window.pick('Claude');
    await window.dialog(/ticked as done/, 'Import Them All');
    await window.tab(/^search\.pipeline\.yaml/);
    assert.match(scratch.read('search.pipeline.yaml'), /Build the index/);
  });

  it('run to a stage, pause, fork, and run in a worktree', async () => {
    const work = held();
    const scratch = repository({
      'pipeline.yaml': `name: steps
inputs:
  size: { type: number, default: 1 }
stages:
  - { id: one, run: touch one }
  - { id: two, run: touch two }
  - id: three
    run: ${work.script}
  - { id: four, run: touch four }
`,
    });
    const window = await open(scratch);
    await window.showRuns();
    await window.palette('Pawl: Run to Stage…');
    await window.pick('one');
    await window.reply(/size/, '2');
    await window.row(/^Paused/);
    await window.row(/^one, Passed/);
    await window.clickInline(/^two, Pending/, 'Resume to Stage');
    await window.row(/^two, Passed/);
    await window.clickInline(/^Paused/, 'Resume Run');
    await window.row(/^three, Running/);
    await window.palette('Pawl: Pause Run');
    await window.notification(/will pause at its next checkpoint/);
    await window.status(/^steps: Pausing at three/);
    await window.row(/^Pausing at three/);
    await window.lens(/^‖ Pausing at three/);
    work.release();
    await window.status(/Paused/);
    assert.equal(scratch.has('four'), false);

    const parent = await status(scratch);
    await window.palette('Pawl: Fork Run…');
    await window.pick('Before two');
    await window.prompt(/size/);
    assert.equal(await window.input.inputValue(), '2');
    await window.reply(/size/, '3');
    await window.notification(/^The fork .* is paused at just before two/, 'Resume');
    await window.notification(/^steps passed\. Its work is on the branch pawl\//);
    await window.row(new RegExp(`^Passed, fork · .* fork of ${parent.id} in worktree`));
    await window.lens(/^Elsewhere: ✓ Passed · fork of /);
    await window.lens(/^‖ Paused.* \| Resume/);
    const { runs } = (await pawl(scratch, 'list', '--json')).json;
    const fork = await status(scratch, runs.find(({ id }) => id !== parent.id).id);
    assert.deepEqual([fork.parent, fork.inputs], [parent.id, { size: 3 }]);

    await window.clearNotifications();
    await window.menu(await window.row(/^steps, .*pipeline/), 'Run in a Worktree');
    await window.reply(/size/, '1');
    await window.notification(/^steps passed\. Its work is on the branch pawl\//);
    assert.equal(scratch.git('branch', '--list', 'pawl/*').split('\n').length, 2);
    assert.equal(scratch.has('four'), false);
  });

  it('report, export, remove, load, repair and clean up', async () => {
    const scratch = repository({
      'pipeline.yaml': `name: kept
checkpoint: { keep: { runs: 1 } }
stages:
  - id: build
    run: echo $PAWL_RUN_ID > built.txt
    gate: [{ require: The build shall leave a file., run: test -e built.txt }]
`,
    });
    const outside = folder({ 'other.pawl': '' });
    const { dir } = (await pawl(scratch, 'run', '--id', 'torn', '--json')).json;
    await pawl(scratch, 'run', '--id', 'old');
    await pawl(scratch, 'run', '--id', 'new');
    const journal = join(dir, 'journal.jsonl');
    const lines = readFileSync(journal, 'utf8').split('\n');
    writeFileSync(journal, lines.with(1, 'garbage').join('\n'));

    const window = await open(scratch, null);
    await window.showRuns();
    const newest = () => window.row(/^Passed, .* new$/);
    await window.menu(await newest(), 'Show Report…');
    await window.pick('Save as JUnit XML');
    await window.choosePath(/Save Report/, outside.path('report.xml'));
    await until(() => outside.has('report.xml') && /shall leave a file/.test(outside.read('report.xml')));
    await window.menu(await newest(), 'Show Report…');
    await window.pick('Show It Here');
    const preview = window.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    await preview.getByText('The build shall leave a file.').first().waitFor();

    await window.menu(await newest(), 'Export Run…');
    await window.choosePath(/Export Run/, outside.path('new.pawl'));
    await window.notification(/^Wrote run new to/);
    await window.menu(await newest(), 'Remove Run…');
    await window.dialog(/Remove run new\?/, 'Remove');
    await window.notification(/^Removed run new\./);
    assert.equal((await status(scratch, 'new')).error.code, 'unknown-run');

    scratch.write({ 'built.txt': 'mine' });
    await window.palette('Pawl: Load Exported Run…');
    await window.choosePath(/Load Exported Run/, outside.path('new.pawl'));
    await window.dialog(/Load new\.pawl\?/, 'Load');
    await window.dialog(/Undo these changes too\?/, 'Restore Anyway');
    await window.notification(/^Loaded run new of kept/);
    assert.equal(scratch.read('built.txt'), 'new\n');

    assert.deepEqual(await window.inline(/^Damaged, torn/), ['Repair Damaged Run…']);
    await window.palette('Pawl: Repair Damaged Run…');
    await window.dialog(/Repair run torn\?/, 'Repair');
    await window.row(/^Interrupted.* torn$/);

    await window.palette('Pawl: Clean Up Old Runs…');
    await window.dialog(/Remove 1 old run\?\s+old\b/, 'Remove');
    await window.notification(/^Removed 1 old run, and kept 2\./);
  });
});
