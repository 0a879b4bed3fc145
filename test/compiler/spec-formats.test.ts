import assert from 'node:assert/strict';
import { compile } from '../../compiler/compile';
import { readCriteria } from '../../compiler/specs/criteria';
import { namedBy } from '../../compiler/specs/refs';
import { DOOR, SPEC } from '../support/spec';

const read = (files) => readCriteria(Object.entries(files).map(([name, text]) => ({ name, text })));
const ids = (files) => read(files).criteria.map(({ id }) => id);
const rows = (files) => read(files).criteria.map(({ id, text }) => `${id} ${text}`);
const unread = (text) => read({ 'spec.md': text }).unread.map(({ line, text }) => `${line} ${text}`);
const named = (files, name) => namedBy(name, { file: '', ...read(files) }).map(({ id }) => id);
const block = (name, ...scenarios) =>
  `### Requirement: ${name}\nIt SHALL work.\n${scenarios.map((each) => `#### Scenario: ${each}\n- WHEN a\n- THEN b\n`).join('')}`;

describe('OpenSpec', () => {
  it('has a criterion for each requirement and scenario, with the code and tables in it', () => {
    const text = `${DOOR}\n\`\`\`\n### Requirement: Shown\n\`\`\`\n\n| a | b | c |\n<!-- aside -->\n`;
    assert.deepEqual(rows({ 'specs/door/spec.md': text }), [
      'door.opening.requirement The door SHALL open for a guest.',
      'door.opening.a-guest-rings A guest rings; WHEN a guest rings; THEN the latch lifts',
      'door.opening.夜間の来客 夜間の来客; WHEN 夜に鐘が鳴る; THEN 灯りがつく ### Requirement: Shown; | a | b | c |',
    ]);
  });

  it('gives safe ids that do not depend on order', () => {
    const names = ['C++', 'C#', '../${{ x }} <&>', '🚪', `${'long '.repeat(30)}a`, `${'long '.repeat(30)}b`];
    const byText = (list) => rows({ 'spec.md': block('Names', ...list) }).sort();
    assert.deepEqual(byText(names.toReversed()), byText(names));
    const { criteria } = read({ 'spec.md': block('Names', ...names) });
    for (const { id, repeats } of criteria)
      assert.deepEqual([/^names\.[\w-]{1,60}$/.test(id), repeats], [true, null], id);
    assert.deepEqual(ids({ 'spec.md': block('Café'.normalize('NFD')) }), ['café.requirement']);
  });

  it('applies a change to the spec that it is read with', () => {
    const change = `## REMOVED Requirements\n${block('Bell', 'Rings')}- \`### Requirement: Knocker\`
## RENAMED Requirements\n- FROM: \`### Requirement: Latch\`\n- TO: \`### Requirement: Bolt\`
## MODIFIED Requirements\n${block('Bolt', 'Slides')}`;
    const alone = { 'changes/x/specs/door/spec.md': change };
    assert.deepEqual([ids(alone), read(alone).unread], [['door.latch.requirement', 'door.latch.slides'], []]);
    assert.deepEqual(named(alone, 'door.bolt'), named(alone, 'door.latch'));
    assert.deepEqual(named(alone, 'door.bolt.slides'), ['door.latch.slides']);
    const spec = ['Bell', 'Knocker', 'Latch', 'Hinge'].map((name) => block(name)).join('');
    assert.deepEqual(ids({ ...alone, 'specs/door/spec.md': spec }), [
      ...ids(alone),
      'door.hinge.requirement',
    ]);
  });

  it('leaves a Spec Kit spec that ends in such changes its own ids, and lists them', () => {
    const text = `### User Story 1\n1. Given a, When b, Then c\n## ADDED Requirements\n${block('Bell', 'Rings')}`;
    assert.equal(ids({ 'spec.md': text })[0], 'US1.1');
    assert.ok(unread(text).includes('6 Scenario: Rings'));
  });
});

describe('a BMAD story', () => {
  const story = (criteria) => ({
    'story.md': `# Story 1.2: Door\n\n## Acceptance Criteria\n\n${criteria}\n\n## Tasks / Subtasks\n\n- [ ] 1.1 It must be built (AC: 1)\n`,
  });
  const steps = (mark) => `${mark}**Given** a\n${mark}**Then** b`;
  for (const [form, criteria, first, second] of [
    [
      'bold labels',
      `**AC1 — One:**\n${steps('- ')}\n\n**AC2: Two**\n${steps('- ')}`,
      'AC1 One: Given a; Then b',
      'AC2',
    ],
    ['headings', `### AC1: One\n${steps('')}\n### AC2: Two\n${steps('')}`, 'AC1 One Given a Then b', 'AC2'],
    ['numbers', '1. **Given** a\n   **Then** b\n2. Two', 'US1.2.1 Given a Then b', 'US1.2.2'],
    ['bare scenarios', `${steps('')}\n\n${steps('')}`, 'US1.2.1 Given a Then b', 'US1.2.2'],
  ]) {
    it(`has one criterion for each of its ${form}, and none for a task`, () => {
      const files = story(criteria);
      assert.deepEqual(
        [rows(files)[0], ids(files).slice(1), named(files, 'AC2')],
        [first, [second], [second]],
      );
      assert.deepEqual(read(files).unread, []);
    });
  }

  it('lists an item of its criteria that is in another form than the rest', () => {
    const { unread } = read(story('1. It opens\n\n### Speed\n\n- It is quick'));
    assert.deepEqual(
      unread.map(({ text }) => text),
      ['It is quick'],
    );
  });

  it('in an epic keeps its criteria apart from the next', () => {
    const each = (number) => `### Story 1.${number}: Door\n\n**Acceptance Criteria:**\n\n${steps('')}\n`;
    assert.deepEqual(ids({ 'epics.md': `## Epic 1: House\n${each(1)}${each(2)}` }), ['US1.1.1', 'US1.2.1']);
  });
});

