// One window of VS Code, used as a person uses it. Every step waits for what it needs to see.
import { join } from 'node:path';
import { until } from '../../support/pawl';

/** Text as it reads: the editor's spaces are U+00A0, and word joiners are invisible. */
const readable = (text) => text.replaceAll('\u00a0', ' ').replaceAll('\u2060', '');

export class Window {
  constructor(
    readonly page,
    readonly scratch,
    readonly screenshots,
  ) {
    page.setDefaultTimeout(90_000);
  }

  async open(file) {
    await this.page.locator('.explorer-folders-view .monaco-list-row', { hasText: file }).first().dblclick();
    await this.page.locator('.editor-instance .monaco-editor.focused').waitFor();
  }

  close() {
    return this.page.close();
  }

  screenshot(name) {
    return this.page.screenshot({ path: join(this.screenshots, `${name.replace(/\W+/g, '-')}.png`) });
  }

  /** With PAWL_TEST_SCREENSHOTS=1, leaves a screenshot in each theme. The folder must ignore `.vscode/`. */
  async picture(name) {
    if (!process.env.PAWL_TEST_SCREENSHOTS) return;
    for (const [theme, kind] of Object.entries({ Light: 'vs', Dark: 'vs-dark' })) {
      const settings = { 'workbench.colorTheme': `Default ${theme} Modern` };
      this.scratch.write({ '.vscode/settings.json': JSON.stringify(settings) });
      await this.page.locator(`.monaco-workbench.${kind}`).waitFor();
      await this.page.waitForTimeout(1500);
      await this.screenshot(`${name} ${theme}`);
    }
  }

  /** Types at the end of the file, and does not save. */
  async append(text) {
    await this.toEnd();
    await this.page.keyboard.insertText(text);
  }

  /** Keeps the line's indentation. */
  async replaceLastLine(text) {
    await this.toEnd();
    await this.page.keyboard.press('Shift+Home');
    await this.page.keyboard.insertText(text);
  }

