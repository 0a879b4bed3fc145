import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { allFixtures, applyEdits, diagnose, HAS_SHELLCHECK, MAIN, said, unmark } from './catalog';
import { stage, work } from './fixtures';
import { planOf } from './support';

/** The text after its first fix, and then the next, until there is none. */
function fixed(text, others = {}, file = MAIN) {
  const files = { [MAIN]: text, ...others };
  for (let round = 0; round < 10; round++) {
    const found = diagnose('', files).find(({ fix }) => fix);
    if (!found) break;
    files[found.file] = applyEdits(files[found.file], found.fix.edits);
  }
  return files[file];
}

describe('fixes', () => {
  it('mend every fixture that has one, with either line ending, and cause no error', () => {
    const mended = new Set();
    for (const [code, fixtures] of allFixtures()) {
      if (code === 'shellcheck' && !HAS_SHELLCHECK) continue;
      for (const [[marked, , , others], ending] of fixtures.flatMap((each) => [
        [each, '\n'],
        [each, '\r\n'],
      ])) {
        const files = { [MAIN]: unmark(marked).replaceAll('\n', ending), ...others };
        const [{ file, fix }] = diagnose(code, files);
        if (!fix) continue;
        const text = applyEdits(unmark(files[file]), fix.edits);
        const left = diagnose(code, { ...files, [file]: text });
        assert.equal(
          said(left.filter((found) => found.code === code || found.severity === 'error')),
          '',
          text,
        );
        if (file === MAIN && ending === '\r\n') assert.doesNotMatch(text, /(?<!\r)\n/);
        mended.add(code);
      }
    }
    const expected =
      `unknown-key bad-value cut-text unknown-stage unknown-agent bad-glob expression-syntax expression-name
      expression-type expression-in-script unfinished-stage undeclared-effect skippable-approval
      needs-quotes tab-indent bad-alias bad-program misplaced-key`.split(/\s+/);
    assert.deepEqual(
      expected.filter((code) => !mended.has(code)),
      [],
    );
  });

  for (const [before, after] of [
    [stage('run: echo "a: #b" c: d # why'), stage(`run: 'echo "a: #b" c: d' # why`)],
    [stage('run: ! grep x y'), stage('run: "! grep x y"')],
    [stage('run: "dir C:\\work\\new"'), stage("run: 'dir C:\\work\\new'")],
    [
      stage('run: [echo, a ${{ run["id"] }}, "b", ${{ attempt }} ]'),
      stage(`run: [echo, 'a \${{ run["id"] }}', "b", "\${{ attempt }}" ]`),
    ],
    ['stages:\n\t- id: a\n\t\trun: make\n', 'stages:\n  - id: a\n    run: make\n'],
    [
      'stages:\n  - id: a\n\tcwd: x\n    run: |\n      a\n      \tb\n',
      'stages:\n  - id: a\n    cwd: x\n    run: |\n      a\n      \tb\n',
    ],
    [work('protect: [*.ts, **/b]'), work('protect: ["*.ts", "**/b"]')],
    [stage('run: [npm run test:unit, --x]'), stage('run: [npm, run, test:unit, --x]')],
    [stage('run:', '  - npm test'), stage('run:', '  - npm', '  - test')],
    [stage('run: [ -f x ]'), stage('run: "[ -f x ]"')],
    [
      work('retry:', '  gate:', '  - run: x', '  attempts: 2', 'cwd: x'),
      work('retry:', '  attempts: 2', 'gate:', '- run: x', 'cwd: x'),
    ],
    [work('attempts: 3'), work('retry:', '  attempts: 3')],
    [work('timeout: 30'), work('timeout: 30s')],
    [work('working-directory: src'), work('cwd: src')],
    [work('if: ${{ run.id + "a" }} == "b"'), work(`if: (run.id + "a") == "b"`)],
    [work(`if: "stage['paht'] != ''"`), work(`if: "stage['path'] != ''"`)],
    [stage('run: git push'), stage('effect: idempotent', 'run: git push')],
    [
      'stages:\n  - run: npm publish\n    id: a\n',
      'stages:\n  - effect: once\n    run: npm publish\n    id: a\n',
    ],
    [stage('run: echo ${{ run.id }}'), stage('env:', '  RUN_ID: "${{ run.id }}"', 'run: echo "$RUN_ID"')],
    [
      stage('env: { ID: "${{run.id}}" }', 'run: echo ${{ run.id }}'),
      stage('env: { ID: "${{run.id}}" }', 'run: echo "$ID"'),
    ],
    [
      `inputs:\n  a:\n    required: true\n    type: string\n${work()}`,
      `inputs:\n  a:\n    type: string\n${work()}`,
    ],
    [
      `inputs:\n  a:\n    required: true # by law\n    type: string\n${work()}`,
      `inputs:\n  a:\n    # by law\n    type: string\n${work()}`,
    ],
    [
      `inputs: { a: staging, b: lint, c: 3, d: true, e: stirng, f: int }\n${work()}`,
      `inputs: { a: { default: staging }, b: { default: lint }, c: { type: number, default: 3 }, d: { type: boolean, default: true }, e: string, f: number }\n${work()}`,
    ],
    [stage('run:', '- npm ci', '- npm test'), stage('run: |', '  npm ci', '  npm test')],
    [
      `${work()}  - { id: b, run: x, needs: [] }\n  - id: c\n    ask: \${{ stages.b.status }}\n    needs: [ # first\n      a ]\n`,
      `${work()}  - { id: b, run: x, needs: [] }\n  - id: c\n    ask: \${{ stages.b.status }}\n    needs: [ # first\n      a, b ]\n`,
    ],
    [stage("ask: It's {{ run.id }},", '  so go on?'), stage("ask: 'It''s ${{ run.id }},", "  so go on?'")],
    [
      stage(`run: echo '{"a":\${run.id}}' {{ attempt }}`),
      stage(
        'env:',
        '  ATTEMPT: "${{ attempt }}"',
        '  RUN_ID: "${{ run.id }}"',
        `run: echo '{"a":'"$RUN_ID"'}' "$ATTEMPT"`,
      ),
    ],
    [
      work('gate:', '  - run: |', '      t $PAWL_REPORT', '    timeout: 1m'),
      work('gate:', '  - tests:', '      run: |', '        t $PAWL_REPORT', '    timeout: 1m'),
    ],
  ])
    it(`turn ${JSON.stringify(before)} into what was meant`, () => assert.equal(fixed(before), after));

  it('edit the file of a prompt, and the names given to another pipeline', () => {
    const text = `agents: { coder: { use: claude } }\n${stage('prompt-file: task.md')}`;
    assert.equal(fixed(text, { 'task.md': 'Note: ${{ feedbak }}\n' }, 'task.md'), 'Note: ${{ feedback }}\n');
    const used = { 'b.yaml': `inputs: { version: string }\n${work()}` };
    assert.match(fixed(stage('uses: b.yaml', 'with: { verison: a }'), used), /\{ version: a \}/);
  });

  for (const [why, text] of [
    [
      'two names are as near',
      'stages: [{ id: ab, run: x }, { id: ac, run: x }, { id: z, run: x, needs: ad }]',
    ],
    ['the unquoted text goes on below', stage('run: ! grep', '  x y')],
    ['an alias is like no anchor and no glob', work('cwd: *nothing')],
    ['only a shell could split the words', stage('run: [make && make test]')],
    ['the owner has the misplaced key already', work('cwd: a', 'retry:', '  attempts: 2', '  cwd: b')],
    ['a tab could stand for several indents', `${work('retry:', '  attempts: 2')}\tdelay: 1s\n`],
    [
      'a name is only the start of the value',
      `${work()}  - { id: build, run: x }\n  - { id: c, run: x, needs: "build, tset" }\n`,
    ],
    ['a word is only the start of the value', work('effect: once for each release')],
    ["an output's value is near a type's name", work('outputs: { a: staging }')],
    ['the items of a list are commands', stage('run: [npm ci, npm test]')],
    ['the key is already there', work('rnu: again')],
    ['the value would have to change too', work('continue-on-error: true')],
    ['"once" would clash with "retry"', stage('run: npm publish', 'retry: 2')],
    ['the script is not for sh', stage('shell: python', 'run: print(${{ attempt }})')],
    ['the shell would not expand it', stage('run: |', "  cat <<'E'", '  ${{ attempt }}', '  E')],
    [
      'another stage runs the same script',
      `${stage('run: &say echo ${{ attempt }}')}  - { id: b, run: *say }\n`,
    ],
    [
      'another stage merges this one',
      'stages:\n  - &a\n    id: a\n    run: echo ${{ attempt }}\n  - { <<: *a, id: b, env: {} }\n',
    ],
    ['bash would run it', stage('run: echo $(( ${{ run.id }} ))')],
    [
      'other stages share the "env"',
      `x-env: &env { A: b }\n${stage('env: *env', 'run: echo ${{ attempt }}')}`,
    ],
  ])
    it(`are not offered where ${why}`, () =>
      assert.deepEqual(
        diagnose('', { [MAIN]: text }).map(({ fix }) => fix),
        [undefined],
      ));
});

