// What ten times the stages, the journal and the runs cost.
import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeChain } from '../chain.mjs';
import { interleave, pawl, table } from '../measure.mjs';
import { resume, runAllButOne, status } from '../paused-chain.mjs';

const count = (number) => number.toLocaleString('en-US');

/** A store with copies of one real run of ten stages. */
function storeOf(runs) {
  const cwd = writeChain(10);
  const { dir } = JSON.parse(pawl(['run', '--json'], { cwd }).stdout);
  rmSync(join(dir, 'attempts'), { recursive: true });
  for (let i = 1; i < runs; i++) cpSync(dir, `${dir}-${i}`, { recursive: true });
  return cwd;
}

function list(cwd, runs) {
  const sample = pawl(['list'], { cwd });
  assert.equal(sample.stdout.match(/10\/10/g).length, runs);
  return sample;
}

export default async function scaling({ rounds }) {
  const rows = [];
  const compare = async (what, size, unit, measure, usualRounds) => {
    const { small, large } = await interleave(
      { small: () => measure(size), large: () => measure(size * 10) },
      rounds ?? usualRounds,
    );
    const name = `\`${what}\`, ${count(size)} ${unit}`;
    rows.push([name, small.ms, large.ms, small.mib, large.mib]);
  };

  const folders = new Map();
  const run = (stages) => {
    const { cwd, sample } = runAllButOne(stages);
    folders.set(stages, cwd);
    return sample;
  };
  await compare('run', 1000, 'stages', run, 1);
  await compare('status', 1000, 'stages', (stages) => status(folders.get(stages), stages), 3);
  await compare('resume', 1000, 'stages', (stages) => resume(folders.get(stages), stages), 3);
  const stores = new Map([100, 1000].map((runs) => [runs, storeOf(runs)]));
  await compare('list', 100, 'runs', (runs) => list(stores.get(runs), runs), 3);

  const headings = ['Work', 'ms', 'Ten times, ms', 'Peak MiB', 'Ten times, MiB'];
  return { title: 'Ten times the size', tables: [table([headings, ...rows])] };
}
