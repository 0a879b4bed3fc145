import assert from 'node:assert/strict';
import { compile } from '../../compiler/compile';
import { readBoxes, setBoxes, withoutTicks } from '../../compiler/specs/boxes';

describe('the boxes of a task list', () => {
  const LIST =
    '\ufeff- [ ] 1. Lend\r\n  - [] Stamp\r\n  - [-] Stamp\r\n```\r\n- [ ] 2. Code\r\n```\r\n* [X] T003 Renew';
  const PRD = '\ufeff{"userStories":[\n{"id":"A","passes":false, "notes":"\\"passes\\": false"},\n{"id":7}]}';

  it('are named by number, or else by text', () =>
    assert.deepEqual(
      readBoxes('a.md', LIST).map(({ name }) => name),
      ['1', 'Stamp', 'Stamp (2)', 'T003'],
    ));

  it('are ticked with no other change', () =>
    assert.deepEqual(setBoxes('a.md', LIST, ['1', 'Stamp (2)', 'T003', '2'], true), {
      text: LIST.replace('[ ] 1', '[x] 1').replace('[-]', '[x]'),
      missing: ['2'],
    }));

  it('are the field "passes" in JSON', () =>
    assert.equal(
      setBoxes('prd.json', PRD, ['A', '7'], true).text,
      PRD.replace('"passes":false', '"passes":true').replace('7}', '7, "passes": true}'),
    ));

  it('tell ticks from any other change', () => {
    const same = (path, a, b) => withoutTicks(path, a) === withoutTicks(path, b);
    const laidOut = JSON.stringify(JSON.parse(PRD.slice(1).replace('false', 'true')), null, 2);
    assert.ok(
      same('a.md', LIST, LIST.replace('[]', '[x]').replaceAll('\r', '')) && same('prd.json', PRD, laidOut),
    );
    for (const other of [LIST.replace('Lend', 'Skip'), LIST.replace('[ ] 2', '[x] 2')])
      assert.ok(!same('a.md', LIST, other));
    assert.ok(!same('prd.json', PRD, PRD.replace('"A"', '"B"')));
  });
});

describe('the key "ticks"', () => {
  for (const [stage, code] of [
    ['{ id: a, run: x, ticks: { ../a.md: 1 } }', 'bad-path'],
    ['{ id: a, run: x, workspace: read, ticks: { a.md: 1 } }', 'no-effect'],
    ['{ id: a, run: x, for-each: [1], ticks: { a.md: 1 } }', 'no-effect'],
    ['{ id: g, stages: [{ id: a, run: x, ticks: { a.md: 1 } }] }', 'no-effect'],
  ])
    it(`is refused in ${stage}`, () => {
      const { diagnostics, plan } = compile('p.yaml', () => `stages: [${stage}]`);
      assert.deepEqual([diagnostics.map((each) => each.code), Boolean(plan)], [[code], false]);
    });

  it('keeps numbers as they are written, and protects its file', () => {
    const [{ ticks, protect }] = compile(
      'p.yaml',
      () => 'stages: [{ id: a, run: x, ticks: { ./a(1).md: [1.10] } }]',
    ).plan.stages;
    assert.deepEqual([ticks, protect], [{ 'a(1).md': ['1.10'] }, ['a\\(1\\).md']]);
  });
});
