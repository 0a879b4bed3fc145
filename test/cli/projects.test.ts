import assert from 'node:assert/strict';
import { describeProject } from '../../cli/projects/project';
import { pawl } from '../support/pawl';
import { folder, repository } from '../support/scratch';

const IGNORE = { '.gitignore': 'node_modules\ndist\n.env\n.venv\ndata\n' };
const PASSING = "require('node:test')('adds', () => {});\n";
const manifest = (scripts, rest = {}) => ({
  'package.json': JSON.stringify({ name: 'shop', scripts, ...rest }),
});
const node = (test, files = {}) => ({ ...manifest({ test }), 'test/a.js': PASSING, ...files });
const testsOf = (files) => describeProject(repository({ ...IGNORE, ...files }).dir).tests;

const BUILD = 'mkdir -p dist && cp src.js dist/index.js';
const JEST = manifest({ test: 'jest' }, { devDependencies: { 'jest-junit': '1' } });
const PYTEST = { 'pytest.ini': '', 'test_a.py': '' };
const DEPENDENT = manifest({ test: 'mocha' }, { devDependencies: { mocha: '1' } });
const LOCK = { 'package-lock.json': '{"packages":{"node_modules/mocha":{}}}' };

describe('what is known of a project', () => {
  for (const [name, files, expected] of [
    ['node --test', node('node --test'), /^npm run test -- --test-reporter=junit/],
    ['node --test with files', node('node --test test/*.js'), /^NODE_OPTIONS=.* npm run test$/],
    [
      'mocha behind wrappers',
      node('tsc && A=1 c8 -r text mocha --exit'),
      /^npm run test -- --reporter xunit/,
    ],
    ['Vitest under pnpm', node('vitest', { 'pnpm-lock.yaml': '' }), /^pnpm run test --reporter=default/],
    ['Jest with jest-junit', node('', JEST), /^JEST_JUNIT_OUTPUT_FILE=/],
    [
      'pytest in a virtualenv',
      { ...PYTEST, '.venv/pyvenv.cfg': '', '.venv/bin/python': '' },
      /^.venv\/bin\/python/,
    ],
    ['gotestsum', { 'go.mod': 'tool gotest.tools/gotestsum\n', 'a_test.go': '' }, /^go tool gotestsum/],
    [
      'nextest',
      { 'Cargo.toml': '', 'a.rs': '', '.config/nextest.toml': '[profile.ci.junit]\npath = "j.xml"\n' },
      /^cargo nextest run --profile ci$/,
    ],
    ['Maven', { 'pom.xml': '', mvnw: '', 'src/test/A.java': '' }, /^.\/mvnw/],
    ['Gradle', { 'build.gradle': '', 'src/test/A.java': '' }, /^gradle cleanTest test/],
    ['RSpec', { Gemfile: 'gem "rspec_junit_formatter"', 'spec/a_spec.rb': '' }, /RspecJunitFormatter/],
  ])
    it(`has a report for ${name}`, () => assert.match(testsOf(files).runner.run, expected));

  it('has no report where the flags would not reach a runner that writes one', () => {
    for (const script of [
      'jest',
      'mocha && eslint .',
      'mocha | tee log',
      'node --test --test-reporter=tap',
      'npm run test',
    ])
      assert.equal(testsOf(node(script)).runner, null, script);
    assert.equal(testsOf(manifest({ test: 'node --test' })).runner, null);
    assert.equal(testsOf({ 'go.mod': '', 'a_test.go': '' }).runner, null);
  });

  it('finds skipped tests, and nothing that only looks like one', () => {
    const skipsIn = (text) => testsOf(node('mocha', { 'test/a.js': text })).skipsIn;
    for (const text of ["it.skip('a', f)", "it('a')", 'this.skip()', "test('a', { todo: true }, f)"])
      assert.equal(skipsIn(text), 'test/a.js', text);
    for (const text of [
      "// it.skip('a', f)",
      "it('has it.skip(', f)",
      "it('a', () => find({ skip: 2 }).skip(1))",
      "/a/.test('a')",
    ])
      assert.equal(skipsIn(text), null, text);
  });

  for (const [name, files, expected] of [
    ['a lockfile', { ...DEPENDENT, ...LOCK, '.env': 'A=1' }, { setup: 'npm ci', copy: ['.env'] }],
    [
      'a script that may install git hooks',
      { ...manifest({ test: 'x', prepare: 'husky' }), ...LOCK },
      { setup: 'CI=true HUSKY=0 npm ci', copy: [] },
    ],
    ['no lockfile', DEPENDENT, /no lockfile/],
    ['a stale lockfile', { ...DEPENDENT, 'package-lock.json': '{}' }, /does not name the dependency mocha/],
    ['a package added by hand', { ...DEPENDENT, ...LOCK, 'node_modules/a/a.js': '' }, /node_modules\/a/],
    ['ignored data', node('mocha', { 'data/big.csv': '' }), /would lack data/],
    ['a virtualenv', { ...PYTEST, '.venv/pyvenv.cfg': '', '.venv/bin/python': '' }, /make .venv again/],
  ])
    it(`knows what a fresh worktree needs, with ${name}`, () => {
      const { clean } = testsOf(files);
      if (expected instanceof RegExp) assert.match(clean.obstacle, expected);
      else assert.deepEqual(clean, expected);
    });
});

describe('the pipeline that init writes', () => {
  const built = { ...manifest({ build: BUILD, test: 'node --test' }), 'src.js': '' };
  for (const [name, make, files, code] of [
    [
      'a skipped test',
      repository,
      node('node --test', { 'test/b.js': "const test = require('node:test'); test.skip('b');" }),
      0,
    ],
    ['a red test', repository, node('node --test', { 'test/b.js': 'throw 1;' }), 1],
    ['tests of a build', repository, { ...built, 'test/a.js': `require('../dist');${PASSING}` }, 0],
    [
      'tests that find a build by themselves',
      repository,
      { ...built, 'test/a.js': `require('..' + '/dist');${PASSING}` },
      0,
    ],
    [
      'a stray package',
      repository,
      node('node --test test/a.js', {
        'node_modules/z/index.js': '',
        'test/a.js': `require('z');${PASSING}`,
      }),
      0,
    ],
    ['no repository', folder, node('node --test'), 0],
  ])
    it(`${code === 0 ? 'passes' : 'fails'} with ${name}`, async () => {
      const scratch = make({ ...IGNORE, ...files });
      await pawl(scratch, 'init');
      assert.deepEqual((await pawl(scratch, 'validate', '--format', 'json')).json, { diagnostics: [] });
      const result = await pawl(scratch, 'run', '--json');
      assert.deepEqual([result.code, result.json.cautions], [code, []], result.all);
    });
});
