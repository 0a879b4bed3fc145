import assert from 'node:assert/strict';
import { delimiter } from 'node:path';
import { shellcheck } from '../../cli/pipelines/shellcheck';
import { applyEdits, expectFixture, needsShellcheck } from '../compiler/catalog';
import { stage } from '../compiler/fixtures';
import { compileText } from '../compiler/support';
import { folder } from '../support/scratch';

const lint = (text, options?) => shellcheck(compileText(text).scripts, options);
const LOOSE = stage('run: rm $A');

/** A PATH on which ShellCheck is this script. */
function pathWith(script) {
  const { dir } = folder({ shellcheck: `#!/bin/sh\n${script}\n` }).executable('shellcheck');
  return { PATH: `${dir}${delimiter}${process.env.PATH}` };
}

describe('ShellCheck', () => {
  describe('where it is installed', () => {
    before(needsShellcheck);

    for (const [style, marked] of Object.entries({
      'plain text over two lines': stage('run: echo é &&', '  echo «$A»'),
      'single quotes': stage(`run: 'echo ''😀'' «$A»'`),
      'double quotes': stage('run: "echo \\"\\u00e9\\"\\n\\techo «$A»"'),
      'a literal block': stage('run: | # note', '  #!/bin/bash', '', '  \techo 😀\t«$A»'),
      'a folded block with CRLF': stage('run: >-', '  echo one', '  two «$A»').replaceAll('\n', '\r\n'),
      'an anchor': `x-a: &a echo «$A»\nstages: [{ id: a, run: *a }, { id: b, run: *a }]`,
      'a hook': `hooks: { stop: rm «$A» }\n${stage('run: make')}`,
    })) {
      it(`places and mends a finding in ${style}`, () => {
        expectFixture('shellcheck', [marked, /^SC2086/]);
        const text = marked.replace(/[«»]/g, '');
        const after = compileText(applyEdits(text, lint(text).diagnostics[0].fix.edits));
        assert.equal(
          after.scripts[0].node.text,
          compileText(text).scripts[0].node.text.replace('$A', '"$A"'),
        );
      });
    }

    it('knows how a script is run, and what is set for it', () => {
      const script = [
        'run: |',
        '  # shellcheck disable=SC2086',
        '  cd app',
        '  . ./env',
        '  A=1',
        '  echo "$token" $B',
        '  echo $C',
      ];
      assert.deepEqual(lint(stage('secrets: token', 'env: { A: b }', ...script)), { diagnostics: [] });
      assert.match(lint(stage('shell: bash -x', 'run: cd app; make')).diagnostics[0].message, /^SC2164/);
    });

    it('places a syntax error inside its script', () => {
      const { diagnostics } = lint(stage('run: |', '  if true; then', '    make', 'name: b'));
      assert.ok(diagnostics.length > 0);
      for (const { line, endLine } of diagnostics) assert.ok(line >= 4 && endLine <= 5);
    });
  });

  it('is started once for many scripts', () => {
    const calls = folder();
    const env = pathWith(`echo $# >> '${calls.path('log')}'; echo '{"comments":[]}'`);
    lint(`stages: [${[1, 2, 3, 3].map((n, at) => `{ id: s${at}, run: make ${n} }`)}]`, { env });
    assert.equal(calls.read('log'), '7\n');
  });

  it('finds nothing where it is not installed', () => {
    assert.deepEqual(lint(LOOSE, { env: { PATH: folder().dir } }), { diagnostics: [] });
  });

  it('says so when it hangs or breaks', () => {
    assert.match(lint(LOOSE, { env: pathWith('exec sleep 60'), timeoutMs: 50 }).failure, /too long/);
    assert.match(lint(LOOSE, { env: pathWith('echo "no memory" >&2; exit 251') }).failure, /no memory/);
    assert.match(lint(LOOSE, { env: pathWith('echo hello') }).failure, /not checked/);
  });
});
