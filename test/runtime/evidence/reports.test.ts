// The reports were written by Vitest 4.1, pytest 7.2, gotestsum 1.8 and JUnit 5.9's console launcher, for one
// suite with a passing, a failing and a skipped test. Only the machine's name, paths and properties are taken out.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findReports } from '../../../runtime/runner/evidence/tests/find-reports';
import * as junit from '../../../runtime/runner/evidence/tests/junit';
import * as verdicts from '../../../runtime/runner/evidence/tests/verdict';
import { folder } from '../../support/scratch';

const SETTING = { folder: '/shop', tail: '', mask: (text) => text };
const readReport = (path, failed = false) => junit.readReport(path, { failed, folder: '/shop', text: '' });
const verdictOn = (results, match, setting) =>
  verdicts.verdictOn(results, { match, baseline: null }, setting);
const saved = (runner) => join(__dirname, 'reports', `${runner}.xml`);
const read = (content) => readReport(folder({ 'report.xml': content }).path('report.xml'));

describe('a JUnit report', () => {
  for (const [runner, place, message] of [
    ['vitest', 'cart.test.mjs:5', 'expected 4 to be 5'],
    ['pytest', 'test_cart.py:6', 'assert (2 + 2) == 5'],
    ['gotestsum', 'cart_test.go:6', 'got 4, want 5'],
    ['junit', 'CheckoutTest.java:5', 'expected: <5> but was: <4>'],
  ]) {
    it(`from ${runner} gives each kind of verdict, and a failure's name, message and place`, () => {
      const on = (match) => verdictOn(readReport(saved(runner)).value, match, SETTING);
      assert.deepEqual([on('declined').verdict, on('declined').tests.length], ['passed', 1]);
      const { verdict, output } = on('totals');
      assert.equal(verdict, 'failed');
      assert.match(output.split('\n')[0], new RegExp(`totals.the.cart.* \\(${place}\\)$`));
      assert.ok(output.includes(message), output);
      assert.doesNotMatch(output, /org\.junit\.jupiter/);
      assert.match(on('refunds').message, /skipped test proves nothing/);
      assert.match(on('gift wrap').message, /No test's name contains "gift wrap"/);
      for (const match of ['refunds', 'gift wrap', null]) assert.equal(on(match).verdict, 'failed');
    });
  }

  it('is matched across a suite and its test, however they are joined', () => {
    const { value } = read('<testsuite><testcase classname="a.js" name="cart &gt; totals"/></testsuite>');
    for (const match of ['cart totals', 'cart > totals', 'a.js › cart > totals'])
      assert.equal(verdictOn(value, match, SETTING).verdict, 'passed', match);
  });

  it('is never read as sound when it is cut short', () => {
    const whole = readFileSync(saved('vitest'), 'utf8').trimEnd();
    for (let end = 0; end < whole.length; end += 7)
      assert.equal(read(whole.slice(0, end)).ok, false, `${end}`);
  });

  it('keeps each character of a report that is read in many pieces', () => {
    const names = Array.from({ length: 9000 }, (_, i) => `${i}€€😀😀`);
    const text = `\ufeff<testsuite>${names.map((name) => `<testcase name="${name}"/>`).join('')}</testsuite>`;
    for (const content of [text, Buffer.from(text, 'utf16le'), Buffer.from(text, 'utf16le').swap16()])
      assert.deepEqual(
        read(content).value.tests.map(({ title }) => title.at(-1)),
        names,
      );
  });

  it('may be UTF-16, or have a byte-order mark', () => {
    const text = `\ufeff${readFileSync(saved('pytest'), 'utf8')}`;
    for (const content of [Buffer.from(text), Buffer.from(text, 'utf16le')])
      assert.deepEqual(read(content), readReport(saved('pytest')));
  });

  it('fails for a suite that could not be set up, a test that was not run, and no test at all', () => {
    for (const inside of [
      '<testcase name="a"/><error message="no database"/>',
      '<testcase name="a" status="notrun"/>',
      '',
    ])
      assert.equal(
        verdictOn(read(`<testsuite name="s">${inside}</testsuite>`).value, null, SETTING).verdict,
        'failed',
      );
  });

  it('fails as a whole when it only counts an error, as for a Go package that did not build', () => {
    const text = '<testsuites errors="1"><testsuite><testcase name="TestCart"/></testsuite></testsuites>';
    const { value } = readReport(folder({ 'report.xml': text }).path('report.xml'), true);
    const { verdict, output } = verdictOn(value, null, { ...SETTING, tail: 'undefined: total' });
    assert.deepEqual([verdict, output], ['failed', 'undefined: total']);
    assert.equal(verdictOn(value, 'Cart', SETTING).verdict, 'passed');
  });

  it('is refused when it is other XML, or expands entities', () => {
    assert.match(read('<coverage><testcase name="a"/></coverage>').message, /not JUnit/);
    assert.match(read('<!DOCTYPE a [<!ENTITY b "c">]><testsuite name="&b;"/>').message, /not well-formed/);
  });

  it('is found by path, folder or glob', () => {
    const files = {
      'a/out/x.xml': '',
      'a/out/y.txt': '',
      'b/out/x.xml': '',
      'node_modules/out/x.xml': '',
      'odd [1].xml': '',
    };
    const { dir } = folder(files);
    const find = (pattern) => [...findReports(dir, pattern).keys()].map((path) => path.slice(dir.length + 1));
    assert.deepEqual(find('**/out/*.xml'), ['a/out/x.xml', 'b/out/x.xml']);
    assert.deepEqual(find('./a/*/x.xml'), ['a/out/x.xml']);
    assert.deepEqual(find('a/out'), ['a/out/x.xml']);
    assert.deepEqual(find('odd [1].xml'), ['odd [1].xml']);
    assert.deepEqual(find('none/*.xml'), []);
  });
});
