// Each fixture has one mistake, marked «so», and may have a near miss that must stay quiet.

export const stage = (...lines: string[]) =>
  `stages:\n  - id: a\n${lines.map((line) => `    ${line}\n`).join('')}`;
export const work = (...lines: string[]) => stage('run: make', ...lines);
const gate = (...lines: string[]) =>
  work('gate:', '  - require: The build shall pass.', ...lines.map((line) => `    ${line}`));
const sentence = (text: string) => work('gate:', `  - require: ${text}`, '    run: make');
const INPUTS =
  'inputs:\n  count: number\n  dry-run: boolean\n  tags: { type: list, items: string }\n  tier: { enum: [dev, prod] }\n';
const condition = (text: string) => INPUTS + work(`if: ${text}`, 'env: { ALL: "${{ inputs }}" }');
const counted = (text: string) => `inputs:\n  count: number\n${work(`if: ${text}`)}`;
const second = (first: string[], ...lines: string[]) =>
  `${work(...first)}  - id: b\n    run: make\n${lines.map((line) => `    ${line}\n`).join('')}`;

const APPROVAL = 'gate: [{ require: A person shall agree., approve: true }]';

/** `files` stand beside the pipeline, by name. They hold the marks of the diagnostics that are in them. */
export type Fixture = [marked: string, message: RegExp, nearMiss?: string, files?: Record<string, string>];

/** The near miss is the same text with one change. */
export function near(marked: string, message: RegExp, from: string, to: string): Fixture {
  return [marked, message, marked.replace(/[«»]/g, '').replace(from, to)];
}

