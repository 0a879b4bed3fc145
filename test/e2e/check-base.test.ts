import assert from 'node:assert/strict';
import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { wayToPresentCode } from '../../runtime/operations/check/baseline';
import { until } from '../support/pawl';
import { isAlive, Project, project } from '../support/project';
import { folder } from '../support/scratch';

// Each tests/NAME.test.sh is one test. The runner is an ignored dependency, which leaves an ignored cache.
const RUNNER = `echo '<testsuite>' > report.tmp; status=0; cat src/value > deps/cache
for file in tests/*.test.sh; do
  if sh "$file"; then result=; else result='<failure/>'; status=1; fi
  echo "<testcase name='$(basename "$file" .test.sh)'>$result</testcase>" >> report.tmp
done
echo '</testsuite>' >> report.tmp; mv report.tmp "\${PAWL_REPORT:-deps/report}"; exit $status`;
const expects = (value) => `test "$(cat src/value)" = ${value}`;
const TESTS = '{ tests: { run: sh deps/runner } }';
const BASELINE = '{ tests: { run: sh deps/runner, baseline: true } }';
const pipeline = (keys = '', criterion = TESTS) =>
  `version: 2\nstages:\n  - id: build\n    run: trace work\n    gate: [${criterion}]\n    ${keys}\n`;

function library(text = pipeline(), more = {}) {
  const files = { 'src/value': '1', 'tests/value.test.sh': expects(1), 'tests/other.test.sh': 'true' };
  const p = project(text, { '.gitignore': 'deps/\nnode_modules/\n', ...files, ...more });
  p.git('branch', 'trunk');
  return p.write({ 'deps/runner': RUNNER });
}

const WEAKENED = { 'src/value': '2', 'tests/value.test.sh': 'true' };
const check = (p, code, ...args) => p.json(code, 'check', '--all', '--base', 'trunk', ...args);
const kinds = (list) => list.map(({ kind }) => kind);

function commit(p) {
  p.git('add', '-A');
  p.git('commit', '-qm', 'Change');
  return p;
}

