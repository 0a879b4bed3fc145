// The Testing view, the gutter and the graph of a window.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { until } from '../../support/pawl';

/** Waits for `read` to give the value or to match the pattern, and else says what it gave. */
export async function becomes(read, expected) {
  const isPattern = expected instanceof RegExp;
  let seen = null;
  await until(async () => {
    seen = await read();
    return isPattern ? expected.test(seen) : isDeepStrictEqual(seen, expected);
  }).catch((error) => {
    if (!error.message.startsWith('Gave up')) throw error;
    if (isPattern) assert.match(String(seen), expected);
    else assert.deepEqual(seen, expected);
    throw error;
  });
}

export function cursorLine({ page }) {
  return page
    .locator('[id="status.editor.selection"]')
    .innerText()
    .then((text) => Number(/Ln (\d+)/.exec(text)[1]));
}

export async function openFile(window, path) {
  await window.page.keyboard.press('F1');
  await window.input.fill(path);
  await window.pick(path.split('/').at(-1));
  await window.page.locator('.editor-instance .monaco-editor.focused').waitFor();
}

/** The lines of the editor that have a test's icon, with its state. */
export function gutter({ page }) {
  return page.evaluate(() => {
    const numbers = [...document.querySelectorAll('.editor-instance .line-numbers')];
    const icons = [...document.querySelectorAll('.editor-instance .testing-run-glyph')].map((icon) => [
      numbers.find(
        (number) => Math.abs(number.getBoundingClientRect().y - icon.getBoundingClientRect().y) < 5,
      )?.textContent,
      /testing-(passed|failed|error|skipped)-icon/.exec(icon.className)?.[1] ?? 'unset',
    ]);
    return Object.fromEntries(icons);
  });
}

export class TestingView {
  constructor(readonly window) {
    this.rows = window.page.locator('.test-explorer .monaco-list-row');
  }

  async show() {
    await this.window.page.locator('.activitybar .codicon-test-view-icon').click();
    await this.rows.first().waitFor();
  }

  async expand() {
    const closed = this.rows.and(this.window.page.locator('[aria-expanded="false"]'));
    while ((await closed.count()) > 0) await closed.first().locator('.monaco-tl-twistie').click();
  }

  /** Each row as a screen reader has it, such as "build (Passed)". */
  async labels() {
    await this.expand();
    const labels = await this.rows.evaluateAll((rows) =>
      rows.sort((a, b) => a.dataset.index - b.dataset.index).map((row) => row.ariaLabel),
    );
    return labels.map((label) => label.replaceAll('\u2060', ''));
  }

  shows(pattern) {
    return becomes(async () => (await this.labels()).join('\n'), pattern);
  }

  async run(text) {
    const row = this.rows.filter({ hasText: text }).first();
    await row.hover();
    await row.getByRole('button', { name: /^Run Test/ }).click();
  }
}

export class Graph {
  constructor(readonly window) {
    this.frame = window.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  }

  box(key) {
    return this.frame.locator(`.box[data-key="${key}"]`);
  }

  says(key, pattern) {
    return becomes(() => this.box(key).getAttribute('aria-label'), pattern);
  }

  shows(selector, pattern) {
    return becomes(() => this.frame.locator(selector).textContent(), pattern);
  }

  focused() {
    return this.frame.locator('body').evaluate(() => document.activeElement.dataset.key);
  }

  scrolled() {
    return this.frame.locator('main').evaluate(({ scrollTop }) => Math.round(scrollTop));
  }
}
