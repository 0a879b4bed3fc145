import assert from 'node:assert/strict';
import { scripted } from '../../agents/support/agent';
import { say, shell, write } from '../../agents/support/model';
import { repository } from '../../support/scratch';
import { openFile } from '../support/surfaces';
import { useVSCode } from '../support/vscode';

const REQUIREMENTS = `# Checkout

### Requirement 1: Declined cards

#### Acceptance Criteria

1. IF a card is declined THEN the checkout SHALL keep the cart
2. WHEN a card is declined THEN the checkout SHALL say why
`;

const PIPELINE = `version: 2
name: checkout
requirements: requirements.md
agents:
  coder: { use: gemini }
stages:
  - id: implement
    prompt: Handle declined cards.
    retry: 3
    gate:
      - ref: 1.1
        run: grep -q keepCart checkout.js || { echo The cart is lost; false; }
      - ref: 1.2
        judge: coder
      - require: The wording shall be kind.
        approve: Is the wording kind?
`;

const code = (body) => write('checkout.js', `export function decline(cart) {\n  ${body}\n}\n`);
const verdict = (reason) => say(JSON.stringify({ verdicts: [{ id: '1.2', pass: true, reason }] }));
const TOUCH = shell('touch allowed');

const SCRIPT = [
  // It asks, is ended while the run waits, and asks again once it goes on.
  ...[TOUCH, TOUCH, code("return 'Error 51';"), say('Done.')],
  ...[code("keepCart(cart); return 'Error 51';"), say('It keeps the cart now.'), verdict('It gives a code.')],
  ...[code("keepCart(cart); return 'Sorry, your bank said no.';"), say('Reworded.')],
  verdict('It names the bank.'),
];

describe('a real agent in the editor', () => {
  const open = useVSCode();

  it("goes through a permission, a failed gate, a rejection and a judge's verdict on a requirement", async function () {
    this.timeout(900_000);
    // The editor takes its PATH from a login shell, which could lead to an agent of the developer's own.
    const env = { PATH: process.env.PATH };
    const requests = await scripted({ env }, SCRIPT);
    const scratch = repository({
      'pipeline.yaml': `${PIPELINE}env: ${JSON.stringify(env)}\n`,
      'requirements.md': REQUIREMENTS,
      'checkout.js': 'export function decline(cart) {\n}\n',
      '.gitignore': '.vscode/\n',
    });
    const window = await open(scratch);

    await window.clickLens('Run');
    await window.lens(/^◆ Waiting for permission/);
    await window.picture('agent permission');
    assert.equal(scratch.has('allowed'), false);
    await window.notification(/^checkout asks for permission at implement: .*touch allowed/, 'Allow');

    await window.lens(/^◆ Waiting for approval · attempt 2/);
    assert.equal(scratch.has('allowed'), true);
    assert.match(requests[4].prompt, /SHALL keep the cart.*The cart is lost/s);
    await window.showRuns();
    await window.expand(/^implement, Waiting/);
    await window.expand(/^Attempts, 2/);
    await window.row(/^Attempt 1, failed/);
    await window.picture('agent failed gate');

    await window.clickLens('Review');
    await window.sees('.monaco-diff-editor', /Error.51/);
    await window.picture('agent review');
    await window.titleButton('Reject').click();
    await window.reply(/Reject implement/, 'Apologise, and name the bank.');

    await window.lens(/^◆ Waiting for approval · attempt 3/);
    assert.match(requests[7].prompt, /Apologise, and name the bank\./);
    await window.clickLens('Review');
    await window.sees('.monaco-diff-editor', /Sorry,.your.bank/);
    await window.titleButton('Approve').click();
    await window.reply(/Approve implement/, '');
    await window.lens(/^✓ Passed · 1 of 1/);

    await openFile(window, 'requirements.md');
    await window.lens(/^implement \(judge\): ✓ Passed · model-judged · It names the bank\./);
    await window.picture('agent verdict');
    assert.match(requests[9].prompt, /SHALL say why.*\+ {2}keepCart\(cart\); return 'Sorry/s);
    assert.equal(requests.length, SCRIPT.length);
  });
});
