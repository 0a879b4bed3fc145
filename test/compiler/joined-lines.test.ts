import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { applyEdits } from './catalog';
import { stage } from './fixtures';
import { compileText, planOf } from './support';

/** A script's lines are written with " ⏎ " between them. */
const script = (header, text) => stage(`run:${header}`, ...text.split(' ⏎ ').map((line) => `  ${line}`));
const found = (text) => compileText(text).diagnostics.filter(({ code }) => code.endsWith('-lines'));
const fixed = (text) => applyEdits(text, found(text)[0].fix.edits);

describe('lines that YAML joins', () => {
  const expect = (text, ...codes) =>
    assert.deepEqual(
      ['', ' >', ' >-'].map((header) => found(script(header, text))[0]?.code),
      codes,
    );

  for (const text of [
    'npm install ⏎ npm test',
    'npm ci --silent ⏎ npm test',
    'pip install -r requirements.txt ⏎ pytest',
    'pip install ruff ⏎ ruff check .',
    'sudo apt-get update ⏎ sudo apt-get install -y jq',
    'uv run ruff check ⏎ uv run pytest',
    'echo "Checking" ⏎ verify --all',
    '(cd a && make) ⏎ verify',
    'set -eu ⏎ verify',
    'export CI=1 ⏎ verify',
    'A=1 ⏎ echo $A',
    'chmod +x a.sh ⏎ ./a.sh',
    './lint.sh ⏎ ./test.sh',
    'verify a ⏎ verify b',
    'make ⏎ test -f out',
    'make && ⏎ make check ⏎ exit 1',
    'if test -f a; then ⏎ cat a ⏎ fi',
    'docker build ⏎ --tag a . ⏎ docker push a',
    'python -m venv v ⏎ . v/bin/activate',
  ])
    it(`are a warning in ${text}`, () => expect(text, 'joined-lines', 'joined-lines', 'joined-lines'));

  for (const text of [
    'apt-get install -y ⏎ curl ⏎ git ⏎ make',
    'pip install ⏎ pytest ⏎ ruff',
    'docker run --rm node ⏎ npm test',
    'shellcheck ⏎ a.sh ⏎ b.sh',
    'bash ci/with-limit.sh 60 ⏎ npm test',
    './gradlew check ⏎ assemble',
    'cargo ⏎ test',
    'esbuild a.ts --platform ⏎ node',
  ])
    it(`are at most a hint in ${text}`, () => expect(text, 'unclear-lines', 'unclear-lines', undefined));

  for (const text of [
    'pytest ⏎ --verbose ⏎ tests',
    'npm ci && ⏎ npm test',
    'npm ci ⏎ && npm test',
    'cat a | ⏎ grep b ⏎ > c',
    'make; ⏎ make check',
    'CI=1 ⏎ DEBUG=1 ⏎ npm test',
    'timeout 60 ⏎ npm test',
    'case $A in ⏎ a) ⏎ make;; ⏎ esac',
    '(cd a && make) ⏎ || exit 1',
    'uv run ⏎ pytest',
    'kubectl exec a -- ⏎ ls',
    'docker build ⏎ --tag a ⏎ .',
    'eslint ⏎ src/a.js ⏎ "b c.js" ⏎ $MORE',
    'git commit -m "Tidy and ⏎ make it quick"',
    'for a in b c; do ⏎ echo $a; ⏎ done',
    'verify ⏎   make',
    'npm ci ⏎  ⏎ npm test',
  ])
    it(`are no finding in ${text}`, () => expect(text, undefined, undefined, undefined));

  it('are no finding where double quotes continue a line, or hold its end', () => {
    assert.deepEqual(found(stage('run: "echo a \\', '  make"')), []);
    assert.deepEqual(found(stage('run: "make\\n', '  make check"')), []);
  });

  for (const [before, after] of [
    [
      stage('run: npm ci', '  npm test # all', 'cwd: a'),
      stage('run: | # all', '  npm ci', '  npm test', 'cwd: a'),
    ],
    [
      stage('run: # why', ' # first', '    make', '    make check'),
      stage('run: | # why', '    # first', '    make', '    make check'),
    ],
    [stage('run: &a "echo \\"a\\"', '  make"'), stage('run: &a |', '  echo "a"', '  make')],
    [stage("run: 'echo ''a''", "  make'"), stage('run: |', "  echo 'a'", '  make')],
    [script(' >- # why', '# a ⏎ make ⏎ -j2 ⏎ make b'), script(' |- # why', '# a ⏎ make \\ ⏎ -j2 ⏎ make b')],
    [script('', 'if a; then ⏎   b ⏎ fi'), script(' |', 'if a; then ⏎   b ⏎ fi')],
    [script('', 'echo "a ⏎ b" ⏎ make'), script(' |', 'echo "a b" ⏎ make')],
    [script(' >', 'cat <<E ⏎ - a ⏎ E ⏎ make'), script(' |', 'cat <<E ⏎ - a ⏎ E ⏎ make')],
    [
      script('', 'apt-get update ⏎ apt-get install ⏎ -y ⏎ jq ⏎ curl'),
      script(' |', 'apt-get update ⏎ apt-get install \\ ⏎ -y \\ ⏎ jq \\ ⏎ curl'),
    ],
    [script('', 'cd a ⏎ lint ⏎ verify'), script(' |', 'cd a ⏎ lint ⏎ verify')],
    [`${script('', 'cd a ⏎ make')}\n      make b\n`, `${script(' |', 'cd a ⏎ make')}\n      make b\n`],
    ['stages: [{ id: a, run: cd a\n    make }]\n', 'stages: [{ id: a, run: "cd a\\nmake" }]\n'],
  ])
    it(`are kept apart by the fix of ${JSON.stringify(before)}`, () => {
      assert.equal(fixed(before), after);
      assert.equal(fixed(before.replaceAll('\n', '\r\n')), after.replaceAll('\n', '\r\n'));
      assert.deepEqual(found(after), []);
    });

  it('hide a failure, which the fix brings out', () => {
    const text = script('', 'echo start ⏎ test -f no-such-file');
    const status = ({ stages }) => spawnSync('sh', ['-ec', stages[0].work.command.script]).status;
    assert.deepEqual([status(compileText(text).plan), status(planOf(fixed(text)))], [0, 1]);
  });
});
