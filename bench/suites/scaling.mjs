// Ten times the stages, the journal and the runs must cost no more than eleven times the time and memory.
import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { assertPassed, writeChain } from '../chain.mjs';
import { atMost, interleave, pawl, scratch, table } from '../measure.mjs';

const PAUSED = 3;
const count = (number) => number.toLocaleString('en-US');
const passedIn = ({ stages }) => stages.filter(({ status }) => status === 'passed').length;

/** Stops short of the last stage, so that `resume` has the whole journal to read and a stage left to run. */
function runAllButOne(stages) {
  const cwd = writeChain(stages);
  const sample = pawl(['run', '--until', `s${stages - 2}`], { cwd, status: PAUSED });
  assertPassed(cwd, stages - 1);
  return { cwd, sample };
}

function status(cwd, stages) {
  const sample = pawl(['status'], { cwd });
  assert.match(sample.stdout, new RegExp(`\\bs${stages - 1}\\b`));
  return sample;
}

/** Puts the journal back afterwards, so that every round resumes the same run. */
function resume(cwd, stages) {
  const before = JSON.parse(pawl(['status', '--json'], { cwd }).stdout);
  assert.equal(passedIn(before), stages - 1);
  const [journal, copy] = [join(before.dir, 'journal.jsonl'), join(scratch(), 'journal')];
  cpSync(journal, copy);
  const sample = pawl(['resume', '--json'], { cwd });
  assert.equal(passedIn(JSON.parse(sample.stdout)), stages);
  cpSync(copy, journal);
  return sample;
}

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
  const targets = [];
  const compare = async (what, size, unit, measure, usualRounds) => {
    const { small, large } = await interleave(
      { small: () => measure(size), large: () => measure(size * 10) },
      rounds ?? usualRounds,
    );
    const name = `\`${what}\`, ${count(size)} ${unit}`;
    rows.push([name, small.ms, large.ms, small.mib, large.mib]);
    targets.push(
      atMost(`\`${what}\`: time`, large.ms / small.ms, 11),
      atMost(`\`${what}\`: memory`, large.mib / small.mib, 11),
    );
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
  return { title: 'Ten times the size', tables: [table([headings, ...rows])], targets };
}
