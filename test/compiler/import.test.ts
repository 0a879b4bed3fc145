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

function attempt(tasks, { requirements = KIRO, all = false, tests = {} } = {}) {
  const spec = {
    name: 'loans',
    folder: 'spec',
    root: '.',
    tasks: { name: 'tasks.md', text: tasks },
    requirements: { name: 'requirements.md', text: requirements, path: 'spec/requirements.md' },
    reading: ['design.md'],
    tests: { run: 'make test', runner: null, skipsIn: null, clean: { setup: null, copy: [] }, ...tests },
    protectable: true,
    branching: { setup: null, copy: [] },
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
  it('judges a criterion again if later work may undo it, and leaves a file that a task names unprotected', () => {
    const { plan } = imported(task('[ ] 1. Lend', '1') + task('[ ] 2. Update design.md', '2, 3'));
    assert.deepEqual(
      plan.stages.map(({ gate }) => gate.at(-1).recheck),
      [true, false],
    );
    assert.deepEqual(
      plan.stages.map(({ gate }) => gate.find(({ id }) => id === 'done').recheck),
      [true, false],
    );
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

  it('puts each criterion at the last task that names it, and the rest in a final gate', () => {
    const { refs, tested } = imported(task('[ ] 1. Lend', '1.1, 1.2, 2') + task('[ ] 2. Renew', '1.2'));
    assert.deepEqual(refs, { 'task-1': '1.1 2', 'task-2': '1.2', final: '1.3 3' });
    assert.deepEqual(tested, ['task-1', 'task-2', 'final']);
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
        'It is a part of: 2. Desk\n\n2.1 Lend a `book`\n- Print: a slip # now\n',
    );
    assert.match(text, /# 2\. Desk\n {2}- id: task-2-1\n.*\n {4}prompt: \|\n/);
  });

  it('leaves out ticked tasks, but still has their criteria judged', () => {
    const tasks = task('[ ] 1. Lend', '1') + task('[x] 2. Renew', '1.1, 2');
    const { refs, omissions } = imported(tasks);
    assert.deepEqual(refs, { 'task-1': '1', final: '2 3' });
    assert.deepEqual(omissions, [{ kind: 'ticked', line: 3, task: '2', text: 'Renew' }]);
    assert.deepEqual(imported(tasks, { all: true }).refs, {
      'task-1': '1.2 1.3',
      'task-2': '1.1 2',
      final: '3',
    });
  });

  it('puts optional tasks behind an input, and no criterion behind that', () => {
    const { refs, stages, inputs } = imported(task('[ ] 1. Lend', '1') + task('[ ]* 1.1 Test', '1, 2'));
    assert.deepEqual(refs, { 'task-1': '1', 'task-1-1': '', final: '2 3' });
    assert.deepEqual(
      [stages[0].if, stages[1].if, inputs.optional.default],
      [undefined, 'inputs.optional', false],
    );
  });

  it('hands what a title or a heading names to the last required task under it', () => {
    const tasks = `## Desk\n_Requirements: 2_\n\n${task('[ ] 1. Lend', '1')}- [ ] 1.1 A\n- [ ] 1.2 B\n- [ ]* 1.3 C\n`;
    assert.deepEqual(imported(tasks).refs, { 'task-1-1': '', 'task-1-2': '1 2', 'task-1-3': '', final: '3' });
  });

  it('makes a checkpoint an approval, with no work', () => {
    const [, { id, prompt, gate }] = imported(
      '- [ ] 1. Lend\n- [ ] 2. Checkpoint - Look\n  - Lend one\n',
    ).stages;
    assert.deepEqual(
      [id, prompt, gate[1].approve],
      ['checkpoint-2', undefined, 'Checkpoint - Look\n- Lend one\n'],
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
      T003: 'FR-002',
      T004: 'US1 FR-001',
      'checkpoint-after-T004': '',
      T005: '',
      final: 'US2 FR-003',
    });
    assert.deepEqual(tested, ['T004', 'checkpoint-after-T004', 'T005', 'final']);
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
      const [first, checkpoint] = imported(tasks).plan.stages;
      assert.ok(first.work.text[0].endsWith(`\n1. ${title}\n${detail}\n`), `seed ${seed}`);
      assert.deepEqual(checkpoint.gate[1].evidence.message, [`Checkpoint - ${title}\n`], `seed ${seed}`);
    }
  });
});
