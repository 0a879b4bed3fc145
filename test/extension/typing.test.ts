import assert from 'node:assert/strict';
import { until } from '../support/pawl';
import { repository } from '../support/scratch';
import { useVSCode } from './support/vscode';

/** The other tests turn off the lists that open while a word is typed. A new user has them. */
const DEFAULTS = { 'editor.quickSuggestions': { other: 'on', comments: 'off', strings: 'off' } };

/** `‸` is where a list is open when Enter is pressed, and the test waits for it. */
const MEANT = `root: .‸
requirements: spec.md‸
inputs:
  size: number‸
stages:
  - id: build-docs
    cwd: ..
    protect:
      - src/‸
      - ./‸
    run: |
      make tests
      make test‸
  - id: build
    cwd: test‸
    effect: none‸
    env:
      SIZE: \${{ inputs.size }}
    run: git add .
  - id: check
    needs: build‸
    gate:
      - ref: 1‸
        run: make
      - tests:
          run: make check > "$PAWL_REPORT"
        require: The build shall pass.
`;

const SPEC = '### Requirement 1\n\n#### Acceptance Criteria\n\n1. The shop shall open\n';
const indentOf = (line) => line.search(/\S|$/);

describe('typing', () => {
  const open = useVSCode();

  it('with Enter gives the file that was meant, and leaves other YAML alone', async () => {
    const scratch = repository({
      '.vscode/settings.json': JSON.stringify(DEFAULTS),
      'pipeline.yaml': 'name: shop\n',
      'other.yaml': '',
      'used.yaml': 'name: used\n',
      'spec.md': SPEC,
      ...Object.fromEntries(['.github', 'src', 'test', 'tests'].map((name) => [`${name}/a.txt`, ''])),
    });
    const window = await open(scratch);
    const { keyboard } = window.page;
    const focused = (pattern) => window.sees('.suggest-widget.visible .monaco-list-row.focused', pattern);
    /** VS Code opens no list for a key that came while it waited for an earlier list, so that key is typed again. */
    const typeToList = async (text, pattern = /./) => {
      await keyboard.type(text, { delay: 30 });
      const list = window.page.locator('.suggest-widget.visible');
      const opens = () =>
        list.waitFor({ timeout: 3000 }).then(
          () => true,
          () => false,
        );
      await until(async () => {
        if (await opens()) return true;
        await keyboard.press('Backspace');
        await keyboard.type(text.at(-1));
      }, `a list after ${text}`);
      await focused(pattern);
    };
    /** VS Code indents only once it has coloured the line, which on a busy machine can lag behind a test's keys. */
    const enterAfterKey = async () => {
      const isColoured = (lines) => {
        const last = lines.sort((a, b) => a.offsetTop - b.offsetTop).at(-1);
        return [...last.querySelectorAll('span span')].some(({ textContent }) => textContent.startsWith(':'));
      };
      await until(() => window.page.locator('.editor-instance .view-line').evaluateAll(isColoured));
      await keyboard.press('Enter');
    };
    const saves = async (file, text) => {
      const before = scratch.read(file);
      await keyboard.press('Control+S');
      await until(() => ![before, ''].includes(scratch.read(file)));
      assert.equal(scratch.read(file), text);
    };
    await window.page.locator('.squiggly-error').first().waitFor();
    await window.toEnd();

    // No space is typed to indent. Backspace goes back a step from where Enter must have left the cursor.
    let column = 0;
    for (const line of MEANT.trimEnd().split('\n')) {
      for (; column > indentOf(line); column -= 2) await keyboard.press('Backspace');
      if (line.endsWith('‸')) await typeToList(line.trim().slice(0, -1));
      else await keyboard.type(line.trim(), { delay: 30 });
      await (line.includes(':') ? enterAfterKey() : keyboard.press('Enter'));
      column = indentOf(line) + (/^ *- \w+:/.test(line) ? 2 : 0) + (/[:|]$/.test(line) ? 2 : 0);
    }

    // Enter still takes a key, and a value that was asked for or moved to. Tab takes any.
    for (; column > 4; column -= 2) await keyboard.press('Backspace');
    await typeToList('effec', /^effect/);
    await keyboard.press('Enter');
    await focused(/^none/);
    await keyboard.press('Enter');
    await typeToList('\ncwd: ', /^\.github/);
    await keyboard.press('ArrowDown');
    await focused(/^\.vscode/);
    await keyboard.press('Enter');
    await keyboard.type('\n');
    await keyboard.press('Backspace');
    await keyboard.type('- id: more');
    await enterAfterKey();
    await typeToList('uses: use', /^used\.yaml/);
    await keyboard.press('Tab');
    const taken = '    effect: none\n    cwd: .vscode\n  - id: more\n    uses: used.yaml';
    await saves('pipeline.yaml', `name: shop\n${MEANT.replaceAll('‸', '')}${taken}`);

    await window.open('other.yaml');
    await window.tab(/other\.yaml/);
    await typeToList('colours: red\nb: colo', /^colours/);
    await keyboard.type('\n\nc:');
    await enterAfterKey();
    await keyboard.type('d');
    await saves('other.yaml', 'colours: red\nb: colours\nc:\nd');

    await window.open('used.yaml');
    await window.tab(/used\.yaml/);
    await window.toEnd();
    await typeToList('root: .', /^\.github/);
    await keyboard.type('\nenv:');
    await enterAfterKey();
    await keyboard.type('A: b');
    await saves('used.yaml', 'name: used\nroot: .\nenv:\n  A: b');
  });
});
