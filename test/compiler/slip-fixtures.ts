// Fixtures for slips of the hand that YAML accepts.
import { type Fixture, near, stage, work } from './fixtures';

const check = (...lines: string[]) =>
  work('gate:', '  - require: The tests shall pass.', ...lines.map((line) => `    ${line}`));
const lines = (marked: string, key: string): Fixture => near(marked, /never runs/, `${key}\n`, `${key} |\n`);

const CODER = 'agents: { coder: { use: claude } }\n';
const INPUT = 'inputs: { x: string }\n';
const asked = (text: string, ...more: string[]) => CODER + stage(...more, 'prompt: |', `  ${text}`);
const each = (text: string) => asked(text, 'for-each: [a, b]');
const braces = (marked: string, to = '${{ inputs.x }}'): Fixture =>
  near(marked, /not an expression/, /«(.*)»/.exec(marked)[1], to);
const hook = (name: string, script: string) => `hooks:\n  ${name}: ${script}\n${work()}`;

export const SLIP_FIXTURES: Record<string, Fixture[]> = {
  'joined-lines': [
    lines(check('run:', '  echo Testing', '  «npm test»'), '  run:'),
    lines(stage('run:', '  npm ci', '  «npm test»'), 'run:'),
    lines(check('tests:', '  run:', '    cd app', '    «./test»'), '    run:'),
    lines(work('effect: once', 'probe:', '  git fetch', '  «git tag -l v1»'), 'probe:'),
    lines(`hooks:\n  stop:\n    make down\n    «rm -r tmp»\n${work()}`, 'stop:'),
    lines(`isolation:\n  setup:\n    npm ci\n    «make»\n${work('workspace: isolated')}`, 'setup:'),
    near(stage('run:', '  - sh', '  - -c', '  - >', '    cd a', '    «make»'), /never runs/, '>', '|'),
    [
      `agents:\n  a:\n    command: [bash, -c, "cd a\n      «./agent»"]\n${stage('prompt: Go.')}`,
      /never runs/,
    ],
    near(stage('run: >', '  # Build it', '  «make»'), /part of the comment/, '>', '|'),
    near(stage('run: >-', '  make \\', '  «--jobs 2»'), /puts a space/, '--jobs', '  --jobs'),
    near(stage('run: >', '  cat <<END', '  «one»', '  END'), /here-document/, '>', '|'),
    [stage('run: >-', '  npm run build', '  «CI=1 npm test»'), /never runs/],
    near(
      stage('shell: node', 'run: >', '  // Check', '  «process.exit(1)»'),
      /part of the comment/,
      '>',
      '|',
    ),
    near(
      check('run:', '  - ./build.sh', '  - «./test.sh»'),
      /passed to ".\/build.sh"/,
      './build.sh',
      '/bin/bash',
    ),
    near(stage('run:', '  - make', '  - «make test»'), /never runs/, '- make\n', '- ./retry.sh\n'),
    [
      work('protect:', '  «test', '  package.json»'),
      /one glob "test package.json"/,
      work('protect: My Tests'),
    ],
  ],
  'unclear-lines': [
    near(stage('run:', '  lint src', '  «verify src»'), /">-" if they are one command/, 'run:', 'run: >-'),
    near(stage('shell: python', 'run:', '  import os', '  «print(os.name)»'), /by itself/, 'run:', 'run: |'),
  ],
  'missed-indent': [
    near(
      `inputs:\n  count:\n  «type»: number\n${work('env: { N: "${{ inputs.count }}" }')}`,
      /"type" is not indented under "count", so it is a field of its own/,
      '  type',
      '    type',
    ),
    near(work('outputs:', '  a:', '  «type»: number'), /its own/, 'make', 'echo type=1'),
    near(work('outputs:', '  a: list', '  «items»: string'), /under "a"/, 'a: list', 'a: number'),
    near(work('outputs:', '  a: string', '«cwd»: string'), /stage's own "cwd"/, 'cwd: string', 'cwd: src'),
    [`inputs:\n  x: string\n«name»: string\n${work('cwd: ${{ inputs.x }}')}`, /pipeline's own "name"/],
  ],
  'extra-indent': [
    near(
      asked('Mend it.\n      «protect: [test]»\n      retry: 3'),
      /part of the text/,
      'it.',
      'this sample:',
    ),
    near(asked('Mend it.\n      «protect:»\n        - test'), /stage's key/, '- test', '- test\n      Go.'),
    near(asked('Mend it.\n      «retry: 3»'), /stage's key/, '3', 'as often as you like'),
    near(asked('Mend it.\n      «- id: b»\n        run: make'), /item of the list/, 'id: b', 'id: who it is'),
    [CODER + stage('prompt: >', '  Mend it.', '  «timeout: 5m»'), /part of the text/],
    [
      stage('run: |', '  make', '  «effect: once»'),
      /part of the text/,
      stage('run: |', '  cat <<E', '  effect: once', '  E'),
    ],
    [check('run: |', '  make', '  «- require: It shall lint.»', '    run: make lint'), /item of the list/],
    [hook('start', '|\n    make up\n    «stop: make down»'), /part of the text/],
    [work('protect:', '  - test', '    «- package.json»'), /item of the list/],
    [stage('run:', '  - make', '  - test', '    «- lint»'), /item of the list/],
    near(work('env:', '  A: b', '  «effect»: once'), /is a variable/, 'once', 'blur'),
    near(work('env:', '  A: b', '  «cwd»: src'), /is a variable/, 'make', 'make -C "$cwd"'),
    ...['if: you are unsure, stop', 'run: npm test'].map((prose) =>
      near(asked('Mend it.\n      «if: run.id != ""»'), /stage's key/, 'if: run.id != ""', prose),
    ),
    [
      asked('Go.', 'env:', '  A: b', '  «model»: big'),
      /is a variable/,
      work('env:', '  A: |', '    # Settings', '    timeout: 5m', '  model: big'),
    ],
  ],
  'not-an-expression': [
    braces(INPUT + asked('Fix «{{ inputs.x }}».')),
    ...[
      '${ inputs.x }',
      '${inputs.x}',
      '$inputs.x',
      '{inputs.x}',
      '$ {{ inputs.x }}',
      '$({{ inputs.x }})',
      '$({{ inputs.x }}',
      '$(inputs.x)',
      '${ inputs.x }}',
      '{{inputs["x"]}}',
      '{{ inputs.x | upper }}',
    ].flatMap((slip): Fixture[] => [
      braces(INPUT + asked(`Fix «${slip}».`)),
      [INPUT + stage(`run: make «${slip}»`), /through "env"|under "env"/],
    ]),
    braces(INPUT + work('env:', '  A: a-«${inputs.x}»')),
    braces(INPUT + work('cwd: «$inputs.x».d')),
    braces(INPUT + work('cwd: «${inputs.x:-a}»')),
    braces(INPUT + work('cwd: "«{{ inputs.x }}»"')),
    braces(INPUT + work('protect: ["«{{ inputs.x }}»/**"]')),
    braces(INPUT + work('for-each: ["«{{ inputs.x }}»"]')),
    braces(INPUT + asked('Go.', 'model: "«{{ inputs.x }}»"')),
    braces(INPUT + stage('run: [make, "«{{ inputs.x }}»"]')),
    braces(INPUT + check('approve: Ship «{{ inputs.x }}»?')),
    [INPUT + hook('start', 'make «${inputs.x}»'), /under "env"/],
    [
      INPUT + CODER + stage('prompt-file: a.md'),
      /Write \$\{\{ inputs.x \}\}/,
      undefined,
      { 'a.md': 'Fix: «{{ inputs.x }}»\n' },
    ],
    [
      INPUT + stage('uses: b.yaml', 'with: { x: "«{{ inputs.x }}»" }'),
      /not an expression/,
      undefined,
      { 'b.yaml': INPUT + work('cwd: ${{ inputs.x }}') },
    ],
    braces(
      `${work('outputs: { b: string }')}  - id: b\n    ask: Is «{{ stages.a.outputs.b }}» right?\n`,
      '{{ stages.z.name }}',
    ),
    ...[
      '{% for item in rows %}{{ item }}{% endfor %}',
      'rows.map((item) => `${item}`)',
      '{{ user.name }}, {{ items }}, {{ item.name }}, ${total}, $item and {{ inputs.parameters.a }}',
      '{{ item }} as the text of ${{ item }}',
    ].map((quiet): Fixture => [each('Fix «{{ item }}».'), /Write \$\{\{ item \}\}/, each(quiet)]),
    [each('Fix «${item}».'), /item/, asked('Fix {{ item }} and ${index}.')],
    [
      stage('for-each: [a, b]', "run: make '«{{ item }}»'"),
      /Set ITEM/,
      stage(
        'for-each: [a, b]',
        "run: docker ps --format '{{.Id}} {{ index . 0 }}' ${item} $((attempt + 1)) $index $run.log",
      ),
    ],
  ],
  'expression-syntax': [
    [INPUT + asked('Fix «${{ inputs.x }» now.'), /wrong braces/],
    [INPUT + asked('Fix «${{ inputs.x }» in ${{ run.id }}.'), /wrong braces/],
    [
      INPUT + work('if: «${ inputs.x }» == "a"'),
      /Write inputs.x\./,
      INPUT + work('if: inputs.x == "${inputs.x}"'),
    ],
    [`inputs: { x: list }\n${work('for-each: "«{{ inputs.x }}»"')}`, /wrong braces/],
  ],
  'expression-in-script': [[INPUT + stage('run: make «${{ inputs.x }»'), /Set X/]],
  'needs-quotes': [
    [INPUT + stage('run: «{{ inputs.x }}»'), /\[bash, -c, "\$\{\{ inputs.x \}\}"\]/],
    [INPUT + work('cwd: «{{ inputs.x }}» # why'), /starts with "\$"/],
    [INPUT + work('cwd: «{{ inputs.x }}/{{ run.id }}»'), /starts with "\$"/],
    [INPUT + work('env: { A: «{{ inputs.x }}» }'), /starts with "\$"/],
    [work('env:', '  FORMAT: «{{.Id}}»'), /in quotes/],
  ],
  'yaml-syntax': [
    [stage('run:', '  make', '  # Then').concat('«      make check»\n'), /script that has no "\|"/],
    [stage('run:', '  echo "a: b"').concat('«      make check»\n'), /script that has no "\|"/],
  ],
  'unset-variable': [
    [
      check('run: pytest --junitxml="$«PAWL_REPORT»"'),
      /only for the "run" under "tests"/,
      check('tests:', '  run: pytest --junitxml="$PAWL_REPORT"'),
    ],
    [check('run: |', '  cd a', '  pytest > ${«PAWL_REPORT»}', 'timeout: 1m'), /put this "run"/],
    [work('gate: [{ require: It shall pass., run: pytest $«PAWL_REPORT» }]'), /put this "run"/],
    near(stage('run: pytest "$«PAWL_REPORT»"'), /in the gate/, '$PAWL_REPORT', '${PAWL_REPORT:-a.xml}'),
    near(stage('run: grep "$«PAWL_REPORT»" a'), /empty/, '"$PAWL_REPORT"', "'$PAWL_REPORT' \\$PAWL_REPORT"),
    near(check('tests:', '  run: make', '  report: $«PAWL_REPORT»'), /no "report"/, '$PAWL_REPORT', 'a.xml'),
    ...['$GITHUB_OUTPUT', 'PAWL_OUTPUT'].map(
      (file): Fixture => [
        stage(`run: echo a=1 >> "«${file}»"`, 'outputs: { a: number }'),
        /gets no outputs/,
        stage(`run: echo a=1 >> "${file}"`),
      ],
    ),
    [work('cwd: $«PAWL_ARTIFACTS»'), /No shell reads "cwd"/],
    near(hook('start', 'echo $«PAWL_STATUS»'), /"stop" hook/, 'start', 'stop'),
    near(hook('stop', 'echo $«PAWL_REQUEST»'), /"waiting" hook/, 'stop', 'waiting'),
    near(hook('waiting', 'ls $«PAWL_ARTIFACTS»'), /work and checks/, 'ARTIFACTS', 'RUN_DIR'),
    near(stage('run: echo a=1 >> $«PAWL_OUTPUTS»'), /Did you mean \$PAWL_OUTPUT\?/, 'OUTPUTS', 'OUTPUT'),
    near(stage('run: echo $«PAWL_REMOTE»'), /nor passes it on/, 'run:', 'env: { PAWL_REMOTE: a }\n    run:'),
    near(
      stage('shell: python', 'run: print(os.environ["«PAWL_ATEMPT»"])'),
      /PAWL_ATTEMPT/,
      'ATEMPT',
      'ATTEMPT',
    ),
    near(stage('run: [cp, a, $«PAWL_ARTIFACTS»]'), /No shell/, 'cp, a, ', 'sh, -c, cp a '),
  ],
};
