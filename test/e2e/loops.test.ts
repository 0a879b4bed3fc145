import assert from 'node:assert/strict';
import { project, statuses } from '../support/project';

describe('`for-each`', () => {
  it('lets one failure block no other, and gives the results', async () => {
    const p = project(`
stages:
  - id: list
    run: echo 'names=["billing","auth","a/b $(x)"]' >> "$PAWL_OUTPUT"
    outputs: { names: { type: list, items: string } }
  - id: audit
    for-each: stages.list.outputs.names
    on-fail: continue
    env: { NAME: '\${{ item }}', INDEX: '\${{ index }}' }
    run: echo "$NAME" > "report-$INDEX"; [ "$NAME" != auth ]
outputs:
  failed:
    type: list
    value: stages.audit.results.filter(r, r.status == "failed").map(r, r.item)
`);
    const run = await p.json(0, 'run');
    assert.deepEqual(statuses(run), {
      list: 'passed',
      audit: 'failed',
      'audit[billing]': 'passed',
      'audit[auth]': 'failed',
      'audit[a/b $(x)]': 'passed',
    });
    assert.deepEqual(run.outputs, { failed: ['auth'] });
    assert.deepEqual([p.has('report-0'), p.has('report-1'), p.read('report-2')], [true, false, 'a/b $(x)\n']);
  });

  const EACH = (items, script) => `
stages:
  - { id: each, for-each: ${items}, env: { N: '\${{ item }}' }, run: 'trace $N; ${script}' }
`;

  it('goes on at the instance that was killed', async () => {
    const p = project(EACH('[a, b, c]', 'echo $N >> log; [ $N != b ] || hold here'));
    await p.killAt('here', 'run');
    await p.json(0, 'resume');
    assert.deepEqual([p.trace, p.read('log')], [['a', 'b', 'b', 'c'], 'a\nb\nc\n']);
  });

  it('stops at an instance that fails, and goes on there, also with a longer list', async () => {
    const script = '[ $N != b ] || test -f fix';
    const p = project(EACH('[a, b, c]', script));
    assert.deepEqual(statuses(await p.json(1, 'run')), {
      each: 'failed',
      'each[a]': 'passed',
      'each[b]': 'failed',
      'each[c]': 'pending',
    });
    p.write({ fix: '', 'pipeline.yaml': EACH('[a, b, c, d]', script) });
    await p.json(0, 'resume', '--accept-changes');
    assert.deepEqual(p.trace, ['a', 'b', 'b', 'c', 'd']);
  });

  it('knows a `once` effect by its item, wherever that stands in the list after a rewind', async () => {
    const p = project(`
stages:
  - id: list
    run: echo "users=$(cat "$OUT/users")" >> "$PAWL_OUTPUT"
    outputs: { users: { type: list, items: { type: object, fields: { name: string } } } }
  - { id: mail, for-each: stages.list.outputs.users, effect: once, run: [trace, '\${{ item.name }}'] }
`);
    p.out.write({ users: '[{"name":"a"}]' });
    await p.json(0, 'run');
    p.out.write({ users: '[{"name":"b"},{"name":"a"}]' });
    await p.json(0, 'rewind', '--before', 'list');
    assert.equal((await p.json(3, 'resume')).waiting[0].stage, 'mail[1]');
    assert.deepEqual(p.trace, ['a', 'b']);
  });
});

describe('`repeat`', () => {
  const COUNTING = `
stages:
  - id: count
    repeat: { until: outputs.n >= 3, max: 5 }
    outputs: { n: number }
    run: echo x >> log; trace "$PAWL_STAGE"; [ $(wc -l < log) != 2 ] || hold here; echo "n=$(wc -l < log)" >> "$PAWL_OUTPUT"
outputs:
  last: { type: number, value: stages.count.outputs.n }
  rounds: { type: number, value: size(stages.count.results) }
`;

  it('goes on in the round that was killed', async () => {
    const p = project(COUNTING);
    await p.killAt('here', 'run');
    assert.deepEqual((await p.json(0, 'resume')).outputs, { last: 3, rounds: 3 });
    assert.deepEqual(p.trace, ['count[0]', 'count[1]', 'count[1]', 'count[2]']);
  });
});
