import assert from 'node:assert/strict';
import { referencesOf } from '../../compiler/import/references';
import { readTasks } from '../../compiler/specs/tasks';

const tasks = (text) => readTasks(text).tasks;
const pick = (text, ...keys) => tasks(text).map((task) => keys.map((key) => task[key]));

describe('the reader of tasks.md', () => {
  for (const [line, ...expected] of [
    ['- [ ] 1. Lend', '1', 'Lend', false, false],
    ['* [x] 2.10 Lend', '2.10', 'Lend', true, false],
    ['- [X] T012a [P] Lend', 'T012a', '[P] Lend', true, false],
    ['- [-] 3 Lend', '3', 'Lend', false, false],
    ['- [x] **T001** Lend', 'T001', 'Lend', true, false],
    ['- [ ] **1.2 Lend**', '1.2', 'Lend', false, false],
    ['-\u00a0[\u00a0]\u00a01.\u00a0Lend', '1', 'Lend', false, false],
    ['- [ x ] 1. Lend', '1', 'Lend', true, false],
    ['- [?] 1. Lend', '1', 'Lend', false, false],
    ['- [ ] Task 4: Lend', '4', 'Lend', false, false],
    ['7. [ ] Lend', '7', 'Lend', false, false],
    ['### [x] 2. Lend', '2', 'Lend', true, false],
    ['- [ ] 3 copies are lent', null, '3 copies are lent', false, false],
    ['- [ ]* 4.2 Lend', '4.2', 'Lend', false, true],
    ['- [ ]\\* 4.2 Lend', '4.2', 'Lend', false, true],
    ['- [ ] 4.2* Lend', '4.2', 'Lend', false, true],
    ['- [ ] 4. Lend (optional)', '4', 'Lend (optional)', false, true],
    ['- [ ] 4. Lend optional extras', '4', 'Lend optional extras', false, false],
  ])
    it(`reads ${line}`, () =>
      assert.deepEqual(pick(line, 'number', 'title', 'done', 'optional'), [expected]));

  it('takes no note, link, code or comment for a task', () => {
    const text =
      '- [P] tasks = apart\n- [x](a.md)\n````\n```\n- [ ] 1. A\n````\n<!--\n- [ ] 2. B\n-->\n- [ ] 3. C';
    assert.deepEqual(pick(text, 'number', 'line'), [['3', 10]]);
  });

  it('finds a parent by number or by indentation, where numbers repeat too', () => {
    const text = '- [ ]* 1. A\n- [ ] 1.1 B\n- [ ] 1. C\n- [ ] 1.1 D\n\t- [ ] 9. E';
    assert.deepEqual(
      tasks(text).map(({ parent, optional }) => [parent?.title, optional]),
      [
        [undefined, true],
        ['A', true],
        [undefined, false],
        ['C', false],
        ['D', false],
      ],
    );
  });

  it("keeps a task's details, and ends them at the next paragraph", () => {
    const text =
      '- [ ] 1. A\n  - one\n    - [ ] two\n\n  ```\n  # three\n  ```\n\nAfterword\n- [ ] 2. B\n\nslip\n  - four\n';
    assert.deepEqual(pick(text, 'details'), [
      ['- one\n  - [ ] two\n\n```\n# three\n```'],
      ['slip\n  - four'],
    ]);
  });

  it('keeps two blank lines of many, and counts them all', () => {
    const text = `- [ ] 1. A\n  a${'\n'.repeat(100_000)}  b\n- [ ] 2. B`;
    assert.deepEqual(pick(text, 'line', 'details'), [
      [1, 'a\n\n\nb'],
      [100_003, ''],
    ]);
  });

  it('reads any line ending alike', () => {
    const text = '## Phase\n\n- [ ] 1. A\n  - one\n- [x] 2. B\n';
    for (const ending of ['\r\n', '\r', '  \n'])
      assert.deepEqual(tasks(text.replaceAll('\n', ending)), tasks(text));
  });

  it('tells a checkpoint from a task about checkpoints', () => {
    const titles = [
      'Checkpoint - Look',
      'Final Phase 2 Checkpoint',
      'Checkpoint the ledger',
      'Add checkpoints',
    ];
    const text = `${titles.map((title) => `- [ ] 1. ${title}\n`).join('')}\n**Checkpoint**: Loans\nwork`;
    assert.deepEqual(pick(text, 'checkpoint').flat(), [true, true, false, false, true]);
    assert.equal(tasks(text)[4].title, 'Loans work');
  });

  it('takes numbered headings as tasks where the boxes have no numbers', () => {
    const text = '## 1. Desk\n### 1.1 Lend\nWords\n\n- [x] a\n- [ ] b\n### 1.2 Renew\n- [x] c\n';
    assert.deepEqual(pick(text, 'number', 'done', 'details'), [
      ['1.1', false, 'Words\n\n- [x] a\n- [ ] b'],
      ['1.2', true, '- [x] c'],
    ]);
  });

  it('names the boxes that are no task, and a block that hides the rest', () => {
    const { strays, unclosed } = readTasks('- [ ] 1. A\n## Review\n- [ ] Spelling\n```\n- [ ] 2. B');
    assert.deepEqual([strays, unclosed], [[{ line: 3, title: 'Spelling' }], 4]);
  });

  for (const [text, expected] of [
    ['- [ ] 1. A\n  - _Requirements: 4.1, 7 and 8 (new, old), speed_', ['4.1', '7', '8', 'speed']],
    ['- [ ] 1. A\n  - **Validates: Requirements 4.1-4.3**', ['Requirements 4.1-4.3']],
    ['- [ ] 1. A _Requirements: 2_\n  - **Requirements**: 3、4', ['2', '3', '4']],
    ['- [ ] 1. A\n  - Install the requirements: pip, tox', []],
    ['- [ ] Task 1: A (AC: #1, 3) today', ['#1', '3']],
    ['- [ ] Task 1: A (AC1, AC 2)', ['AC1', 'AC2']],
    ['- [ ] T1 [US2] A (FR-001–FR-003, SC-002)', ['US2', 'FR-001–FR-003', 'SC-002']],
    ['## Phase 3: User Story 1\n- [ ] T1 A', ['US1']],
  ])
    it(`finds the references of ${JSON.stringify(text)}`, () =>
      assert.deepEqual(referencesOf(tasks(text)[0]), expected));
});
