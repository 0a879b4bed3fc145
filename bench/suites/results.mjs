// A loop in which each instance reads its own item of an earlier loop's results must not cost the square of its length.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { atMost, interleave, pawl, processTable, scratch } from '../measure.mjs';

const loop = (id, expect) => ({
  id,
  'for-each': 'stages.list.outputs.items',
  gate: [{ require: 'It shall hold.', expect }],
});

function run(items) {
  const cwd = scratch();
  const stages = [
    { id: 'list', run: `echo "items=[$(seq -s, ${items})]" >> "$PAWL_OUTPUT"`, outputs: { items: 'list' } },
    loop('first', 'true'),
    loop('second', 'stages.first.results[index].status == "passed"'),
  ];
  writeFileSync(join(cwd, 'pipeline.yaml'), JSON.stringify({ checkpoint: { files: 'none' }, stages }));
  const sample = pawl(['run'], { cwd });
  const status = JSON.parse(pawl(['status', '--json'], { cwd }).stdout);
  assert.equal(status.stages.filter((stage) => stage.status === 'passed').length, 2 * items + 3);
  return sample;
}

export default async function results({ rounds = 3 }) {
  const samples = await interleave({ '1,500': () => run(1500), '6,000': () => run(6000) }, rounds);
  return {
    title: 'Reading an earlier loop',
    tables: [processTable('Instances that read `results[index]`', samples)],
    targets: [atMost('6,000 instances / 1,500', samples['6,000'].ms / samples['1,500'].ms, 4.4)],
  };
}
