// How a run's time falls with more workers, what an instance sends, and what it costs the run's owner.
import assert from 'node:assert/strict';
import { interleave, median, table } from '../measure.mjs';
import { countingRelays, instancesProject, Pool, runInstances } from '../pool.mjs';

const FILES = 4000;
/** Twenty instances reach the most refs that a run leaves on the remote, which every push is told of. */
const LAYOUTS = [
  { name: '50 to a folder', perFolder: 50, count: 20 },
  { name: 'in one folder', perFolder: FILES, count: 5 },
];

async function sleepOn(pool, workers) {
  const script = 'sleep 5; echo "$ITEM" > "$ITEM.txt"';
  const p = instancesProject(pool, { count: 64, parallel: 8, script });
  await Promise.all(Array.from({ length: workers }, () => pool.startWorker(p, p.queue)));
  const { events, ...figures } = await runInstances(p);
  await pool.stopWorkers();
  for (let i = 0; i < p.count; i++) assert.equal(p.read(`${i}.txt`), `${i}\n`);
  return { ...figures, mergeMs: medianBetween(events, 'place-taken', 'stage-finished') };
}

/** One instance at a time, so all that moves from one's work to the next one's is the cost of one. */
async function changeFiles(pool, { perFolder, count }) {
  const path = (i) => `src/module-${Math.floor(i / perFolder)}/file-${i}.js`;
  const files = Object.fromEntries(
    Array.from({ length: FILES }, (_, i) => [path(i), `export const value = ${i};\n`.repeat(20)]),
  );
  const script = 'echo "// changed" >> "src/module-0/file-$ITEM.js"; hold "$ITEM"';
  const p = instancesProject(pool, { count, parallel: 1, script, files });
  const [owner, worker] = [await countingRelays(pool), await countingRelays(pool)];
  Object.assign(p.env, owner.env);
  await pool.startWorker(p, p.queue, { env: worker.env });
  const totals = [];
  const { events, ...figures } = await runInstances(p, async () => {
    for (let i = 0; i < count; i++) {
      await p.held(String(i));
      totals.push([owner, worker].flatMap(({ bytes }) => [bytes.remote / 1000, bytes.temporal / 1000]));
      p.release(String(i));
    }
  });
  await pool.stopWorkers();
  assert.equal(p.git('diff', '--name-only').split('\n').length, count, 'Not every change came back.');
  const moved = totals.slice(1).map((now, i) => now.map((kb, part) => kb - totals[i][part]));
  return {
    ...figures,
    first: totals[0],
    most: moved.reduce((most, each) => (sum(each) > sum(most) ? each : most)),
    mergeMs: medianBetween(events, 'place-taken', 'stage-finished'),
    // The worker is free, so this is the push of the instance's starting files, and one call to Temporal.
    pushMs: medianBetween(events, 'worker-awaited', 'worker-assigned'),
  };
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Over the instances, from the last event of one type to the last of another. */
function medianBetween(events, from, to) {
  const instances = events.filter(({ type }) => type === 'worker-assigned').map(({ stage }) => stage);
  const timeOf = (stage, type) =>
    events.findLast((event) => event.stage === stage && event.type === type).time;
  return median(instances.map((stage) => timeOf(stage, to) - timeOf(stage, from)));
}

export default async function workers({ rounds }) {
  const pool = await new Pool().start();
  try {
    const changes = [];
    for (const layout of LAYOUTS) changes.push({ ...layout, ...(await changeFiles(pool, layout)) });
    const { four, one } = await interleave(
      { four: () => sleepOn(pool, 4), one: () => sleepOn(pool, 1) },
      rounds ?? 1,
    );
    const cost = (name, { nodeMs, gitMs, mergeMs, pushMs = '', load }) => [
      name,
      nodeMs,
      gitMs,
      mergeMs,
      pushMs,
      load,
    ];
    const tables = [
      [
        ['64 instances that sleep 5 s', 's', 'Load'],
        ['One worker', one.ms / 1000, one.load],
        ['Four workers', four.ms / 1000, four.load],
      ],
      [
        [
          '4,000 files, KB both ways',
          'Owner, git',
          'Owner, Temporal',
          'Worker, git',
          'Worker, Temporal',
          'All',
        ],
        ...changes.flatMap(({ name, first, most }) => [
          [`${name}: up to the first instance`, ...first, sum(first)],
          [`${name}: the most for a later one`, ...most, sum(most)],
        ]),
      ],
      [
        ["The owner's ms for each instance", 'CPU in Node', 'CPU in git', 'Merging', 'Pushing', 'Load'],
        cost('64 files, four workers', four),
        ...changes.map((each) => cost(`4,000 files, ${each.name}`, each)),
      ],
    ];
    return { title: 'Workers', tables: tables.map(table) };
  } finally {
    await pool.stop();
  }
}
