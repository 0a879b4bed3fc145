import assert from 'node:assert/strict';
import { until } from '../support/pawl';
import { repository } from '../support/scratch';
import { useVSCode } from './support/vscode';

const START =
  'stages:\n  - id: run-tests\n    run: make\n  - id: ship\n    ask: Ship it?\n    gate:\n      -';

describe('completion', () => {
  const open = useVSCode();

  it('opens by itself, also inside a string, and indents a snippet', async () => {
    const scratch = repository({ 'pipeline.yaml': START });
    const window = await open(scratch);
    const { keyboard } = window.page;
    const take = (label) =>
      window.page.locator('.suggest-widget .label-name', { hasText: label }).first().click();
    await window.page.locator('.squiggly-error').first().waitFor();
    await window.toEnd();
    await keyboard.type(' ');
    await take('criterion: expect');
    for (const key of ['Tab', 'Tab']) await keyboard.press(key);
    await keyboard.type('stages.');
    await take('run-tests');
    await keyboard.press('Control+S');
    await until(() => scratch.read('pipeline.yaml').endsWith('run-tests'));
    assert.equal(
      scratch.read('pipeline.yaml'),
      `${START} require: The project shall pass its tests.\n        expect: stages.run-tests`,
    );
  });
});
