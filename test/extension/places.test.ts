import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { pawl, startPawl } from '../support/pawl';
import { repository } from '../support/scratch';
import { clonesOnDisk } from '../support/shared';
import { held } from './support/held';
import { useVSCode } from './support/vscode';
import { Window } from './support/window';

describe('runs that work elsewhere', () => {
  const open = useVSCode();

  it('lead from the notification of a night to its worktree, its description and the merged branch', async () => {
    const scratch = repository({
      'app.txt': 'old\n',
      'pipeline.yaml': `name: night
worktree: true
stages:
  - id: port
    run: echo new > app.txt
    gate:
      - require: The app shall be new.
        run: grep -q new app.txt
`,
    });
    await pawl(scratch, 'run', '--id', 'n1');
    scratch.write({ 'app.txt': 'mine\n' });
    const window = await open(scratch);
    const browser = window.page.context();
    await browser.grantPermissions(['clipboard-read', 'clipboard-write']);
    await window.showRuns();
    await window.row(/^Passed.*, worktree · .* · in worktree pawl\/n1 · n1/);
    await window.status(/^night: Passed · worktree$/);
    await window.lens(/^Elsewhere: ✓ Passed · in worktree pawl\/n1 \| Diff \| Merge Branch/);
    await window.notification(/^night passed\. Its work is on the branch pawl\/n1/, 'Merge Branch');
    await window.notification(/not merged\. The merge would write over your uncommitted app\.txt/);

    scratch.commit();
    // Or the next click, coming so soon, would be taken for the second of a double click.
    await window.clearNotifications();
    await window.clickLens('Merge Branch');
    await window.dialog(/Merge pawl\/n1 into main\?.*1 commit and 1 changed file: app\.txt/s, 'Merge');
    await window.notification(/conflicts with main in app\.txt, so nothing was changed/);
    assert.equal(scratch.git('status', '--porcelain'), '');

    await window.clickLens('Copy Description');
    await window.notification(/^Copied the description of run n1/);
    assert.match(await window.page.evaluate(() => navigator.clipboard.readText()), /The app shall be new/);

    await window.clickLens('Elsewhere: ✓ Passed · in worktree pawl/n1');
    await window.prompt(/Open Worktree/);
    const [page] = await Promise.all([
      browser.waitForEvent('page', { timeout: 90_000 }),
      window.pick('Open Worktree'),
    ]);
    const there = new Window(page, scratch, window.screenshots);
    try {
      await there.open('pipeline.yaml');
      await there.lens(/^You are here: in worktree pawl\/n1/);
      await there.showRuns();
      await there.row(/^Passed.* n1/);
    } finally {
      await there.close();
    }

    scratch.git('reset', '--hard', 'HEAD~');
    await window.palette('Pawl: Merge Branch…');
    await window.dialog(/Merge pawl\/n1 into main\?/, 'Merge');
    await window.notification(/^Merged pawl\/n1 into main/);
    await window.lens(/^Elsewhere: ✓ Passed · merged into main/);
    await window.row(/^Passed.*, merged · /);
    assert.equal(scratch.read('app.txt'), 'new\n');
  });

  it('are shown from a remote, decided there, and taken up here', async () => {
    const work = held();
    const { there, here, bare } = clonesOnDisk(
      `name: nightly
inputs: { hold: { type: boolean, default: false } }
stages:
  - id: soak
    if: inputs.hold
    run: ${work.script}
  - id: build
    if: "!inputs.hold"
    run: echo Building; echo built > made.txt
    gate:
      - { require: It shall be right., approve: Is it right? }
  - { id: publish, run: touch published }
`,
      { '.vscode/settings.json': '{ "pawl.remote": "origin" }' },
    );
    await there.json(3, 'run', '--id', 'r1', '--remote', 'origin');
    const window = await open(here);
    await window.showRuns();
    await window.row(/^Remote, as of .* · origin/);
    await window.row(/^Waiting at build.*, on \S+ · .* r1/);
    await window.clickInline(/^Waiting at build.* r1/, 'Show Logs');
    await window.output(/Building/);
    await window.notification(/nightly is waiting at build/, 'Review');
    await window.sees('.editor-instance', /built/);
    await window.titleButton('Approve').click();
    await window.reply(/Approve build/, '');
    await window.row(/^Paused.*, on \S+ · .* r1/);
    assert.equal(here.has('made.txt'), false);
    await window.notification(/decision/, 'Resume Here');
    await window.dialog(/Resume run r1 of nightly here\?/, 'Resume Here');
    await window.row(/^Passed.* in this folder · r1/);
    assert.ok(here.has('made.txt') && here.has('published'));

    here.git('clean', '-fq');
    const { child, done } = startPawl(there, ['run', '--id', 'r2', '-i', 'hold=true', '--remote', 'origin']);
    await work.owner();
    child.kill('SIGKILL');
    await done;
    work.release();
    await window.clickInline(/^Remote, /, 'Refresh Remote Runs');
    await window.clickInline(/^Running.*, on \S+ · .* r2/, 'Resume Run');
    await window.dialog(/Take this run over\?.*last seen running on/s, 'Take Over');
    await window.row(/^Passed.* in this folder · r2/);

    renameSync(bare.path('objects'), bare.path('away'));
    await window.palette('Pawl: Refresh Remote Runs');
    await window.row(/^Remote, old, cannot be read now · as of/);
  });
});
