import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { compile } from '../../compiler/compile';
import { importSpec } from '../../compiler/import/import';
import { Random } from '../simulation/random';

const KIRO = [1, 2, 3]
  .map((n) => {
    const criteria = [1, 2, 3].map((m) => `${m}. THE Desk SHALL print slip ${n}${m}\n`).join('');
    return `### Requirement ${n}\n\n#### Acceptance Criteria\n\n${criteria}`;
  })
  .join('\n');

const story = (n) => `### User Story ${n} - Loans (Priority: P${n})

**Acceptance Scenarios**:

1. **Given** a book, **When** it is lent, **Then** slip ${n} is printed
2. **Given** a loan, **When** it ends, **Then** slip ${n} is filed
`;
const SPEC_KIT = `${story(1)}\n${story(2)}\n## Requirements\n\n${[1, 2, 3]
  .map((n) => `- **FR-00${n}**: System MUST keep ledger ${n}\n`)
  .join('')}`;

function attempt(tasks, { requirements = KIRO, all = false, tests = {}, ...own } = {}) {
  const spec = {
    name: 'loans',
    folder: 'spec',
    root: '.',
    tasks: { name: 'spec/tasks.md', text: tasks },
    criteria: [{ name: 'spec/requirements.md', text: requirements }],
    requirements: 'spec/requirements.md',
    reading: ['requirements.md', 'design.md'],
    inGit: true,
    tickable: true,
    tests: { run: 'make test', runner: null, skipsIn: null, clean: { setup: null, copy: [] }, ...tests },
    protectable: true,
    branching: { setup: null, copy: [] },
    ...own,
  };
  return importSpec(spec, { all, agent: 'gemini' });
}

/** Every pipeline that a test imports must compile with nothing to say about its own file. */
function imported(tasks, options) {
  const result = attempt(tasks, options);
  const read = (file) => (file === 'p.yaml' ? result.text : (options?.requirements ?? KIRO));
  const { plan, diagnostics } = compile('p.yaml', read);
  const found = diagnostics.filter(({ file, code }) => file === 'p.yaml' || code === 'uncovered-requirement');
  assert.deepEqual(found, [], result.text);
  const { stages, inputs } = parse(result.text);
  const refs = stages.map(({ id, gate }) => [id, [gate.find(({ ref }) => ref)?.ref ?? []].flat().join(' ')]);
  const tested = stages.filter(({ gate }) => gate[0].run === 'make test').map(({ id }) => id);
  return { ...result, plan, stages, inputs, tested, refs: Object.fromEntries(refs) };
}

const task = (head, references) => `- ${head}\n  - _Requirements: ${references}_\n`;

