import assert from 'node:assert/strict';
import { attempt, imported, KIRO, SPEC_KIT, task } from './import-support';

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
