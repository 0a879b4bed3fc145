import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { renameSync } from 'node:fs';
import { Project, project } from '../support/project';
import { folder } from '../support/scratch';

const keysOf = (p, label) => p.trace.filter((line) => line.startsWith(`${label} `));
const records = (p) =>
  p
    .read('.git/pawl/runs/r/journal.jsonl')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('an idempotency key', () => {
  it('stays when the action names artifacts, across a retry, a move, a load and a rewind', async () => {
    const p = project(`stages:
  - { id: build, outputs: { file: string }, run: 'echo "file=$PAWL_ARTIFACTS/p" >> "$PAWL_OUTPUT"' }
  - id: publish
    effect: idempotent
    retry: 2
    env: { DIR: "--from=\${{ stages.build.artifacts }}", FILE: "\${{ stages.build.outputs.file }}" }
    run: |
      trace stage $PAWL_IDEMPOTENCY_KEY
      pawl step up -- sh -c 'trace own $PAWL_IDEMPOTENCY_KEY' "$PAWL_ARTIFACTS/x"
      pawl step up -- sh -c 'trace other $PAWL_IDEMPOTENCY_KEY' "$FILE"
      pawl step pay --once -- sh -c 'trace once $PAWL_IDEMPOTENCY_KEY' "$PAWL_ARTIFACTS/x"
      test -e "$OUT/go"
`);
    await p.json(1, 'run', '--id', 'r');
    const moved = new Project(folder().path('a new place'), p.out);
    renameSync(p.dir, moved.dir);
    await moved.json(1, 'resume', 'r');
    await moved.json(0, 'export', 'r', p.out.path('r.pawl'));
    const clone = new Project(folder().dir, p.out);
    clone.git('clone', '-q', moved.dir, '.');
    await clone.json(0, 'load', p.out.path('r.pawl'));
    p.out.write({ go: '' });
    await clone.json(0, 'resume', 'r');
    await clone.json(0, 'rewind', 'r', '--before', 'build');
    await clone.json(3, 'resume', 'r');

    assert.deepEqual(
      ['stage', 'own', 'other', 'once'].map((label) => keysOf(p, label).length),
      [6, 6, 6, 1],
    );
    assert.equal(new Set(p.trace).size, 4);
    assert.equal(new Set(p.trace.map((line) => line.split(' ')[1])).size, 4);
  });

  it('follows its item through a reordered list, and differs by item and action', async () => {
    const p = project(`stages:
  - { id: list, outputs: { items: list, fee: number }, run: 'cat "$OUT/list" > "$PAWL_OUTPUT"' }
  - id: pay
    for-each: stages.list.outputs.items
    effect: idempotent
    env:
      WHO: \${{ item.who }}
      ITEM: \${{ item }}
      NOTE: "to \${{ item.at }} for \${{ stages.list.outputs.fee }}"
    run: |
      trace $WHO $PAWL_IDEMPOTENCY_KEY
      pawl step send -- sh -c 'trace step-$WHO $PAWL_IDEMPOTENCY_KEY' "--data=$ITEM"
`);
    const [a, b] = [
      { who: 'a', at: { x: 1, y: 2 } },
      { who: 'b', at: { x: 3, y: 4 } },
    ];
    const again = async (items, fee) => {
      p.out.write({ list: JSON.stringify({ items, fee }) });
      await p.json(0, 'rewind', 'r', '--before', 'list');
      await p.json(0, 'resume', 'r');
    };
    p.out.write({ list: JSON.stringify({ items: [a, b, a], fee: 1 }) });
    await p.json(0, 'run', '--id', 'r');
    const first = p.trace.toSorted();
    assert.equal(new Set(first.map((line) => line.split(' ')[1])).size, 6);
    await again([b, { at: { y: 2, x: 1 }, who: 'a' }, a], 1);
    assert.deepEqual(p.trace.slice(6).toSorted(), first);
    await again([a], 2);
    assert.equal(new Set(p.trace).size, 8);
  });

  it('knows a once effect again whose item is a file in an artifacts folder', async () => {
    const p = project(`stages:
  - { id: build, outputs: { files: list }, run: 'echo "files=[\\"$PAWL_ARTIFACTS/p\\"]" >> "$PAWL_OUTPUT"' }
  - { id: ship, for-each: stages.build.outputs.files, effect: once, run: trace ship }
`);
    await p.json(0, 'run', '--id', 'r');
    await p.json(0, 'rewind', 'r', '--before', 'build');
    assert.equal((await p.json(3, 'resume', 'r')).waiting[0].kind, 'in-doubt');
    assert.deepEqual(p.trace, ['ship']);
  });

  it('raises the format of only a run that uses keys', async () => {
    for (const [stage, format] of [
      ['run: "true"', 1],
      ['run: "true", effect: idempotent', 2],
      ['run: pawl step s -- true', 2],
    ]) {
      const p = project(`stages: [{ id: a, ${stage} }]`);
      await p.json(0, 'run', '--id', 'r');
      assert.equal(Math.max(...records(p).map((record) => record.format ?? 1)), format);
    }
  });

  it('is derived as before in a run that does not name a scheme', async () => {
    const p = project(`stages:
  - { id: first, run: "true" }
  - { id: pay, for-each: [{ b: 1, a: 2 }], run: [sh, -c, trace $PAWL_IDEMPOTENCY_KEY] }
`);
    await p.json(3, 'run', '--id', 'r', '--until', 'first');
    let prev = '0'.repeat(16);
    const lines = records(p).map(({ format, events }) => {
      const body = JSON.stringify({ prev, format, events: events.map(({ keys, ...event }) => event) }).slice(
        1,
      );
      prev = hash('sha256', body).slice(0, 16);
      return `{"sum":"${prev}",${body}\n`;
    });
    p.write({ '.git/pawl/runs/r/journal.jsonl': lines.join('') });
    await p.json(0, 'resume', 'r');
    const { seed } = records(p)[0].events[0];
    const argv = ['sh', '-c', 'trace $PAWL_IDEMPOTENCY_KEY'];
    const parts = [seed, 'pay[0]', [1], { argv }, {}, [{ b: 1, a: 2 }, null]];
    assert.deepEqual(p.trace, [hash('sha256', JSON.stringify(parts)).slice(0, 32)]);
  });
});