describe('a prd.json', () => {
  it('has the criteria of each story, each at its place, and lists a story with none', () => {
    const userStories = [
      { id: 'US-001', title: 'It rings', acceptanceCriteria: ['It rings', 'It says\n"hi"'], passes: true },
      { id: '../2', acceptanceCriteria: ['It rings', 7] },
      { id: 'US-003' },
    ];
    const text = JSON.stringify({ userStories }, null, 2);
    const { criteria, unread } = read({ 'prd.json': text });
    assert.deepEqual(
      criteria.map(({ id, text: words, start }) => [id, words, text.slice(0, start).split('\n').length]),
      [
        ['US-001.1', 'It rings', 7],
        ['US-001.2', 'It says "hi"', 8],
        ['2.1', 'It rings', 15],
      ],
    );
    assert.deepEqual(
      unread.map(({ line }) => line),
      [14, 20],
    );
  });
});

describe('a checklist', () => {
  it('has a criterion for each box', () => {
    const text =
      '# Release\n\n- [x] Notes are\n  written\n  - [ ] It shall be signed\n\n## Later\n\n* [ ] CHK004 Tag it\n- It must ship\n';
    assert.deepEqual(rows({ 'spec.md': text }), [
      '1 Notes are written',
      '2 It shall be signed',
      'CHK004 Tag it',
    ]);
    assert.deepEqual(unread(text), ['10 It must ship']);
  });
});

describe('a numbered spec', () => {
  it('takes a heading in unknown words for a requirement or a story', () => {
    const part = (heading) => `### ${heading}\n#### Kryteria\n1. Drzwi skrzypią\n2. Dzwonek dzwoni\n`;
    assert.deepEqual(
      ids({
        'r.md': ['Wymaganie 1: Drzwi', 'Requirement 2', 'Historia de Usuario 1 - Puerta'].map(part).join(''),
      }),
      ['1.1', '1.2', '2.1', '2.2', 'US1.1', 'US1.2'],
    );
  });

  it('does not take the tasks beside the criteria for unread criteria', () => {
    const text = `# Door\n## Acceptance criteria\n1. The door shall open.
## Tasks\n- [ ] 1. Hang it (AC: 1)\n  - It must be level.\n  - It shall lock.\n## Later\n- [ ] It rings`;
    assert.deepEqual(ids({ 'spec.md': text }), ['1', '2']);
    assert.deepEqual(unread(text), ['9 It rings']);
  });

  it('reads a scenario that is a paragraph, and lists what else looks like a criterion', () => {
    const text = `### US1 (P1) — Ringing\n\n**Given** a door, **When** I ring, **Then** it opens.
### Edge Cases\n- A power cut leaves it shut\n- What if it rains?
## Reglas\n- La puerta debe cerrar\n- RF-001: Timbre
## Out of Scope\n- It shall sing\n\`\`\`\nnever closed`;
    assert.deepEqual(ids({ 'spec.md': text }), ['US1.1']);
    assert.deepEqual(unread(text), [
      '5 A power cut leaves it shut',
      '8 La puerta debe cerrar',
      '9 RF-001: Timbre',
      '12 ```',
    ]);
  });
});

describe('several files', () => {
  it('have ids that start with as much of their paths as tells them apart', () => {
    const paths = ['loans/requirements.md', 'a/todo.md', 'b/todo.md', 'x/spec.md', 'x/bugfix.md', 'all.md'];
    const files = Object.fromEntries(paths.map((path) => [path, '- [ ] Ring\n']));
    assert.deepEqual(ids(files).slice(0, 5), ['loans.1', 'a-todo.1', 'b-todo.1', 'x-spec.1', 'x-bugfix.1']);
    assert.deepEqual([named(files, 'loans'), named(files, 'all').length], [['loans.1'], 6]);
  });

  const compiled = (head, ref, files) => {
    const all = { ...files, 'p.yaml': `${head}\nstages: [{ id: a, gate: [{ ref: ${ref}, run: make }] }]` };
    return compile('p.yaml', (path) => all[path]);
  };

  it('are refused at the one that has no criteria', () => {
    const { diagnostics } = compiled('requirements: [a.md, b.md]', 'all', { 'a.md': SPEC, 'b.md': '# B' });
    assert.deepEqual(
      diagnostics.map(({ code, column }) => [code, column]),
      [['bad-requirements', 22]],
    );
  });

  it("leave a version 1 pipeline's one file as it was read, and say what that leaves out", () => {
    const { plan, diagnostics } = compiled('requirements: s.md', 'all', { 's.md': DOOR });
    assert.deepEqual(plan.requirements, [
      { file: 's.md', criteria: [{ id: '1', text: 'The door SHALL open for a guest.', group: null }] },
    ]);
    assert.deepEqual(
      diagnostics.map(({ code, line }) => `${code} ${line}`),
      ['unread-criterion 7', 'unread-criterion 12'],
    );
    assert.match(
      compiled('requirements: s.md', 'opening', { 's.md': DOOR }).diagnostics[0].message,
      /"version: 2"/,
    );
  });
});
