// The reports were written by Jest 30 with jest-junit 17, Playwright 1.66, Vitest 4.1, pytest 9.0 and Node 20.
// Only the machine's name, times of day, paths and stacks are taken out.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hiddenFailure } from '../../../runtime/runner/evidence/tests/hidden-failures';
import { jestVariables } from '../../../runtime/runner/evidence/tests/jest-reporter';
import { readReport } from '../../../runtime/runner/evidence/tests/junit';
import { listTests, verdictOn } from '../../../runtime/runner/evidence/tests/verdict';
import { folder } from '../../support/scratch';

const SETTING = { folder: '/shop', tail: '', mask: (text) => text };
const saved = (name) => readFileSync(join(__dirname, 'reports', `${name}.xml`), 'utf8');

function results(xml, failed = false, tail = '') {
  const { value } = readReport(folder({ 'r.xml': xml }).path('r.xml'), {
    failed,
    folder: '/shop',
    text: tail,
  });
  return { ...value, fault: failed ? hiddenFailure(value, 'It failed.', tail) : value.fault };
}
const listed = (name) => listTests(results(saved(name)).tests, SETTING);
const on = (found, match = null, baseline = null) => verdictOn(found, { match, baseline }, SETTING);

describe('a test that has not passed, though its report shows no failure', () => {
  for (const [report, skipped] of Object.entries({
    'jest-todo': ['cart keeps the cart', 'cart later'],
    'jest-marked': [' known', 'cart keeps the cart', 'cart later'],
    'playwright-teardown': ['ok.spec.js › known', 'ok.spec.js › later'],
    'pytest-xfail': ['test_ok › test_known'],
    'node-todo': ['keeps', 'known', 'soon'],
  }))
    it(`is skipped in ${report}`, () => assert.deepEqual(listed(report).skipped.sort(), skipped));

  it("is in doubt where Jest's todo cannot be told from a quick pass", () => {
    const found = results(saved('jest-todo').replace(/(name="cart adds up" time=)"[^"]*"/, '$1"0"'));
    for (const match of ['keeps', 'adds up']) assert.match(on(found, match).message, /test\.todo/);
  });

  it('is marked by the helper that jest-junit is given', () => {
    const variables = jestVariables(folder().path('helper.cjs'));
    const properties = require(
      join(
        variables.JEST_JUNIT_TEST_CASE_PROPERTIES_DIR,
        variables.JEST_JUNIT_TEST_CASE_PROPERTIES_JSON_FILE,
      ),
    );
    assert.deepEqual(properties({ status: 'passed', failing: false }), {});
    for (const test of [{ status: 'todo' }, { status: 'passed', failing: true }])
      assert.ok(saved('jest-marked').includes(`<property name="${Object.keys(properties(test))}"`));
  });
});

describe('a failure outside any test', () => {
  it('has the name of the file that did not load', () => {
    assert.deepEqual(listed('jest-load').failed, ['Test suite failed to run › broken.test.js']);
    assert.deepEqual(listed('pytest-xfail').failed, ['test_broken', 'test_ok › test_torn']);
  });

  for (const [report, failed, match] of [
    ['vitest-stray', true, 'strays'],
    ['playwright-teardown', true, 'adds up'],
    ['pytest-exit', false, 'first'],
  ]) {
    it(`in ${report} fails all but a match with no baseline`, () => {
      const found = results(saved(report), failed);
      const baseline = listed(report);
      assert.deepEqual(
        [on(found), on(found, null, baseline), on(found, match, baseline), on(found, match)].map(
          (f) => f.verdict,
        ),
        ['failed', 'failed', 'failed', 'passed'],
      );
    });
  }
});

describe('a baseline', () => {
  const INSIDE = { '+': '', '-': '<failure message="no"/>', '~': '<skipped/>' };
  /** `+a -b ~c` is a report in which a passed, b failed and c was skipped. */
  const report = (tests, root = '') =>
    `<testsuites${root}><testsuite>${tests
      .split(' ')
      .map((test) => `<testcase name="${test.slice(1)}">${INSIDE[test[0]]}</testcase>`)
      .join('')}</testsuite></testsuites>`;
  const before = (tests) => listTests(results(report(tests)).tests, SETTING);

  for (const [what, then, now, match, verdict, cautioned] of [
    ['tolerates an old failure', '+a -b', '+a -b', null, 'passed', '"b"'],
    ['tolerates an old skip in silence', '+a ~b', '+a ~b', null, 'passed'],
    ['lists an old skip that now fails', '+a ~b', '+a -b', null, 'passed', '"b"'],
    ['says nothing of a mended test', '+a -b', '+a +b', null, 'passed'],
    ['tolerates what match leaves out', '-a -b', '+a -b', 'a', 'passed', '"b"'],
    ['does not tolerate what match names', '+a -b', '+a -b', 'b', 'failed'],
    ['holds tests that match leaves out', '+a +b', '+a -b', 'a', 'failed'],
    ['does not tolerate a new skip', '+a +b', '+a ~b', null, 'failed'],
    ['does not tolerate a new test', '+a', '+a -b', null, 'failed'],
    ['needs a pass', '-a ~b', '-a ~b', null, 'failed'],
    ['counts a repeated name', '+a +b -b', '+a -b -b', null, 'failed'],
    ['excuses no test of a file that did not load', '+a -/shop/b.js', '+a -b.js:pays', null, 'failed'],
    ['knows a file in another folder', '+a -b.js', '+a -/shop/b.js', null, 'passed', '"b.js"'],
  ]) {
    it(what, () => {
      const finding = on(results(report(now), now.includes('-')), match, before(then));
      assert.equal(finding.verdict, verdict);
      assert.deepEqual(
        finding.cautions?.map(({ kind, message }) => [kind, message.split(': ')[1]]),
        cautioned && [['already-failing', `${cautioned}.`]],
      );
    });
  }

  it('does not hide an error behind a tolerated failure', () => {
    for (const found of [
      results(report('+a -b'), true, '  1 error was not a part of any test, see above for details\n'),
      results(report('+a -b'), true, '     Errors  1 error\n'),
      results(report('+a -b'), true, '!!!!!! Interrupted: 1 error during collection !!!!!!\n'),
      results(report('+a -b', ' errors="1"'), true),
    ])
      assert.equal(on(found, null, before('+a -b')).verdict, 'failed');
  });
});
