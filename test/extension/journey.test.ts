// A new user's whole job.
import assert from 'node:assert/strict';
import { until } from '../support/pawl';
import { repository } from '../support/scratch';
import { becomes, cursorLine, Graph, gutter } from './support/surfaces';
import { useVSCode } from './support/vscode';

const REQUIREMENTS = `# Checkout

### Requirement 1: Declined cards

#### Acceptance Criteria

1. IF a card is declined THEN the checkout SHALL keep the cart
2. WHEN a card is declined THEN the checkout SHALL say why
`;

const DRAFT = `name: checkout
requirements: requirements.md
stages:
  - id: build
    run: sh implement.sh
    retyr: 2
    gate:
      - ref: 1.1
        run: grep -q keepCart checkout.js
      - ref: 1.2
        approve: Is the message clear?

  - id: ship
    if: stages.build.status == 'passed'
    run: cp checkout.js released.js
    gate:
      - require: When it ships, the release must match the source.
        run: cmp checkout.js released.js
`;

// It mends what its feedback names.
const IMPLEMENT = `echo 'export function decline(cart) {' > checkout.js
if [ "$PAWL_ATTEMPT" -gt 1 ]; then echo '  keepCart(cart);' >> checkout.js; fi
if grep -q bank "$PAWL_FEEDBACK"; then why='Your bank declined this card.'; else why='Error 51'; fi
printf "  return '%s';\\n}\\n" "$why" >> checkout.js
`;

describe('a whole job', () => {
  const open = useVSCode();

  it('goes from a new pipeline through its errors, a failed gate and a rejection to a pass and a rewind', async function () {
    this.timeout(1_200_000);
    const scratch = repository({
      'requirements.md': REQUIREMENTS,
      'implement.sh': IMPLEMENT,
      'checkout.js': 'export function decline(cart) {\n}\n',
      '.gitignore': '.vscode/\n',
    });
    const window = await open(scratch, null);
    const { page } = window;
    const { keyboard } = page;
    await page.setViewportSize({ width: 1280, height: 780 });
    const picture = (name) => window.picture(`job ${name}`);
    async function goTo(line, column) {
      await keyboard.press('Control+G');
      await window.input.fill(`:${line}:${column}`);
      await window.input.press('Enter');
      await becomes(() => cursorLine(window), line);
    }
    async function hover(line, column, pattern) {
      await goTo(line, column);
      await window.palette('Show or Focus Hover');
      await window.sees('.monaco-hover:visible', pattern);
    }
    async function fix(line, column, title) {
      await goTo(line, column);
      const offer = page.locator('.action-widget .monaco-list-row.focused', { hasText: title });
      // VS Code cancels the request if its own, for the cursor's move, comes just after it.
      await until(async () => {
        await keyboard.press('Escape');
        await keyboard.press('Control+.');
        return offer.waitFor({ timeout: 5000 }).then(
          () => true,
          () => false,
        );
      });
      await keyboard.press('Enter');
    }

    await window.showRuns();
    await page.locator('.welcome-view-content').getByRole('button', { name: 'New Pipeline' }).click();
    await window.pick('Work of your own');
    await window.lens(/^Run \| Graph$/);
    await picture('new');

    await window.toEnd();
    await keyboard.press('Control+A');
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await page.evaluate((text) => navigator.clipboard.writeText(text), DRAFT);
    await keyboard.press('Control+V');
    await window.lens(/^Fix the errors to run/);
    await hover(6, 7, /Did you mean "retry"/);
    await picture('error');
    await fix(6, 7, /"retry"/);
    await page.locator('.squiggly-error').waitFor({ state: 'detached' });
    await fix(17, 46, /shall/);
    await page.locator('.squiggly-warning').waitFor({ state: 'detached' });

    await goTo(4, 10);
    await keyboard.press('F2');
    await page.locator('.rename-box input').fill('implement');
    await keyboard.press('Enter');
    await window.sees('.editor-instance .view-line', /if: stages\.implement\.status/);
    await hover(8, 15, /IF a card is declined THEN the checkout SHALL keep the cart/);
    await picture('ref');
    await keyboard.press('Escape');
    const colours = await page
      .locator('.editor-instance .view-line', { hasText: 'require:' })
      .last()
      .evaluate(
        (line) => new Set([...line.querySelectorAll('span span')].map((span) => span.className)).size,
      );
    assert.ok(colours > 3, `The sentence has ${colours} colours`);

    await window.clickLens('Run');
    await window.lens(/^◆ Waiting for approval · attempt 2/);
    await window.expand(/^implement, Waiting/);
    await window.expand(/^Attempts, 2/);
    await window.expand(/^Attempt 1, failed/);
    await becomes(() => gutter(window), { 8: 'unset', 10: 'unset', 17: 'unset' });
    await picture('waiting');

    await window.clickLens('Review');
    await window.sees('.monaco-diff-editor', /Error 51/);
    await picture('review');
    await window.titleButton('Reject').click();
    await window.reply(/Reject implement/, 'Say that the bank declined it.');
    await window.lens(/^✗ Failed at implement/);
    await hover(10, 9, /was rejected by .* Say that the bank declined it/s);
    await picture('rejected');
    await keyboard.press('Escape');

    await window.clickLens('Resume');
    await window.lens(/^◆ Waiting for approval · attempt 3/);
    await window.clearNotifications();
    await window.clickLens('Approve');
    await window.lens(/^✓ Passed · 2 of 2/);
    assert.match(scratch.read('released.js'), /Your bank declined/);
    await window.clickLens('Graph');
    await new Graph(window).says('ship', /passed/i);
    await picture('passed');

    await page.locator('.tab', { hasText: 'pipeline.yaml' }).click();
    await goTo(8, 15);
    await keyboard.press('F12');
    await window.lens(/^implement \(run\): △ Passed on older files$/);
    assert.equal(await cursorLine(window), 7);
    await picture('requirements');
    await window.clickLens('implement (run): △ Passed on older files');
    await window.clickLens('Rewind to here');
    await window.sees('.monaco-dialog-box', /just before implement/);
    await picture('rewind');
    await window.dialog(/just before implement/, 'Rewind');
    await window.lens(/^‖ Paused/);
    assert.deepEqual(
      [scratch.has('released.js'), scratch.read('checkout.js').includes('bank')],
      [false, false],
    );
    await becomes(() => gutter(window), { 8: 'skipped', 10: 'skipped', 17: 'skipped' });
    await picture('rewound');
  });
});
