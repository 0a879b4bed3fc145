import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { Random } from '../simulation/random';
import { attempt, imported, SPEC_KIT, task } from './import-support';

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
