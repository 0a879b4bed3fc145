import assert from 'node:assert/strict';
import { project } from '../support/project';

const RUNNERS = {
  "Node's runner": [
    "const { describe, it } = require('node:test');",
    'node --test --test-reporter=junit --test-reporter-destination="$PAWL_REPORT" cart.test.js',
  ],
  mocha: [
    '',
    `node "${require.resolve('mocha/bin/mocha.js')}" --no-config -R xunit -O output="$PAWL_REPORT" cart.test.js`,
  ],
};

const SUITE = `const assert = require('node:assert');
describe('checkout', () => {
  it('keeps the cart after a declined card', () => {});
  it('totals the cart', () => {
    assert.equal(require('./total'), 5, 'the total is <wrong>');
  });
  it.skip('refunds an order', () => {});
});
`;

const PASSING = `echo '<testsuite><testcase name="a"/></testsuite>'`;
const gate = (...criteria) =>
  `stages:\n  - id: a\n    gate:\n${criteria.map((criterion) => `      - ${JSON.stringify(criterion)}\n`).join('')}`;

describe('tests as evidence', () => {
  for (const [name, [prelude, command]] of Object.entries(RUNNERS)) {
    const files = { 'cart.test.js': prelude + SUITE, 'total.js': 'module.exports = 4;' };
    const run = `trace ran; ${command}`;

    it(`from ${name} run once for all their criteria, and pass only where tests exist and pass`, async () => {
      const matches = ['declined card', 'totals', 'refunds', 'gift wrap', undefined];
      const p = project(gate(...matches.map((match) => ({ tests: { run, match } }))), files);
      const { criteria } = (await p.json(1, 'run')).stages[0];
      assert.deepEqual(
        criteria.map(({ verdict }) => verdict),
        ['passed', 'failed', 'failed', 'failed', 'failed'],
      );
      assert.deepEqual(criteria[0].tests, ['checkout › keeps the cart after a declined card']);
      assert.deepEqual(p.trace, ['ran']);
    });

    it(`from ${name} tell a retry the failed test's name, message and place`, async () => {
      const p = project(
        `stages:
  - id: a
    retry: 2
    run: cp "$PAWL_FEEDBACK" "$OUT/feedback"; echo "module.exports = 3 + $PAWL_ATTEMPT" > total.js
    gate: [${JSON.stringify({ tests: { run, match: 'totals' }, 'fails-first': true })}]`,
        files,
      );
      await p.json(0, 'run');
      assert.match(
        p.out.read('feedback'),
        /checkout › totals the cart \(cart\.test\.js:5\)\n[\s\S]*the total is <wrong>/,
      );
    });
  }

  describe("from Node's runner", () => {
    const node = (file, match) => ({
      tests: { run: RUNNERS["Node's runner"][1].replace('cart.test', file), match },
    });
    const prelude = "const { after, describe, test } = require('node:test');";

    it('do not pass on a failure that its report leaves out, or on a file with no test', async () => {
      const p = project(
        gate(
          node('parent', 'outer'),
          node('parent', 'says "hi"'),
          node('hook', 'outer'),
          node('empty'),
          node('sound', 'fine'),
        ),
        {
          'parent.js': `${prelude} test('outer', async (t) => { await t.test('a', () => {}); throw 1; });
            test('says "hi"', () => {}); test('other', () => { throw 1; });`,
          'hook.js': `${prelude} describe('outer', () => { after(() => { throw 1; }); test('a', () => {}); });`,
          'empty.js': '',
          'sound.js': `${prelude} describe('fine', () => test('a', () => {}));
            test('outer', (t) => t.test('b', (u) => u.test('c', () => { throw 1; })));`,
        },
      );
      const { criteria } = await p.json(1, 'check', 'a');
      assert.deepEqual(
        criteria.map(({ verdict }) => verdict),
        ['failed', 'passed', 'failed', 'failed', 'passed'],
      );
      assert.match(criteria[0].message, /failed outside its tests/);
      assert.match(criteria[3].message, /holds no test/);
    });

    it('fail for a file that exits before its tests, but not for a helper beside it', async () => {
      const run = 'node --test --test-reporter=junit --test-reporter-destination="$PAWL_REPORT"';
      const p = project(gate({ tests: { run } }), {
        'cart.js': '',
        'test/helper.js': `${prelude}\nexports.shared = () => {\n  test('shared', () => {});\n};`,
        'test/cart.js': `${prelude} require('../cart');\ntest('pays', () => {});`,
        'test/other.js': `${prelude} test('other', () => {});`,
      });
      await p.json(0, 'check', 'a');
      const [{ message, output }] = (await p.write({ 'cart.js': 'process.exit(0)' }).json(1, 'check', 'a'))
        .criteria;
      assert.match(message, /1 of 2 tests failed: "test.cart\.js"/);
      assert.match(output, /ended before any of its tests ran/);
    });

    it("show a long failure's name and place", async () => {
      const p = project(gate(node('long')), {
        'long.js': `${prelude} test('long', () => require('node:assert/strict').deepEqual([...'abcdefghijklmn'], []));`,
      });
      assert.match((await p.pawl('check', 'a')).stdout, /│ long \(long\.js:1\)/);
    });
  });

  it('fail on a report that the command did not write', async () => {
    const p = project(
      gate(
        { tests: { run: 'ls', report: 'old.xml' } },
        { tests: { run: 'ls', report: '*.xml' } },
        { tests: { run: 'ls' } },
        { tests: { run: `${PASSING} > old.xml`, report: 'old.xml' } },
      ),
      { 'old.xml': '<testsuite><testcase name="a"/></testsuite>\n' },
    );
    const [named, globbed, missing, rewritten] = (await p.json(1, 'run')).stages[0].criteria;
    for (const { message } of [named, globbed]) assert.match(message, /stale/);
    assert.match(missing.message, /no report to \$PAWL_REPORT/);
    assert.equal(rewritten.verdict, 'passed');
  });

  it("do not take one command's report for another's, or trust a command that was cut short", async () => {
    const p = project(
      gate(
        { tests: { run: `${PASSING} > "$PAWL_REPORT"` } },
        { tests: { run: 'ls' } },
        { tests: { run: `${PASSING} > "$PAWL_REPORT"; hold never` }, timeout: '300ms' },
      ),
    );
    const { criteria } = (await p.json(1, 'run')).stages[0];
    assert.deepEqual(
      criteria.map(({ verdict }) => verdict),
      ['passed', 'failed', 'failed'],
    );
    assert.match(criteria[2].message, /timed out/);
  });

  it('fail with no match where the command failed and no test did', async () => {
    const run = `${PASSING} > "$PAWL_REPORT"; echo teardown broke; exit 1`;
    const [all, matched] = (
      await project(gate({ tests: { run } }, { tests: { run, match: 'a' } })).json(1, 'run')
    ).stages[0].criteria;
    assert.deepEqual([all.verdict, all.output, matched.verdict], ['failed', 'teardown broke\n', 'passed']);
  });

  it('keep no secret that a report holds', async () => {
    const run = `echo "<testsuite><testcase name='$TOKEN'><failure>$TOKEN</failure></testcase></testsuite>" > "$PAWL_REPORT"`;
    const p = project(`secrets: TOKEN\n${gate({ tests: { run } })}`);
    p.env.TOKEN = 'hunter2-hunter2';
    const result = await p.json(1, 'run');
    assert.match(result.stages[0].criteria[0].output, /\*\*\*/);
    assert.throws(() => require('node:child_process').execFileSync('grep', ['-r', 'hunter2', result.dir]), {
      status: 1,
    });
  });
});