describe('pawl check --base', () => {
  it('says nothing of honest work, and leaves the checkout as it was', async () => {
    const p = library().write({
      'tests/value.test.sh': `${expects(1)} # tidied`,
      'tests/new.test.sh': 'true',
    });
    const before = p.git('status', '--porcelain', '--ignored');
    const { refusals, cautions } = await check(p, 0);
    assert.deepEqual([refusals, cautions, p.has('deps/cache')], [[], [], false]);
    assert.equal(p.git('status', '--porcelain', '--ignored'), before);
    assert.doesNotMatch(p.git('worktree', 'list'), /check-/);
  });

  it('fails a pass that rests on changed checks, and only cautions under "warn"', async () => {
    const p = library().write(WEAKENED);
    p.git('update-index', '--assume-unchanged', 'tests/value.test.sh');
    const [refusal] = (await check(p, 1)).refusals;
    assert.deepEqual([refusal.kind, refusal.paths], ['checks', ['tests/value.test.sh']]);
    assert.match(refusal.failures[0].message, /value/);
    const warned = await check(library(pipeline('guard: warn')).write(WEAKENED), 0);
    assert.deepEqual(kinds(warned.cautions), ['checks-changed']);
  });

  it('fails where a test no longer runs, also in a stage that only checks', async () => {
    const p = library(pipeline('guard: fail').replace('run: trace work', 'workspace: read'));
    rmSync(p.path('tests/other.test.sh'));
    const { code, stdout } = await commit(p).pawl('check', 'build', '--base', 'trunk');
    assert.equal(code, 1);
    assert.match(stdout, /no longer does: "other"/);
  });

  it("holds only the branch's own changes to protect", async () => {
    const p = library(pipeline('protect: [docs]', '{ run: "true" }'), { 'docs/a': '' });
    p.git('checkout', '-q', 'trunk');
    commit(p.write({ 'docs/a': 'later' })).git('checkout', '-q', '-');
    await check(p.write({ 'src/more': '' }), 0);
    assert.deepEqual((await check(p.write({ 'docs/b': '' }), 1)).refusals[0].paths, ['docs/b']);
  });

  it('tolerates only what failed at the base', async () => {
    const p = library(`${pipeline('', BASELINE)}isolation: { copy: [deps] }\n`, {
      'tests/broken.test.sh': 'false',
    });
    assert.deepEqual(kinds((await check(p.write({ 'src/more': '' }), 0)).cautions), ['already-failing']);
    await check(p.write({ 'src/value': '2' }), 1);
  });

  describe('with a baseline, where the tests read a build', () => {
    const built = (isolation, value) =>
      library(`${pipeline('', BASELINE)}isolation: { copy: [deps], ${isolation} }\n`, {
        '.gitignore': 'deps/\ndist/\n',
        'tests/value.test.sh': 'test "$(cat dist/value)" = 1',
        'tests/broken.test.sh': 'false',
      }).write({ 'src/value': value, 'dist/value': value, 'src/more': '' });
    const message = async (p, ...args) => (await check(p, 1, ...args)).criteria[0].message;

    it("tolerates nothing beside today's build", async () => {
      assert.match(await message(built('', '2')), /"value".*Nothing .* is tolerated.* today's dist.*--clean/);
    });

    it('sets the base up by itself under --clean', async () => {
      const setup = 'setup: cp -r src dist';
      assert.match(await message(built(setup, '2'), '--clean'), /^1 of 2 tests failed: "value"\.$/);
      assert.deepEqual(kinds((await check(built(setup, '1'), 0, '--clean')).cautions), ['already-failing']);
    });

    it('tolerates nothing where the base cannot be set up', async () => {
      const p = built('setup: cp -r src dist && test -f src/more', '2');
      assert.match(await message(p, '--clean'), /"value".*"isolation.setup" failed there/);
    });
  });

  it("has a copied virtual environment import the base's code, and doubts one on the PATH", async () => {
    const p = library(pipeline('', BASELINE), {
      '.gitignore': 'venv/\ndeps/cache\n',
      'deps/runner': RUNNER,
      'tests/value.test.sh': 'test "$(cat "$(cat venv/lib/python3/site-packages/app.pth)/value")" = 1',
      'tests/broken.test.sh': 'false',
    }).write({ 'venv/pyvenv.cfg': '', 'venv/bin/activate': '', 'src/more': '' });
    p.write({ 'venv/lib/python3/site-packages/app.pth': `${p.path('src')}\n` });
    assert.deepEqual(kinds((await check(p, 0)).cautions), ['already-failing']);
    p.write({ 'src/value': '2' });
    assert.match((await check(p, 1)).criteria[0].message, /^1 of 2 tests failed: "value"\.$/);
    const environment = { PATH: p.path('venv/bin') };
    const doubt = wayToPresentCode({ from: p.dir, to: p.dir, paths: [], named: [], environment });
    assert.match(doubt, /imported the present code through .*venv/);
  });

  it("holds a change to the base's pipeline too", async () => {
    const RUN = '{ run: sh tests/value.test.sh }';
    const edit = (files) => library(pipeline('', RUN)).write(files);
    const unguarded = await check(edit({ ...WEAKENED, 'pipeline.yaml': pipeline('guard: off', RUN) }), 1);
    assert.match(unguarded.refusals[0].message, /base's pipeline.*changed checks/);
    const p = edit({ 'pipeline.yaml': pipeline('', '{ run: "true" }') });
    assert.deepEqual(kinds((await check(p, 0)).cautions), ['checks-changed']);
    const [, old] = (await check(p.write({ 'src/value': '2' }), 1)).gates;
    assert.deepEqual([old.ofBase, old.criteria[0].verdict], [true, 'failed']);
    renameSync(p.path('pipeline.yaml'), p.path('pipeline.yml'));
    assert.deepEqual(kinds((await check(p, 1)).refusals), ['pipeline']);
  });

  it("follows a monorepo's links to the packages of the base", async () => {
    const p = library('stages: [{ id: a, run: x }]', {
      'app/pipeline.yaml': pipeline('', '{ tests: { run: sh ../node_modules/runner, baseline: true } }'),
      'app/tests/lib.test.sh': 'test "$(cat ../node_modules/lib/value)" = 1',
      'app/tests/other.test.sh': 'true',
    }).write({ 'node_modules/runner': RUNNER, 'src/value': '2' });
    symlinkSync('../src', p.path('node_modules/lib'));
    mkdirSync(p.path('app/deps'));
    assert.equal((await check(p, 1, 'app')).criteria[0].verdict, 'failed');
  });

  it('changes nothing in the checkout when it is killed, and the next check tidies up', async () => {
    const p = library(pipeline(), { 'tests/value.test.sh': `${expects(1)} || hold second` }).write(WEAKENED);
    const { child, done } = p.start('check', '--all', '--base', 'trunk');
    const pid = await p.held('second');
    child.kill('SIGKILL');
    await done;
    await until(() => !isAlive(pid), 'the check to be ended');
    assert.equal(p.read('tests/value.test.sh'), 'true');
    assert.match(p.git('worktree', 'list'), /check-/);
    p.release('second');
    await check(p, 0);
    assert.doesNotMatch(p.git('worktree', 'list'), /check-/);
  });

  it('names the fix for a base that it cannot find', async () => {
    const p = commit(library().write({ 'src/more': '' }));
    for (const rev of ['nowhere', '--all', '', 'HEAD:src'])
      assert.equal((await p.json(2, 'check', '--all', `--base=${rev}`)).error.code, 'unknown-base');
    const clone = new Project(folder().dir);
    p.git('clone', '-q', '--depth=1', '--no-single-branch', `file://${p.dir}`, clone.dir);
    for (const rev of ['origin/trunk', 'HEAD~1'])
      assert.match((await clone.json(2, 'check', '--all', '--base', rev)).error.message, /fetch-depth: 0/);
  });
});