describe('an import', () => {
  it('writes no map in braces, which a project that checks its format with Prettier would fail', () => {
    const { text } = imported(task('[ ] 1. Lend', '1, 2, 3'));
    assert.deepEqual(parse(text).defaults.guard, { judge: 'reviewer' });
    assert.doesNotMatch(text, /: \{\S/);
  });

  it('judges a task again if later work may undo it, and leaves a file that a task names unprotected', () => {
    const { plan } = imported(task('[ ] 1. Lend', '1') + task('[ ] 2. Update design.md', '2, 3'));
    assert.deepEqual(
      plan.stages.map(({ gate }) => gate.find(({ id }) => id === 'done')?.recheck),
      [true, false, undefined],
    );
    assert.equal(plan.stages[0].guard.judge.name, 'reviewer');
    assert.deepEqual(plan.stages[0].protect, ['spec/requirements.md', 'spec/tasks.md']);
  });

  it('ends on the plain test command where tasks have a baseline', () => {
    const tests = { runner: { run: 'make junit' }, skipsIn: 'a.js', clean: { setup: 'npm ci', copy: [] } };
    const { plan } = imported(task('[ ] 1. Lend', 'All'), { tests });
    assert.deepEqual(
      plan.stages.map(({ gate: [{ evidence, recheck }] }) => [evidence.kind, evidence.baseline, recheck]),
      [
        ['tests', true, 'clean'],
        ['run', undefined, 'clean'],
      ],
    );
    assert.equal(plan.isolation.setup.script, 'npm ci');
  });

  it('puts each criterion at the last task that names it, and all in the final gate', () => {
    const { refs, tested } = imported(task('[ ] 1. Lend', '1.1, 1.2, 2') + task('[ ] 2. Renew', '1.2'));
    assert.deepEqual(refs, { 'task-1': '1.1 2', 'task-2': '1.2', final: 'all' });
    assert.deepEqual(tested, ['task-1', 'task-2', 'final']);
  });

  it('counts in "finalGate" only the criteria that no task judges, as release 0.1.0 did', () => {
    const left = (tasks) => imported(tasks).counts.finalGate;
    assert.equal(left(task('[ ] 1. Lend', '1.1, 1.2, 2') + task('[ ] 2. Renew', '1.2')), 4);
    assert.equal(left(task('[ ] 1. Lend', '1, 2') + task('[ ]* 2. Renew', '3.1')), 3);
    assert.equal(left(task('[ ] 1. Lend', 'All')), 0);
  });

  for (const [references, expected] of [
    ['1.2-2.1', '1.2 1.3 2.1'],
    ['2.1 – 2', '2.1 2.2'],
    ['Requirements 1 through 2', '1 2'],
    ['FR-3.2', '3.2'],
    ['All', 'all'],
    ['すべて', 'all'],
    ['All requirements need a database', ''],
    ['NFR-1, Property 2', ''],
  ])
    it(`reads "${references}" as "${expected}"`, () =>
      assert.equal(imported(task('[ ] 1. Lend', references)).refs['task-1'], expected));

  it("writes the task's text as the prompt, and points at the spec", () => {
    const { text, stages } = imported('- [ ] 2. Desk\n- [ ] 2.1 Lend a `book`\n  - Print: a slip # now\n');
    assert.deepEqual([stages[0].id, stages[0].name], ['task-2-1', 'Lend a book']);
    assert.equal(
      stages[0].prompt,
      'Do task 2.1 of `spec/tasks.md`, and no other task.\n' +
        'First read requirements.md and design.md in the same folder.\n' +
        'Leave the spec as it is. Pawl marks a task as done when it passes.\n' +
        'It is a part of: 2. Desk\n\n2.1 Lend a `book`\n- Print: a slip # now\n',
    );
    assert.match(text, /# 2\. Desk\n {2}- id: task-2-1\n.*\n {4}prompt: \|\n/);
  });

  it('leaves out ticked tasks, but still has their criteria judged', () => {
    const tasks = task('[ ] 1. Lend', '1') + task('[x] 2. Renew', '1.1, 2');
    const { refs, omissions } = imported(tasks);
    assert.deepEqual(refs, { 'task-1': '1', final: 'all' });
    assert.deepEqual(omissions, [
      { kind: 'ticked', file: 'spec/tasks.md', line: 3, task: '2', text: 'Renew' },
    ]);
    assert.deepEqual(imported(tasks, { all: true }).refs, {
      'task-1': '1.2 1.3',
      'task-2': '1.1 2',
      final: 'all',
    });
  });

  it('puts optional tasks behind an input, with the criteria that only they name', () => {
    const { refs, stages, inputs } = imported(task('[ ] 1. Lend', '1') + task('[ ]* 1.1 Test', '1, 2'));
    assert.deepEqual(refs, { 'task-1': '1', 'task-1-1': '', 'final-optional': '2', final: '1 3' });
    assert.deepEqual(
      [stages[0].if, stages[1].if, inputs.optional.default],
      [undefined, 'inputs.optional', false],
    );
  });

  it('hands what a title or a heading names to the last required task under it', () => {
    const tasks = `## Desk\n_Requirements: 2_\n\n${task('[ ] 1. Lend', '1')}- [ ] 1.1 A\n- [ ] 1.2 B\n- [ ]* 1.3 C\n`;
    assert.deepEqual(imported(tasks).refs, {
      'task-1-1': '',
      'task-1-2': '1 2',
      'task-1-3': '',
      final: 'all',
    });
  });

  it('tests at a checkpoint, and leaves its approval and its box to the final gate', () => {
    const [, { id, prompt, gate, ticks }, final] = imported(
      '- [ ] 1. Lend\n- [ ] 2. Checkpoint - Look\n  - Lend one\n',
    ).stages;
    assert.deepEqual(
      [id, prompt, gate.length, ticks, final.gate.at(-1).approve, final.ticks],
      ['checkpoint-2', undefined, 1, undefined, 'Checkpoint - Look\n- Lend one\n', { 'spec/tasks.md': '2' }],
    );
  });

  it('tells apart tasks that share a number, or have none', () => {
    const { stages } = imported('- [ ] 1. A\n- [ ] 1. B\n');
    assert.deepEqual([stages[0].id, stages[1].id], ['task-1', 'task-1_2']);
    assert.match(stages[1].prompt, /^Do the task on line 2 /);
    assert.deepEqual(Object.keys(imported('- [ ] A\n- [ ] B\n').refs), ['task-1', 'task-2', 'final']);
  });

  it("holds a story's tests and criteria back until its code is written", () => {
    const tasks = `## Phase 1: Setup
- [x] T001 Start

**Checkpoint**: Started

## Phase 2: User Story 1
### Tests for User Story 1
- [ ] T002 [US1] Test the ledger (FR-001)
### Implementation
- [ ] T003 [US1] Write the ledger (FR-002)
- [ ] T004 [US1] Print slips

**Checkpoint**: Loans work

## Phase 3: Polish
- [ ] T005 Tidy
`;
    const { refs, tested } = imported(tasks, { requirements: SPEC_KIT });
    assert.deepEqual(refs, {
      T002: '',
      'T003-T004': 'FR-002 US1 FR-001',
      'checkpoint-after-T004': '',
      T005: '',
      final: 'all',
    });
    assert.deepEqual(tested, ['T003-T004', 'checkpoint-after-T004', 'T005', 'final']);
  });

  it('says what it could not place', () => {
    const { omissions, text } = imported(
      `${task('[ ] 1. Lend', '1.9, speed')}## Review\n- [ ] Spelling\n~~~\n`,
    );
    assert.deepEqual(
      omissions.map(({ kind, line, text }) => `${line} ${kind}: ${text}`),
      [
        '1 unknown-reference: 1.9',
        '1 free-text: speed',
        '4 checkbox: Spelling',
        '5 unclosed: the rest of the file',
      ],
    );
    assert.match(text, /# Not placed: 1\.9, speed\n {2}- id: task-1/);
  });

  it('judges the tasks alone where there are no criteria', () => {
    const { text, refs } = imported('- [ ] 1. Lend\n', { requirements: '# Later\n' });
    assert.deepEqual(refs, { 'task-1': '' });
    assert.equal(parse(text).requirements, undefined);
    assert.deepEqual(parse(text).defaults.protect, [
      'spec/requirements.md',
      'spec/tasks.md',
      'spec/design.md',
    ]);
  });

  it('says why there is nothing to write', () => {
    const causes = [
      '# Tasks\n',
      '- [ ] 1. Checkpoint\n',
      '- [x] 1. A\n- [ ] 2. Checkpoint\n',
      '- [ ] 1. A\n'.repeat(10_000),
    ];
    assert.deepEqual(
      causes.map((tasks) => attempt(tasks).cause),
      ['no-tasks', 'no-tasks', 'all-ticked', 'too-many-tasks'],
    );
  });

  it('keeps any text as text', () => {
    const pieces = [
      ...[
        '${{ inputs.x }}',
        '$${{',
        '${{',
        '}}',
        '$&',
        ': ',
        ' #',
        '- ',
        '"',
        "'",
        '\\',
        '&a',
        '*a',
        '!!',
        '|',
        '>',
      ],
      ...[
        '---',
        '%',
        '{',
        '[',
        '\t',
        '\x1b[2J',
        '\x7f',
        '\x85',
        '\u2028',
        '\ufeff',
        '\uffff',
        '本',
        '📚',
        'no',
        '2.10',
      ],
      '# pawl-ignore: nothing',
    ];
    for (let seed = 0; seed < 150; seed++) {
      const random = new Random(seed);
      const words = () => `${Array.from({ length: 5 }, () => random.pick(pieces)).join('')}z`;
      const [title, detail] = [`A${words()}`, `- ${words()}`];
      const tasks = `## ${words()}\n- [ ] 1. ${title}\n  ${detail}\n- [ ] 2. Checkpoint - ${title}\n${task(`[ ] 3. ${words()}`, words())}`;
      const [first, , , final] = imported(tasks).plan.stages;
      assert.ok(first.work.text[0].endsWith(`\n1. ${title}\n${detail}\n`), `seed ${seed}`);
      assert.deepEqual(final.gate.at(-1).evidence.message, [`Checkpoint - ${title}\n`], `seed ${seed}`);
    }
  });
});

describe('the stages of an import', () => {
  const ids = ({ stages }) => stages.map(({ id }) => id);
  const needs = ({ plan }) =>
    plan.stages.map(({ id, needs, workspace }) => `${id}${workspace === 'isolated' ? '*' : ''}<${needs}`);
  const boxes = ({ plan }) => plan.stages.map(({ ticks }) => Object.values(ticks).join());
  const left = ({ omissions }) => omissions.map(({ kind, line }) => `${line} ${kind}`);

  it('are one for each heading of one-line tasks, each of which is judged and ticked', () => {
    const sizes = [7, 6, 6, 7, 6, 6];
    const lines = (size, n) =>
      Array.from({ length: size }, (_, m) => `- [ ] ${n}.${m + 1} Shelve\n  a book\n`);
    const result = imported(
      sizes.map((size, n) => `## ${n + 1}. Aisle\n${lines(size, n + 1).join('')}`).join(''),
    );
    assert.deepEqual(ids(result), [...sizes.map((_, n) => `part-${n + 1}`), 'final']);
    assert.deepEqual(
      result.stages.slice(0, 6).map(({ gate, ticks }) => [gate.length - 1, ticks['spec/tasks.md'].length]),
      sizes.map((size) => [size, size]),
    );
    assert.deepEqual(ids(imported('## Tasks\n- [ ] A\n- [ ] B\n')), ['task-1', 'task-2', 'final']);
  });

  for (const words of [
    'Add tests (RED)',
    'RED: cover the slip',
    'Add a failing test for the slip',
    'Test the slip\n  - **EXPECTED OUTCOME**: Test FAILS',
    'Write the tests, and confirm that they fail',
    'Write a test that fails',
    'Cover the slip. The tests should initially fail',
    'Reproduce it (expected to fail)',
    'Escribir pruebas que deben fallar',
    'テストを書き、失敗することを確認する',
    '编写失败的测试',
  ])
    it(`do not ask for passing tests after ${JSON.stringify(words)}`, () =>
      assert.deepEqual(imported(`- [ ] 1. ${words}\n- [ ] 2. Lend\n`).tested, ['task-2', 'final']));

  for (const words of [
    'Fix the failing tests',
    'Test that a loan fails when it is late',
    'Paint it red',
    'Ensure all tests pass',
  ])
    it(`ask for passing tests after "${words}"`, () =>
      assert.equal(imported(`- [ ] 1. ${words}\n- [ ] 2. Lend\n`).tested[0], 'task-1'));

  it('ask for passing tests again once every red step has had its green one', () => {
    const tasks = ['A (RED)', 'B (RED)', 'A (GREEN)', 'B (GREEN)', 'Tidy'].map(
      (title, n) => `- [ ] ${n + 1}. ${title}\n`,
    );
    assert.deepEqual(imported(tasks.join('')).tested, ['task-4', 'task-5', 'final']);
  });

  it('make no criterion optional that an optional task names only as one of all', () =>
    assert.equal(imported(`- [ ] 1. Lend\n${task('[ ]* 2. Test', 'All')}`).refs.final, 'all'));

  it('run side by side where tasks are marked, unless they share a file or need each other', () => {
    const tasks = ['Start', '[P] src/a.js', '[P] src/b.js', '[P] Tidy src/b.js', '[P] C (depends on T004)'];
    const text = tasks.map((title, n) => `- [ ] T00${n + 1} ${title} (FR-001)\n`).join('');
    assert.deepEqual(needs(imported(text, { requirements: SPEC_KIT })), [
      ...['T001<', 'T002*<T001', 'T003*<T001', 'T004<T002,T003', 'T005<T004', 'final<T005'],
    ]);
    const alone = imported(text, { requirements: SPEC_KIT, branching: { obstacle: 'it is ignored' } });
    assert.deepEqual([alone.counts.parallel, left(alone)], [0, ['2 ordering']]);
  });

  it('follow a graph, and leave to the final gate what two stages of one wave share', () => {
    const tasks = `- [ ] 1. Desk\n${task('[ ] 1.1 A', '1.1, 1.2')}${task('[ ] 1.2 B', '1.2')}- [ ] 2. Checkpoint final\n- [ ] 3. C\n`;
    const graph = { waves: [['3'], { tasks: ['1.1', '1.2', '9'] }] };
    const result = imported(`${tasks}## Task Dependency Graph\n~~~json\n${JSON.stringify(graph)}\n~~~\n`);
    assert.deepEqual(needs(result), [
      ...[
        'task-3<',
        'task-1-1*<task-3',
        'task-1-2*<task-3',
        'checkpoint-2<task-1-1,task-1-2',
        'final<checkpoint-2',
      ],
    ]);
    assert.deepEqual([result.refs['task-1-1'], result.refs['task-1-2']], ['1.1', '']);
    assert.deepEqual(boxes(result), ['3', '1.1', '1.2', '', '1,2']);
    assert.deepEqual(left(result), ['9 ordering']);
  });

  it("tick a parent's box with its last required sub-task", () =>
    assert.deepEqual(
      boxes(imported('- [ ] 1. Desk\n- [ ] 1.1 A\n  - [ ] step\n- [ ] 1.2 B\n- [ ]* 1.3 C\n')),
      [...['1.1,step', '1,1.2', '1.3', '']],
    ));

  it('list the references, orderings and boxes that were not read', () => {
    const tasks = `- [ ] 1. Lend
  - _Erfüllt: 1.1, 1.2_
  - _Depends on: 2_
- [ ] 2. Renew
  - _Cumple: Requisito 2_
  - See Requirement 3
## Orden y dependencias
> - [ ] 3. Quoted
~~~
{ "waves": [1,] }
~~~
## Execution order
`;
    const result = imported(tasks);
    assert.equal(result.refs['task-2'], '2');
    assert.deepEqual(left(result), [
      ...[
        '2 unread-reference',
        '3 ordering',
        '6 unread-reference',
        '8 checkbox',
        '9 ordering',
        '12 ordering',
      ],
    ]);
  });
});

describe('what an import leaves out', () => {
  const listed = (result, kind) => result.omissions.filter((each) => each.kind === kind);
  const lines = (result, kind) => listed(result, kind).map(({ line }) => line);
  const alone = { criteria: [], requirements: null };

  it('lists a plain list beside the tasks once, unless it is background', () => {
    const tasks = [
      '## 1. Desk\n- [ ] 1.1 Lend\n  - Stamp it\n',
      '### Sign-off\n- A slip comes out\n  - with a date\n- The drawer shuts\n',
      '### Notes page\n- Shows each loan\n',
      '## Review notes\n- We talked it over\n',
      '## Parallel work\n- None yet\n',
      '## Rules\nThe desk SHALL close at six.\n',
    ].join('');
    for (const options of [{}, alone]) {
      const result = imported(tasks, options);
      assert.deepEqual(lines(result, 'unread-criterion'), [5, 9, 15]);
      assert.match(listed(result, 'unread-criterion')[0].text, /"Sign-off" that starts: A slip comes out/);
    }
  });

  it('lists a plain list under an unknown heading of the requirements, and moves no id', () => {
    const requirements = `${KIRO}\n## Rajoitukset\n\n- Kuitti on lyhyt\n- Ovi on auki\n\n## Assumptions\n\n- One desk\n`;
    const result = imported('- [ ] 1. Lend\n', { requirements });
    assert.deepEqual(
      [result.counts.criteria, ...listed(result, 'unread-criterion').map(({ text }) => text)],
      [9, 'the list under "Rajoitukset" that starts: Kuitti on lyhyt'],
    );
  });

  it('has a file with no criteria that it can read judged whole, but not one that only removes', () => {
    const gate = (requirements) => imported('- [ ] 1. Lend\n', { requirements }).stages.at(-1).gate.at(-1);
    for (const text of [
      '# Desk\n\nWHEN a book is lent THEN print a slip\n',
      '## ADDED Requirements\n### Slips\nIt SHALL print.\n',
    ])
      assert.deepEqual(gate(text), {
        id: 'spec',
        require: 'The work shall meet every requirement in `spec/requirements.md`.',
        judge: 'reviewer',
      });
    assert.equal(gate('## REMOVED Requirements\n### Requirement: Fines\n').id, 'done');
  });

  it('reads translated labels before ids, and lists one that it does not know', () => {
    const result = imported(
      '- [ ] 1. Emprestar (CA: 1.1, 1.2)\n- [ ] 2. 貸す\n  - **検証: 要件 2.1**\n' +
        '- [ ] 3. Leihen (AK: 3)\n- [ ] 4. Sign\n  - CA: 2 roots are trusted\n  - 検証: 手で行う\n',
    );
    assert.deepEqual([result.refs['task-1'], result.refs['task-2']], ['1.1 1.2', '2.1']);
    assert.deepEqual(
      result.omissions.map(({ kind, line }) => [kind, line]),
      [['unread-reference', 4]],
    );
  });

  it('lists an order that is stated outside the tasks', () => {
    const tasks =
      '## Critical path\n2 then 1\n## Desk\n**Dependencies**: None\n- [ ] 1. Lend\n## Door\n**Depends on**: Desk\n- [ ] 2. Open\n';
    assert.deepEqual(lines(imported(tasks), 'ordering'), [1, 7]);
  });

  it('lists an open box in a ticked task, and ticks no optional step with its task', () => {
    const result = imported(
      '- [x] Lend\n  - [x] Stamp\n  - [ ] File\n- [ ] Renew\n  - [ ] Ask\n  - [ ]* Smile\n',
      alone,
    );
    assert.deepEqual(lines(result, 'ticked'), [1, 3]);
    assert.deepEqual(result.stages[0].ticks, { 'spec/tasks.md': ['Renew', 'Ask'] });
  });

  it("lists a story's other keys that say what must hold, and a story with no criteria", () => {
    const story = {
      id: 'A-1',
      acceptanceCriteria: ['It lends'],
      testCases: ['It renews'],
      tested: true,
      notes: 'Soon',
    };
    const file = { name: 'prd.json', text: JSON.stringify({ userStories: [story, { id: 'A-2' }] }) };
    const { omissions } = attempt('', { tasks: file, criteria: [file] });
    assert.deepEqual(
      omissions.map(({ text }) => text),
      ['"testCases" of A-1', 'A-2'],
    );
  });
});