export const FIXTURES: Record<string, Fixture[]> = {
  'empty-file': [
    ['«»', /empty/],
    ['«»# nothing yet\n---\n', /empty/, `---\n${work()}---\n`],
  ],
  encoding: [[stage('run: «"a\\0"»'), /NUL/, stage("run: 'a\\0'")]],
  'yaml-syntax': [
    [work('cwd: «"»a', 'name: b'), /quote is never closed/, work('cwd: "a', '  b"')],
    [work('needs: «[»a', 'name: b'), /bracket is never closed/, work('protect: [', '  a,', ']')],
    [`${work()}«---»\n${work()}`, /second YAML document/],
    ['stages:\n  - id: a\n    run: make\n«   cwd: x»\n', /not indented like/],
    ['stages:\n  - id: a\n    «run make»\n    cwd: x\n', /not a key with a value/],
  ],
  'tab-indent': [['stages:\n«\t»- id: a\n\t  run: make\n', /tabs/, stage('run: |', '  a', '  \tb')]],
  'needs-quotes': [
    [stage('run: echo done«:» yes', 'cwd: x'), /end of a key/, stage('run: curl http://x:80')],
    [stage('run: «! grep x y»'), /"!"/, stage('run: |', '  ! grep x y')],
    [condition('«!inputs.dry-run»'), /"!"/, condition('"!inputs.dry-run"')],
    [stage('run: «"$CC" main.c»'), /closing quote/, stage('run: "make" # all')],
    [stage('run: «[ -f x ] && make»'), /as a list/],
    [stage('run: "dir C:«\\w»ork"'), /backslash/],
    [work('env: { A: «${{ run.id }}» }'), /braces/, work('env: { A: "${{ run.id }}" }')],
    [stage('run: [echo, «${{ run.id }}»]'), /braces/],
  ],
  'cut-text': [
    [
      sentence('The page shall close issue «#42 for good»'),
      /comment/,
      sentence('The page shall load. # see the notes'),
    ],
    [sentence('When the «# key is hit, the phone shall beep»'), /comment/],
    [stage('run: echo "fixes «#42"»'), /comment/, stage('run: echo "a" #why')],
  ],
  'duplicate-key': [
    [work('«id»: b', 'run: again'), /add the "- "/],
    [work('«run»: again'), /already set on line 3/, `x-a: &a { run: one }\n${work('<<: *a')}`],
  ],
  'bad-alias': [
    [work('protect: «*.ts»'), /put it in quotes/, work('protect: "*.ts"')],
    [`x-a: &a [«*a»]\n${work()}`, /its own anchor/],
    [`x-base: &base { run: x }\n${stage('<<: «*bsae»')}`, /"base"/],
  ],
  'newer-version': [['version: «3»\nnew: thing\n', /newer Pawl/, `version: 1\n${work()}`]],
  'unknown-key': [
    [stage('«rnu»: make'), /Did you mean "run"/, `x-mine: [1]\n${work()}`],
    ['«steps»:\n  - id: a\n', /Did you mean "stages"/],
    [stage('«banana»: Do it.'), /The keys here are "id"/],
    [work('«__proto__»: 1'), /not a key of a stage/],
    [second(['«outptus»: { n: number }'], 'if: stages.a.outputs.n > 1'), /"outputs"/],
    [`inputs:\n  a: { «required»: true }\n${work()}`, /unless it has a "default"/],
    [`x-a: &a { «tmeout»: 1s }\n${second(['<<: *a'], '<<: *a')}`, /"timeout"/],
  ],
  'misplaced-key': [
    [work('retry:', '  attempts: 2', '  «gate»:', '    - run: x'), /belongs to the stage: indent it less/],
    [
      work('env:', '  A: b', '  «gate»:', '    - run: x'),
      /indented under "env"/,
      work('env: { gate: open }'),
    ],
    [work('outputs:', '  «gate»:', '    - run: x'), /indented under "outputs"/],
    [work('  «gate»:', '    - run: x'), /already has a value/],
    [
      stage('run: |', '  make', '  «gate»:', '    - run: x'),
      /part of the text/,
      stage('run: |', '  cat <<E', '  gate:', '  - run: x', '  E'),
    ],
    [`${work()}«gate»:\n  - run: x\n`, /belongs in a stage, under "stages"/],
    [work('«expect»: true'), /in a criterion, under "gate"/],
    [work('«attempts»: 3'), /under "retry"/],
    [`${work()}  - «approve»: true\n`, /under "gate"/],
  ],
  'missing-key': [
    ['stages:\n  - id: a\n  - «run»: x\n', /remove the "- "/],
    ['«name»: x\n', /no "stages"/],
    ['stages:\n  - «run»: x\n  - { id: b, run: x, needs: a }\n', /no "id"/],
  ],
  'wrong-type': [
    ['«just text»', /A pipeline must be a mapping/],
    ['«stages»:\n  build: { run: x }\n', /Start each stage with "- "/],
    [work('«gate»:'), /has no value/],
    [work('retry: «often»'), /whole number or a mapping/],
  ],
  'bad-value': [
    [`budget: { time: «0s» }\n${work()}`, /budget of zero/, `budget: { time: 1ms }\n${work()}`],
    [work(`shell: «'""'»`), /no program/],
    [work('timeout: «30»'), /30s for seconds/, work('timeout: 1h30m')],
    [work('timeout: «0s»'), /zero/],
    [work('timeout: «5 minutes»'), /not a duration/],
    [work('on-fail: «contine»'), /Did you mean "continue"/],
    [work('retry: «0»'), /at least 1/],
    ['stages:\n  - { id: «my stage», run: x }\n', /Start with a letter/],
    [work('env: { «A B»: x }'), /variable name/],
    [`inputs:\n  n: «int»\n${work('if: inputs.n > 1')}`, /"number"/],
    [`inputs:\n  n: { type: number, default: «many» }\n${work()}`, /must be a number/],
    [`inputs:\n  n: { enum: [a, b], default: «c» }\n${work()}`, /"a" or "b"/],
    [gate('approve: «no»'), /cannot be turned off/, gate('approve: yes')],
    [work('shell: «bash {0} -x»'), /last argument/],
  ],
  'conflicting-keys': [
    [work('effect: once', '«retry»: 2'), /effect: once/, work('effect: idempotent', 'retry: 2')],
    [
      work('effect: once', '«retry»: { delay: 1s }'),
      /effect: once/,
      `defaults: { retry: 2 }\n${work('effect: once')}`,
    ],
    [
      `secrets: KEY\n${work('env: { «KEY»: x }')}`,
      /is a secret/,
      `secrets: KEY\n${work('env: { KEY_ID: x }')}`,
    ],
    [
      `env: { «KEY»: x }\n${work('secrets: KEY')}`,
      /is a secret/,
      second(['secrets: KEY'], 'env: { KEY: test }'),
    ],
    [work('«ask»: Why?'), /one kind of work/],
    [gate('run: x', '«expect»: true'), /one kind of evidence/, gate('run: x')],
  ],
  'no-effect': [
    [work('«probe»: x'), /Add "effect: once"/, stage('run: [make]', 'effect: once', 'probe: x', 'shell: sh')],
    [stage('ask: Why?', '«effect»: once'), /there is none/, work('effect: once')],
    [stage('ask: Why?', '«idempotency-key»: k'), /no command/, work('idempotency-key: k')],
    [
      stage(APPROVAL, '«secrets»: KEY'),
      /no command/,
      stage('gate: [{ require: It shall be up., run: x }]', 'secrets: KEY'),
    ],
    [
      stage('ask: Why?', 'checkpoint: { pause: «after-model» }'),
      /this stage has none/,
      stage('ask: Why?', 'checkpoint: { pause: after-stage }'),
    ],
    [
      `checkpoint: { pause: [«after-tools»] }\n${work('checkpoint: { pause: [] }')}`,
      /inherits/,
      `checkpoint: { pause: [after-tools] }\n${work()}`,
    ],
    [stage('run: [make]', '«shell»: sh'), /no shell/, work('shell: sh')],
    [stage('ask: Why?', '«timeout»: 1m'), /no command/],
    [gate('approve: true', '«timeout»: 1m'), /runs none/, gate('run: x', 'timeout: 1m')],
    [
      work('retry: { «delay»: 1s }'),
      /one attempt/,
      `defaults: { retry: 2 }\n${work('retry: { delay: 1s }')}`,
    ],
    [work('retry: { attempts: 2, «backoff»: 2 }'), /no delay/],
    [stage('ask: Why?', '«protect»: a'), /"run"/],
    [`inputs:\n  a: { «items»: string }\n${work()}`, /type: list/],
  ],
  'duplicate-id': [[`${work()}  - { id: «a», run: x }\n`, /line 2/, second([])]],
  'unknown-stage': [
    near(second([], 'needs: «aa»'), /Did you mean "a"/, 'aa', 'a'),
    [`${second([])}  - id: c\n    run: make\n    needs: «a, b»\n`, /write a list/],
    [second([], 'needs: «aa»', 'if: stages.a.status == "passed"'), /Did you mean "a"/],
    [
      'stages:\n  - { id: run-tests, run: x }\n  - { id: b, run: x, if: stages.«run-tsets».status == "passed" }\n',
      /"run-tests"/,
    ],
  ],
  cycle: [
    [
      second(['needs: «b»']),
      /"a" needs "b", which needs "a" \(the stage above it\)/,
      second(['needs: b'], 'needs: []'),
    ],
    [work('needs: [«a»]'), /needs itself/],
  ],
  'empty-stage': [
    ['stages:\n  - id: «a»\n', /no work and no gate/, stage('gate: [{ require: It shall run, run: x }]')],
  ],
  'no-evidence': [
    [work('gate:', '  - «require»: It shall run.', '  - run: x'), /no "- " of its own/],
    [
      work('gate:', '  - «require»: It shall run.'),
      /"run", "tests", "expect", "judge" or "approve"/,
      gate('expect: attempt < 3'),
    ],
  ],
  'no-sentence': [[work('gate:', '  - «run»: x'), /what it proves/, gate('run: x')]],
  'reserved-variable': [
    [work('env: { «PAWL_OUTPUT»: x }'), /Pawl sets/, work('env: { PAWL_STORE: x }')],
    [`env: { «PAWL_STATUS»: x }\n${work()}`, /Pawl sets/, work('env: { PAWL_STATUS_PAGE: x }')],
    [work('secrets: [«PAWL_CALLER»]'), /Pawl sets/],
  ],
  'skippable-approval': [
    [
      second(['if: run.id == "x"', APPROVAL], 'effect: «once»'),
      /"a" is skipped/,
      second(['if: run.id == "x"', APPROVAL], 'effect: once', 'if: run.id == "x"'),
    ],
    [
      second(['on-fail: continue', APPROVAL], 'effect: «idempotent»'),
      /"a" is rejected/,
      second(['on-fail: continue', APPROVAL], 'effect: idempotent', 'if: stages.a.status == "passed"'),
    ],
    [
      `${second(['if: false', APPROVAL])}  - { id: c, run: x, effect: «once» }\n`,
      /"a" is skipped/,
      `${second(['if: false', APPROVAL], APPROVAL)}  - { id: c, run: x, effect: once }\n`,
    ],
  ],
  'bad-glob': [
    [work('protect: «/etc/**»'), /absolute/],
    [work('protect: «test/**, *.json»'), /one glob/],
    [work('protect: «test\\unit»'), /backslash/],
    [work('protect: [«a/../../b»]'), /"\.\."/, work('protect: [a..b, "{a,b}/**"]')],
    [work('protect: [«"!a"»]'), /exception/, work('protect: [a, "!a/b"]')],
  ],
  'bad-program': [
    [`hooks: { stop: [«make down»] }\n${work()}`, /own item/, `hooks: { stop: [make, down] }\n${work()}`],
    [work('effect: once', 'probe: [«make check»]'), /own item/],
    [stage('run: [«npm test»]'), /own item/, stage('run: ["./my tools/x", a b]')],
    [stage('run: [ «-f x» ]'), /program/],
  ],
  'needs-checkpoints': [
    [
      `checkpoint: { files: none }\n${work('«protect»: a')}`,
      /file checkpoints/,
      `checkpoint: { files: none }\n${work('protect: []')}`,
    ],
    [
      `checkpoint: { files: none }\ndefaults: { retry: { attempts: 2, files: «restore» } }\n${second([])}`,
      /file checkpoints/,
    ],
  ],
  'expression-syntax': [
    near(counted('inputs.count «=» 3'), /Compare with ==/, '=', '=='),
    [condition('«inputs.count ==»'), /ends too soon/],
    [condition('tests «passed»'), /"passed" cannot stand there/],
    [condition('inputs.count !=«=» 3'), /!=/],
    [condition('inputs.dry-run «or» inputs.count > 1'), /\|\|/],
    [work('cwd: a«${{» run.id'), /never closed/, work('cwd: a$${{ run.id')],
    [condition('run.id.matches(«"("»)'), /regular expression/],
  ],
  'expression-name': [
    near(counted('inputs.«conut» > 3'), /Did you mean "count"/, 'conut', 'count'),
    [
      condition('inputs.«cuont» > 1'),
      /Did you mean "count"/,
      condition('inputs.count-1 > 1.5 && !inputs.dry-run'),
    ],
    [condition('«count» > 1'), /"inputs.count"/],
    [condition('«attempt» > 1'), /during an attempt/, gate('expect: attempt > 1')],
    [condition('inputs.«constructor» == 1'), /no input/],
    near(condition('inputs.tags.«exist»(t, t == "a")'), /"exists"/, 'exist', 'exists'),
    near(condition('inputs.tags.all(tag, «tga» == "a")'), /Did you mean "tag"/, 'tga', 'tag'),
    near(condition(`'«"cuont"» in inputs'`), /no input "cuont"/, 'cuont', 'count'),
    near(condition(`'{"size": 1}.«sise» > 0'`), /no field "sise"/, 'sise', 'size'),
    near(
      second([], `if: '[stages.a, stages.a].all(s, s.«staus» != "failed")'`),
      /"status"/,
      'staus',
      'status',
    ),
    [condition('run.id.«startswith»("a")'), /"startsWith"/],
    [work('cwd: ${{ «outputs».a }}'), /Only "expect"/],
    [`env:\n  A: \${{ «stages».a.status }}\n${work()}`, /Move it to a stage/],
    [work('cwd: "\\u00e9\\n\\"😀 ${{ run.«di» }}"'), /"id"/],
    [work("cwd: 'it''s ${{ run.«di» }}'"), /"id"/],
    [work('cwd: >- # note', '  one', '', '  two ${{ run.«di» }}'), /"id"/],
  ],
  'expression-type': [
    near(counted('«inputs.count == "3"»'), /a number and a string/, '"3"', '3'),
    [condition('«inputs.count > "3"»'), /Write 3 without quotes/, condition('inputs.count * 0.5 == 3')],
    [condition('«inputs.tier»'), /is a string, but a condition/],
    [condition('«${{ inputs.count }} > 3»'), /not a condition/, condition('${{ inputs.count > 3 }}')],
    [condition('inputs.tier == «"prd"»'), /"dev" or "prod"/],
    [second([], 'if: stages.a.status == «"success"»'), /"passed"/],
    [
      condition('inputs.tags.all(t, «t > 1»)'),
      /a string and a number/,
      condition('inputs.tags.exists(t, t in ["a"])'),
    ],
    [condition('inputs.tags.«length» > 1'), /size/],
    near(
      `inputs: { n: { type: number, enum: [1, 2] } }\n${work('if: inputs.n == «3»')}`,
      /1 or 2/,
      '== 3',
      '== 2 || -inputs.n == -1',
    ),
    near(
      `inputs: { os: { type: list, items: { enum: [mac, linux] } } }\n${work(`if: '«"linx"» in inputs.os'`)}`,
      /An item of/,
      'linx',
      'linux',
    ),
    near(second([], `if: '[stages.a, stages.a].all(s, s.status == «"ok"»)'`), /never "ok"/, 'ok', 'passed'),
    near(condition('«duration("5 min")» > duration("1s")'), /1h30m/, '5 min', '5m'),
    near(condition('inputs.tags[«0.5»] == "a"'), /has no "0.5"/, '0.5', 'inputs.count'),
    near(condition(`'«{"dev": 1, "prod": 2}[inputs.tier] == "one"»'`), /a number and a string/, '"one"', '1'),
    [`outputs:\n  n: { value: «1 + 1» }\n${work()}`, /declared as a string/],
  ],
  'expression-in-script': [
    [
      stage('run: |', '  echo "«${{ run.id }}»"'),
      /Set RUN_ID to it under "env"/,
      stage('run: [echo, "${{ run.id }}"]'),
    ],
  ],
  'expression-not-allowed': [near(work('name: «${{ run.id }}»/a'), /fixed before a run/, '$', '$$$$')],
  'unfinished-stage': [
    [
      second([], 'needs: []', 'if: stages.«a».status == "passed"'),
      /Add it to "needs"/,
      `${second([])}  - { id: c, run: x, if: stages.a.status == "passed" }\n`,
    ],
    [gate('expect: stages.«a».status == "passed"'), /this stage/],
  ],
  'missing-default': [
    [
      second(['if: false', 'outputs: { n: number }'], 'if: stages.a.outputs.«n» > 1'),
      /may be skipped/,
      second(['if: false', 'outputs: { n: { type: number, default: 0 } }'], 'if: stages.a.outputs.n > 1'),
    ],
    [second(['on-fail: continue', 'outputs: { n: number }'], 'cwd: ${{ «stages.a.outputs» }}'), /may fail/],
  ],
  'ears-syntax': [
    [sentence('«tests pass»'), /The <system> shall/],
    [sentence('«If it rains, close up»'), /If <trigger>, then/],
  ],
  'ears-modal': [
    [
      sentence('The build «must» pass.'),
      /"shall"/,
      sentence('When a job must wait, the queue shall hold it.'),
    ],
  ],
  'ears-scenario': [[sentence('«Given a cart, when I pay, then it empties»'), /Given\/When\/Then/]],
  'ears-order': [
    [sentence('When it rains, «while it is open», the roof shall close.'), /out of order/],
    [
      sentence('The roof shall close itself «when it rains»'),
      /start of the sentence/,
      sentence('The log shall say when it rains.'),
    ],
  ],
  'ears-vague': [
    [sentence('The page shall load «properly».'), /vague/, sentence('The page shall say "properly".')],
    [sentence('The page shall cache images «where possible».'), /unmet/],
  ],
  'ears-unparsed': [[sentence('«返却時に記録を閉じること»'), /kept as written/]],
};
