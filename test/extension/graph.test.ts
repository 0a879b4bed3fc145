import assert from 'node:assert/strict';
import { startPawl } from '../support/pawl';
import { repository } from '../support/scratch';
import { held } from './support/held';
import { becomes, cursorLine, Graph } from './support/surfaces';
import { useVSCode } from './support/vscode';

const pipeline = (work) => `name: release
stages:
  - id: build
    name: <img src=x> Build
    run: echo "$PAWL_ATTEMPT" > attempt
    retry: 3
    gate:
      - require: The build shall be tried twice.
        run: grep -q 2 attempt
  - id: lint
    on-fail: continue
    run: exit 1
  - id: test
    needs: [build]
    run: ${work}
  - id: audit
    needs: [lint, test]
    for-each: "['billing', 'search']"
    run: "true"
  - id: review
    gate:
      - require: The release shall have notes.
        approve: Are the notes complete?
  - id: publish
    run: "true"
`;

const chain = (length) =>
  Array.from({ length }, (_, index) => `  - { id: s${index}, run: "true" }\n`).join('');

describe('the graph', () => {
  const open = useVSCode();

  it('shows a plan and its run, in any theme, to a mouse and a keyboard', async () => {
    const work = held();
    const scratch = repository({ 'pipeline.yaml': pipeline(work.script), '.gitignore': '.vscode' });
    const window = await open(scratch);
    const { page } = window;
    const graph = new Graph(window);
    await page
      .locator('.editor-actions')
      .getByRole('button', { name: /Show Graph/ })
      .click();
    await graph.says(
      'build',
      /^<img src=x> Build \(build\): Command · up to 3 attempts\. Gate: 1 criterion$/,
    );
    assert.equal(await graph.frame.locator('img').count(), 0);
    assert.equal(await graph.frame.locator('#edges path').count(), 6);
    await window.screenshot('graph of a plan');

    await graph.box('review').click();
    await becomes(() => cursorLine(window), 20);
    await graph.frame.locator('h1').click();
    const walk = [
      ['ArrowDown', 'build'],
      ['ArrowDown', 'lint'],
      ['ArrowRight', 'test'],
      ['ArrowDown', 'audit'],
      ['ArrowDown', 'audit[…]'],
      ['ArrowDown', 'review'],
      ['ArrowUp', 'audit'],
      ['Shift+Tab', 'test'],
    ];
    for (const [key, stage] of walk) {
      await page.keyboard.press(key);
      await becomes(() => graph.focused(), stage);
    }

    const run = startPawl(scratch, ['run']);
    await graph.says('test', /^test: Running\. After build$/);
    await graph.says('build', /: Passed · attempt 2 of 3 · .*Gate: 1 of 1 passed$/);
    await window.screenshot('graph of a run');
    work.release();
    await run.done;
    await graph.says('review', /Waiting for approval/);
    await graph.says('audit[search]', /Passed/);
    await graph.shows('#status', /^Waiting at review/);
    assert.equal(await graph.focused(), 'test');

    const colours = new Set();
    const themes = {
      'Default Light Modern': 'light',
      'Default High Contrast': 'high-contrast',
      'Default Dark Modern': 'dark',
    };
    for (const [theme, kind] of Object.entries(themes)) {
      scratch.write({ '.vscode/settings.json': JSON.stringify({ 'workbench.colorTheme': theme }) });
      await graph.frame.locator(`body.vscode-${kind}`).waitFor();
      colours.add(await graph.box('build').evaluate((box) => getComputedStyle(box).backgroundColor));
      const strokes = await graph.frame
        .locator('.box svg')
        .evaluateAll((signs) => signs.map((sign) => getComputedStyle(sign).stroke));
      assert.ok(!strokes.includes('none'), `A sign cannot be seen in ${theme}`);
      await window.screenshot(`graph ${kind}`);
    }
    assert.equal(colours.size, 3);
    await page.keyboard.press('Enter');
    await becomes(() => cursorLine(window), 13);
  });

  it('follows the text, and keeps its picture through errors and a reload', async () => {
    const scratch = repository({ 'pipeline.yaml': `stages:\n${chain(70)}` });
    const window = await open(scratch);
    const graph = new Graph(window);
    await window.palette('Pawl: Show Graph');
    await graph.says('+', /^11 more/);

    const fits = () => graph.frame.locator('main').evaluate((main) => main.scrollHeight <= main.clientHeight);
    await graph.frame.getByRole('button', { name: 'Fit' }).click();
    await becomes(fits, true);
    await window.page.keyboard.press('0');
    await becomes(fits, false);
    await graph.box('s30').scrollIntoViewIfNeeded();
    const scrolled = await graph.scrolled();
    assert.ok(scrolled > 1000);

    scratch.write({ 'pipeline.yaml': `stages:\n${chain(71)}` });
    await graph.says('+', /^12 more/);
    assert.equal(await graph.scrolled(), scrolled);
    scratch.write({ 'pipeline.yaml': 'stages: [' });
    await graph.shows('#note', /has errors/);
    await graph.says('+', /^12 more/);

    await window.page.locator('.editor-instance .view-line').first().click();
    await window.reload();
    await graph.says('+', /^12 more/);
    await becomes(() => graph.scrolled(), scrolled);
    scratch.write({ 'pipeline.yaml': `stages:\n${chain(2)}` });
    await graph.shows('#note', /^$/);
    await becomes(() => graph.frame.locator('.box').count(), 2);
  });
});