  async toEnd() {
    await this.page.locator('.editor-instance .view-line').first().click();
    await this.page.keyboard.press('Control+End');
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.palette('Developer: Reload Window')]);
  }

  async palette(title) {
    await this.page.keyboard.press('F1');
    await this.input.fill(`>${title}`);
    await this.pick(title);
  }

  get input() {
    return this.page.locator('.quick-input-widget .quick-input-box input');
  }

  pick(label) {
    const name = this.page.locator('.quick-input-list .label-name').getByText(label, { exact: true });
    return name.first().click();
  }

  /** Waits for the prompt that shows `pattern`, and answers it. */
  async reply(pattern, text) {
    await this.prompt(pattern);
    await this.input.fill(text);
    await this.input.press('Enter');
  }

  prompt(pattern) {
    return this.sees('.quick-input-widget:visible', pattern);
  }

  /** Waits for a row of lenses, read as `status | action | action`. */
  lens(pattern) {
    return this.sees('.codelens-decoration', pattern, (text) => text.replace(/\s*\|\s*/g, ' | '));
  }

  async clickLens(title) {
    // The palette leaves the mouse on a tab, whose tooltip then covers the first lens.
    await this.page.mouse.move(20, 480);
    return this.page.locator('.codelens-decoration a').getByText(title, { exact: true }).first().click();
  }

  /** Toasts fade with time and only three show at once, but the notification centre keeps them all. */
  async notification(pattern, button) {
    const center = this.page.locator('.notifications-center.visible');
    const bell = this.page.locator('[id="status.notifications"]');
    // It closes again when the editor takes back the focus, as after the palette.
    // And when it is full, it puts a new notification out of sight above the others until it is opened anew.
    const isScrolled = (rows) => rows.length > 0 && rows.every(({ dataset }) => dataset.index !== '0');
    const reopen = async () => {
      if (await center.locator('.monaco-list-row').evaluateAll(isScrolled)) await bell.click();
      if (!(await center.isVisible())) await bell.click();
    };
    await this.sees('.notifications-center .notification-list-item-message', pattern, undefined, reopen);
    if (button) await center.getByRole('button', { name: button, exact: true }).first().click();
    // Not with the mouse, since the button may have opened a dialog that covers the centre.
    const hide = center.getByRole('button', { name: /^Hide Notifications/ });
    await hide.evaluateAll(([element]) => element?.click());
  }

  /** Clears the notification centre, and gives what was in it. */
  async clearNotifications() {
    const center = this.page.locator('.notifications-center.visible');
    await until(
      async () =>
        (await center.isVisible()) || void (await this.page.locator('[id="status.notifications"]').click()),
    );
    const texts = await center.locator('.notification-list-item-message').allInnerTexts();
    await center
      .getByRole('button', { name: texts.length > 0 ? /^Clear All/ : /^Hide Notifications/ })
      .click();
    return texts.map(readable);
  }

  async dialog(pattern, button) {
    await this.sees('.monaco-dialog-box', pattern);
    await this.page.locator('.monaco-dialog-box').getByRole('button', { name: button, exact: true }).click();
  }

  /** Opens the Runs view. */
  async showRuns() {
    await this.page.locator('.activitybar').getByRole('tab', { name: /^Pawl/ }).click();
  }

  /** Waits for a row of the Runs view, read as `label, description`, and gives the first. */
  async row(pattern) {
    const row = this.page
      .locator('.sidebar .customview-tree')
      .getByRole('treeitem', { name: pattern })
      .first();
    await row.waitFor();
    return row;
  }

  async expand(pattern) {
    const row = await this.row(pattern);
    if ((await row.getAttribute('aria-expanded')) === 'false')
      await row.locator('.monaco-tl-twistie').click();
  }

  /** The names of a row's inline buttons. */
  async inline(pattern) {
    const buttons = (await this.row(pattern)).locator('.actions .action-label');
    return buttons.evaluateAll((all) => all.map((each) => each.getAttribute('aria-label')));
  }

  async clickInline(pattern, name) {
    const row = await this.row(pattern);
    const button = row.getByRole('button', { name, exact: true });
    // A button shows only under the mouse, and a live row may move away from it.
    await until(async () => {
      await row.hover();
      if (!(await button.isVisible())) return false;
      // A refresh may have replaced the button since it was found, and a click on the old one does nothing.
      return button.evaluate((element) => element.isConnected && (element.click() ?? true));
    }, `the button ${name}`);
    // A click in the middle of a refresh does nothing and says so, whereupon a person clicks again.
    const lost = this.page.locator('.statusbar-item', { hasText: 'That row has just changed' });
    const again = lost
      .waitFor()
      .then(() => lost.waitFor({ state: 'hidden' }))
      .then(() => this.lastClick === again && this.clickInline(pattern, name))
      .catch(() => {});
    this.lastClick = again;
  }

  /** Chooses from an element's context menu. */
  async menu(element, name) {
    await element.click({ button: 'right' });
    // A menu ignores the mouse in its first moments.
    await this.page.getByRole('menuitem', { name, exact: true }).hover();
    await this.page.keyboard.press('Enter');
  }

  /** Gives a path to the dialog that opens or saves a file. */
  async choosePath(title, path) {
    await this.prompt(title);
    await this.page.locator('.quick-input-list .monaco-list-row').first().waitFor();
    await this.input.fill(path);
    // It ignores the button while it reads the folder.
    const ok = this.page.locator('.quick-input-widget:visible').getByRole('button', { name: 'OK' });
    await until(async () => {
      await ok.evaluateAll((buttons) => buttons[0]?.click());
      return (await ok.count()) === 0;
    });
  }

  tab(pattern) {
    return this.sees('.tabs-container .tab.active', pattern);
  }

  titleButton(name) {
    return this.page.locator('.editor-actions').getByRole('button', { name, exact: true });
  }

  status(pattern) {
    return this.sees('[id="pawl.pawl.runs"]', pattern, (text) => text.trim());
  }

  output(pattern) {
    return this.sees('.output-view .view-lines', pattern);
  }

  async sees(selector, pattern, tidy = (text) => text, prepare = () => {}) {
    let seen = [];
    try {
      await until(async () => {
        await prepare();
        seen = (await this.page.locator(selector).allInnerTexts()).map((text) => tidy(readable(text)));
        return seen.some((text) => pattern.test(text));
      });
    } catch (cause) {
      throw new Error(`No ${selector} shows ${pattern}. They show ${JSON.stringify(seen)}`, { cause });
    }
  }
}
