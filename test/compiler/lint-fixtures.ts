// Fixtures for pipelines that run, but not as their author thinks, and for those made of several files.
import { type Fixture, near, stage, work } from './fixtures';

const check = (...lines: string[]) =>
  work('gate:', '  - require: The tests shall pass.', ...lines.map((line) => `    ${line}`));
const TICKET = 'inputs:\n  «ticket»: string\n';
const CODER = 'agents:\n  coder: { use: claude }\n';
const BOTH = `${CODER}  «critic»: { use: codex }\n`;
const permitted = (use: string, permissions: string) =>
  `agents:\n  coder: { use: ${use}, permissions: { ${permissions} } }\n${stage('prompt: Fix it.')}`;
const plain = (marked: string) => marked.replace(/[«»]/g, '');
const uses = (path: string, ...lines: string[]) => stage(`uses: ${path}`, ...lines);
const nested = (depth: number) => `x-deep: ${'['.repeat(depth)}${']'.repeat(depth)}\n${work()}`;

export const LINT_FIXTURES: Record<string, Fixture[]> = {
  'unused-input': [
    [
      TICKET + stage('run: ./fix.sh "$TICKET"'),
      /under "env"/,
      TICKET + stage('run: [./fix.sh, "${{ inputs.ticket }}"]'),
    ],
    [TICKET + work('if: "[1].all(inputs, inputs > 0)"'), /"ticket"/, TICKET + work('if: has(inputs.ticket)')],
    [
      `${TICKET}${CODER}${stage('prompt: Read inputs.ticket.')}`,
      /"ticket"/,
      `${TICKET}${CODER}${stage('prompt-file: task.md')}`,
      { 'task.md': 'Fix ${{ inputs["ticket"] }}.' },
    ],
    [
      TICKET + uses('fix.yaml', 'with: { ticket: A-1 }'),
      /"ticket"/,
      TICKET + uses('fix.yaml', 'with: { ticket: "${{ inputs.ticket }}" }'),
      { 'fix.yaml': plain(TICKET) + work('cwd: ${{ inputs.ticket }}') },
    ],
    [
      TICKET + work(),
      /"ticket"/,
      `${TICKET}hooks: { start: [./open.sh, "\${{ inputs.ticket }}"] }\n${work()}`,
    ],
    [TICKET + work(), /"ticket"/, `${TICKET}outputs: { id: { value: inputs.ticket } }\n${work()}`],
    [TICKET + work(), /"ticket"/, TICKET + work('cwd: ${{ inputs[run.id] }}')],
    [uses('fix.yaml', 'with: { ticket: A-1 }'), /"ticket"/, undefined, { 'fix.yaml': TICKET + work() }],
  ],
  'unexpanded-variable': [
    [
      `env:\n  PATH: ./tools:«$PATH»\n${work()}`,
      /export PATH=".\/tools:\$PATH"/,
      stage('run: PATH="./tools:$PATH" make'),
    ],
    near(work('env:', '  CACHE: «${HOME}»/cache'), /not expanded/, '${HOME}', '.'),
    near(work('env:', '  CI: «$CI»'), /Remove it/, '$CI', 'yes'),
    near(
      work('secrets: [KEY]', 'env:', '  AUTH: Bearer «$KEY»'),
      /export AUTH/,
      'Bearer $KEY',
      'US$5 or $USD',
    ),
    near(work('env:', '  HASH: «$DB_HASH»'), /HASH/, '$DB_HASH', '$2b$10$N9qo8uLOickgx2ZMRZoMye'),
    near(work('env:', '  LOG: «${LEVEL}»'), /LOG/, 'LOG:', 'LOG_FORMAT:'),
    near(work('env:', '  LATER: «$HOME»/x'), /LATER/, '$HOME', 'ls $HOME'),
    near(stage('run: echo "$DIR"', 'env:', '  DIR: «$HOME»'), /DIR/, 'echo', 'eval echo'),
  ],
  'unheld-permission': [
    [permitted('codex', '«read»: deny'), /Codex reads/, permitted('claude', 'read: deny')],
    [permitted('codex', '«execute»: deny'), /sandbox/, permitted('codex', 'edit: deny')],
    [
      permitted('claude', 'execute: allow, «delete»: deny'),
      /a command can delete/,
      permitted('claude', 'delete: deny'),
    ],
  ],
  'unused-agent': [
    [BOTH + stage('prompt: Fix it.', 'agent: coder'), /"critic"/, CODER + stage('prompt: Fix it.')],
    [
      `${BOTH}defaults: { agent: coder }\n${stage('prompt: Fix it.')}`,
      /"critic"/,
      `${BOTH}defaults: { agent: coder }\n${stage('for-each: [a]', 'stages:', '  - { id: b, prompt: Fix it., gate: [{ require: It shall work., judge: critic }] }')}`,
    ],
    [
      CODER.replace('coder', '«coder»') + uses('fix.yaml'),
      /agents of its own/,
      uses('fix.yaml'),
      { 'fix.yaml': CODER + stage('prompt: Fix it.') },
    ],
  ],
  'cannot-fail': [
    [check('run: npm test || «true»'), /hides any failure/, check('tests: { run: npm test || true }')],
    near(check('run: «true»'), /proves nothing/, 'true', 'npm test && true'),
    near(check('run: [«"true"»]'), /proves nothing/, 'true', 'make'),
    near(check('run: |', '  npm test || «echo failed»'), /hides/, 'echo failed', '{ echo failed; exit 1; }'),
    near(check('run: |', '  set +e', '  npm test', '  «exit 0»'), /hides/, 'exit 0', 'exit $?'),
    near(check('expect: «true»'), /always true/, 'true', 'attempt == 1'),
    near(check('expect: «${{ 2 > 1 }}»'), /always true/, '2', 'attempt'),
    near(check('expect: «attempt > 1 || true»'), /always true/, '||', '&&'),
    near(check('expect: «run.id == run.id»'), /always true/, 'run.id', 'stage.path'),
    near(check('expect: «size(feedback) >= 0»'), /always true/, '>=', '>'),
  ],
  'futile-retry': [
    near(
      `${work('outputs: { coverage: number }')}  - id: b\n    «retry»: 3\n    gate:\n      - require: The tests shall cover 80% of lines.\n        expect: stages.a.outputs.coverage >= 80\n`,
      /the same values again/,
      'expect: stages.a.outputs.coverage >= 80',
      'run: ./coverage.sh',
    ),
    near(
      stage('run: ./flaky.sh || true', '«retry»: 3'),
      /hides its own failure/,
      'retry: 3',
      'retry: 3\n    timeout: 1m',
    ),
    [
      stage('ask: Which?', '«retry»: 2'),
      /turn the answer down/,
      stage(
        'ask: Which?',
        'retry: 2',
        'gate: [{ require: It shall be named., expect: outputs.answer != "" }]',
      ),
    ],
    near(
      stage('«retry»: 2', 'gate: [{ require: It shall be up., run: ./up.sh, on-fail: stop }]'),
      /has no work/,
      ', on-fail: stop',
      '',
    ),
  ],
  'undeclared-effect': [
    near(
      stage('run: «npm publish» --access public'),
      /"npm publish" acts outside/,
      'public',
      'public --dry-run',
    ),
    near(
      stage('run: |', '  make', '  «git push» origin main'),
      /"git push"/,
      'run:',
      'effect: none\n    run:',
    ),
    near(stage('run: [«docker, push», app]'), /"docker push"/, 'push', 'pull'),
    near(
      stage('run: «curl -X POST» https://example.com/hook'),
      /"curl -X POST"/,
      'example.com',
      'localhost:3000',
    ),
    near(
      stage('run: pawl step ship -- «gh release create» v1'),
      /"gh release create"/,
      'ship',
      'ship --once',
    ),
    near(stage('retry: 2', 'run: «cargo publish»'), /"cargo publish"/, 'run:', 'shell: python\n    run:'),
    ['stages:\n  - { id: a, run: «terraform apply» }\n', /"terraform apply"/, check('run: terraform apply')],
  ],
  shellcheck: [
    near(stage('run: rm -r «$BUILD»', 'env: { BUILD: out }'), /^SC2086: Double quote/, '$BUILD', '"$BUILD"'),
    near(stage('run: echo "«$name»"'), /^SC2154/, 'run:', 'env: { name: x }\n    run:'),
    near(stage('shell: sh', 'run: |', '  «source ./env»'), /^SC3046/, 'sh\n', 'bash\n'),
    near(stage('run: echo «$(date)» now'), /^SC2046/, 'run:', 'shell: pwsh\n    run:'),
    near(stage(`run: echo «'$PAWL_STAGE'»`), /^SC2016/, 'PAWL_STAGE', 'price'),
    near(stage('run: make «t»hen make check'), /^SC1010/, 'then make check', '&& echo done'),
  ],
  'expression-type': [
    ['{"port": "80"}', /a string in "port"/],
    ['{"prot": 80}', /lacks the field "port"/],
  ].map(([given, message]) => [
    uses('up.yaml', 'with:', `  site: «'\${{ ${given} }}'»`),
    message,
    uses('up.yaml', 'with:', `  site: '\${{ {"port": 80} }}'`),
    {
      'up.yaml': `inputs: { site: { type: object, fields: { port: number } } }\n${work('cwd: ${{ inputs.site.port }}')}`,
    },
  ]),
  limit: [[nested(70).replace(/(\[{64})(\[)/, '$1«$2»'), /64 levels/, nested(60)]],
  'unreadable-file': [['', /no such file/, work(), { 'pipeline.yaml': undefined }]],
  'bad-uses': [[uses('«tests.yaml»'), /no such file/, uses('test.yaml'), { 'test.yaml': work() }]],
  'bad-prompt-file': [
    [
      CODER + stage('prompt-file: «tasks.md»'),
      /no such file/,
      CODER + stage('prompt-file: task.md'),
      { 'task.md': 'Fix it.\n' },
    ],
  ],
  'unused-setup': [
    [
      uses('«test.yaml»'),
      /"hooks" in "test.yaml"/,
      uses('lint.yaml'),
      { 'test.yaml': `hooks: { start: ./database.sh }\n${work()}`, 'lint.yaml': `name: lint\n${work()}` },
    ],
  ],
  'unused-policy': [
    [
      uses('«test.yaml»'),
      /"budget" in "test.yaml"/,
      uses('lint.yaml'),
      { 'test.yaml': `budget: { time: 1h }\n${work()}`, 'lint.yaml': `defaults: { timeout: 1h }\n${work()}` },
    ],
  ],
};