describe('an expression that is moved to "env"', () => {
  const VALUE = `a  'b' "$(c)" *`;
  const INPUT = 'inputs: { path: string }\n';
  const E = '${{ inputs.path }}';

  /** What the stage's last command prints, with a value that the shell must not touch. */
  function printed(text) {
    const [{ work: own, gate, env }] = planOf(fixed(INPUT + text)).stages;
    const { script } = (gate[0]?.evidence ?? own).command;
    const values = Object.entries(env).map(([name, [part]]) => [name, part.cel ? VALUE : part]);
    const options = { env: { PATH: process.env.PATH, ...Object.fromEntries(values) }, encoding: 'utf8' };
    return spawnSync('sh', ['-c', script], options).stdout.trimEnd().replaceAll(VALUE, '@');
  }

  for (const [text, expected] of [
    [stage(`run: echo ${E} "${E}s" '${E}' 'a ${E} b'`), '@ @s @ a @ b'],
    [stage(`run: "echo \\"${E}\\" ${E}"`), '@ @'],
    [stage(`run: 'echo ''it ${E}'''`), 'it @'],
    [stage('run: >', '  echo one', `  ${E}`).replaceAll('\n', '\r\n'), 'one @'],
    [stage('run: |', '  cat <<E', `  it's ${E}_1`, '  E', `  echo "$(echo ${E})"`), "it's @_1\n@"],
    [stage('env:', '  THE_PATH: mine', `run: echo "$THE_PATH" ${E}`), 'mine @'],
    [stage('env: {}', 'run: |', '  echo ${{ inputs.path + "" }} ${{ \'\' + inputs.path }}'), '@ @'],
    [`stages: [{ id: a, run: "echo ${E}" }]`, '@'],
    [`stages: [{ id: a, env: { A: b }, run: "echo $A ${E}" }]`, 'b @'],
    [stage('gate:', '  - require: It shall print.', `    run: echo ${E}`), '@'],
  ])
    it(`keeps its value in ${JSON.stringify(text)}`, () => assert.equal(printed(text), expected));
});
