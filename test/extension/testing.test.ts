import assert from 'node:assert/strict';
import { pawl, startPawl, until } from '../support/pawl';
import { folder, repository } from '../support/scratch';
import { held } from './support/held';
import { becomes, gutter, openFile, TestingView } from './support/surfaces';
import { useVSCode } from './support/vscode';

const REPORT = `<testsuite><testcase name="keeps the cart" file="cart.txt" line="2">
<failure message="The cart was empty"/></testcase></testsuite>`;

const pipeline = (work) => `name: shop
stages:
  - id: build
    run: touch built
    gate:
      - require: The build shall leave $(bug) a file.
        run: test -e built || { echo nothing was built; exit 1; }
      - require: The cart shall be kept.
        tests: { run: cp app/report.xml "$PAWL_REPORT" }
  - id: later
    run: ${work}
  - id: docs
    uses: docs.yaml
`;

const DOCS = `stages:
  - id: notes
    gate:
      - require: The notes shall exist.
        expect: 1 < 2
      - require: The notes shall read well.
        approve: true
`;

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe('gates as tests', () => {
  const open = useVSCode();

  it('follow the text, are checked, and show the verdicts of runs', async () => {
    const work = held();
    const scratch = repository({
      'pipeline.yaml': pipeline(work.script),
      'docs.yaml': DOCS,
      'app/report.xml': REPORT,
      'app/cart.txt': 'one\ntwo\n',
    });
    const window = await open(scratch);
    const { page } = window;
    const lines = async () => Object.keys(await gutter(window)).map(Number);
    await becomes(lines, [6, 8]);
    await page.keyboard.press('Control+Home');
    await page.keyboard.insertText('# Unsaved\n');
    await becomes(lines, [7, 9]);

    await window.palette('Pawl: Check Gate');
    await window.pick('build');
    await window.notification(/^Gate of build: 2 failed\. The check exited with/);
    assert.match(scratch.read('pipeline.yaml'), /^# Unsaved/);
    await becomes(() => gutter(window), { 7: 'failed', 9: 'failed' });
    await window.palette('Test: Peek Output');
    await window.sees('.test-output-peek', /nothing was built/);
    await window.screenshot('tests with a failure');
    await page.keyboard.press('Escape');
    await openFile(window, 'app/cart.txt');
    await window.sees('.editor-instance .test-error-content-widget', /keeps the cart: The cart was empty/);

    const tests = new TestingView(window);
    await tests.show();
    await tests.shows(
      /^build · Checked: 2 failed.*\nThe build shall leave \$\(bug\) a file.*\nThe cart.*\ndocs\/notes/,
    );
    await tests.run('docs/notes');
    await tests.shows(/shall exist\. \(Passed\).*\n.*read well\. \(Skipped\)/);
    await window.sees('.part.panel .xterm-rows', /A person approves it, and only in a run/);
    await window.screenshot('tests in the view');
    await window.palette('View: Toggle Panel Visibility');
    await openFile(window, 'docs.yaml');
    await becomes(() => gutter(window), { 4: 'passed', 6: 'skipped' });

    // A run from a terminal, seen while it is still going.
    scratch.write({ 'app/report.xml': '<testsuite><testcase name="keeps the cart"/></testsuite>' });
    const run = startPawl(scratch, ['run']);
    await becomes(
      async () => await tests.rows.first().getAttribute('aria-label'),
      /^build · Passed.* \(Passed\)/,
    );
    assert.equal(await page.locator('.part.panel').isVisible(), false);
    assert.ok(await page.locator('.editor-instance .monaco-editor.focused').isVisible());
    work.release();
    await run.done;
    await pawl(scratch, 'reject', '-m', 'Too terse');
    await tests.shows(/read well\. \(Failed\)/);
    await window.sees('.editor-instance .test-error-content-widget', /Rejected by .*Too terse/);

    await window.append('bogus: 1');
    await tests.run('build');
    await tests.shows(/The cart shall be kept\. \(Errored\)/);
    await window.sees('.part.panel .xterm-rows', /has to be mended first/);
  });

  it('cover each instance of a stage, and can be cancelled', async () => {
    const signals = folder();
    const scratch = repository({
      'pipeline.yaml': `stages:
  - id: audit
    for-each: "['billing', 'search']"
    env: { PART: "\${{ item }}" }
    run: touch "$PART"
    gate:
      - require: Each part shall have a file.
        run: test -e "$PART"
  - id: soak
    gate:
      - require: The service shall stay up.
        run: if test -e slow; then echo $$ > ${signals.path('pid')}; sleep 600; fi
`,
    });
    assert.equal((await pawl(scratch, 'run')).code, 0);
    const window = await open(scratch);
    const tests = new TestingView(window);
    await tests.show();
    await tests.shows(/have a file\. \(Passed\)/);

    scratch.git('clean', '-f', 'billing');
    await window.clickLens('Check gate');
    await window.notification(/^Gate of audit: 1 passed, 1 failed\. audit\[billing\]: /);

    scratch.write({ slow: '' });
    await tests.run('soak');
    const pid = Number(await until(() => signals.has('pid') && signals.read('pid').trim()));
    await window.palette('Test: Cancel Test Run');
    await until(() => !isAlive(pid));
    await tests.shows(/stay up\. \((Skipped|Not yet run)\)/);
  });
});
