import assert from 'node:assert/strict';
import { pawl, startPawl, until } from '../support/pawl';
import { repository } from '../support/scratch';
import { held } from './support/held';
import { useVSCode } from './support/vscode';

const status = async (scratch, ...id) => (await pawl(scratch, 'status', '--json', ...id)).json;

describe('notifications and steering', () => {
  const open = useVSCode();

  it("tell once of the night's run, start one run for a double click, and guard an old Resume", async () => {
    const scratch = repository({
      'pipeline.yaml': `name: sums
stages:
  - id: add
    run: echo "$PAWL_RUN_ID" | tee -a .git/worked
    gate:
      - require: The sum shall be right.
        run: test -e .git/mended || { echo 1 is not 2; false; }
`,
    });
    await pawl(scratch, 'run', '--id', 'evening');
    await pawl(scratch, 'run', '--id', 'night');
    const window = await open(scratch);
    const failure =
      /^sums failed at add: "The sum shall be right\." is not met\. .* 1 is not 2 \(run night\)$/;
    await window.notification(failure, 'Show Logs');
    await window.output(/Logs of sums, run night/);
    assert.deepEqual(await window.clearNotifications(), []);

    await window.reload();
    await window.lens(/^✗ Failed at add/);
    await pawl(scratch, 'run', '--id', 'terminal');
    await window.notification(/^sums failed at add: .*\(run terminal\)$/);
    // The lens reads the same for both runs, so nothing shows when it has moved on.
    const clickLogs = () => window.clickLens('Logs').then(() => window.page.waitForTimeout(1000));
    await window.sees('.output-view .view-lines', /Logs of sums, run terminal/, undefined, clickLogs);

    scratch.write({ '.git/mended': '' });
    // Both clicks at once, since a busy machine could part a real double click by seconds.
    await window.page
      .locator('.codelens-decoration a')
      .getByText('New Run', { exact: true })
      .evaluate((lens) => {
        for (const type of ['mousedown', 'mouseup', 'mousedown', 'mouseup']) {
          const { x, y } = lens.getBoundingClientRect();
          const at = { bubbles: true, clientX: x + 5, clientY: y + 5, view: globalThis };
          lens.dispatchEvent(new PointerEvent(type.replace('mouse', 'pointer'), at));
          lens.dispatchEvent(new MouseEvent(type, at));
        }
      });
    await window.notification(/^sums passed\. \(run \d/);
    const { id } = await status(scratch);
    await window.output(new RegExp(`Logs of sums, run ${id}`));

    await window.notification(/\(run terminal\)$/, 'Resume');
    await window.dialog(new RegExp(`run terminal, over newer files\\?\\s+Run ${id} `), 'Cancel');
    const told = await window.clearNotifications();
    assert.deepEqual(told, [`sums passed. (run ${id})`]);
    assert.equal(scratch.read('.git/worked'), `evening\nnight\nterminal\n${id}\n`);
    assert.equal((await status(scratch, 'terminal')).status, 'failed');

    await window.palette('Pawl: Resume Run');
    await window.reply(/Resume Run/, 'evening');
    await window.dialog(/run evening, over newer files/, 'Go On Anyway');
    await window.notification(/^sums passed with 1 caution\. .* \(run evening\)$/);
  });

  it('tell an agent, redo what failed and redo a stage, with texts that start with a dash', async () => {
    const work = held();
    const scratch = repository({
      'agent.sh': `tee .git/prompt >> written; grep -q Very .git/prompt || { ${work.script}; }`,
      'pipeline.yaml': `name: port
agents:
  coder: { protocol: stdin, command: [sh, agent.sh] }
stages:
  - id: write
    agent: coder
    prompt: Write it.
  - id: lint
    run: cp "$PAWL_FEEDBACK" .git/feedback; grep -q Copy .git/feedback
    on-fail: continue
`,
    });
    const window = await open(scratch);
    await window.showRuns();
    const { done } = startPawl(scratch, ['run', '--id', 'night']);
    await work.owner();
    await window.row(/^write, Running/);
    await window.lens(/Running.* \| Tell agent/);
    assert.ok((await window.inline(/^write, Running/)).includes('Tell Agent…'));
    await window.clickLens('Tell agent');
    await window.reply(/Tell the agent of write in port/, '-Very short, please');
    await window.notification(/^The agent of write .*\(run night\)$/);
    await done;
    assert.match(scratch.read('.git/prompt'), /-Very short, please/);

    const qualified = /^port passed, though lint failed\. \(run night\)$/;
    await window.notification(qualified, 'Redo Failed');
    await window.reply(/Redo lint in port/, '');
    await until(async () => (await status(scratch)).stages[1].attempts === 2);
    await window.notification(qualified);
    await window.clickLens('Redo Failed');
    await window.reply(/Redo lint in port/, '-Copy the old names');
    await window.notification(/^port passed\. \(run night\)$/);
    assert.match(scratch.read('.git/feedback'), /-Copy the old names/);

    await window.notification(qualified, 'Redo Failed');
    await window.notification(/^Run night of port has moved on .* nothing was done\. Now: Passed/);

    await window.palette('Pawl: Redo Stage…');
    await window.pick('write');
    await window.reply(/Redo write in port/, '--help is too long');
    await until(() => scratch.read('.git/prompt').includes('--help is too long'));
    await until(async () => (await status(scratch)).status === 'passed');
  });
});
