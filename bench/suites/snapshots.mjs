// What `files: snapshot` adds to a stage that changes one file, beside what a commit adds to the same command.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assertPassed, writeChain } from '../chain.mjs';
import { atMost, interleave, pawl, table } from '../measure.mjs';
import { makeRepository, sh } from '../repository.mjs';

/** The one changed file also tells when each step ran, which leaves out what is paid once a run. */
const CHANGED = 'package-0/module-0/times';
const STEP = `date +%s%N >> ${CHANGED}`;
const COMMIT = 'git add -A && git commit -q -m step';
const SIZES = [
  { files: 1000, steps: 30, usualRounds: 5 },
  { files: 50_000, steps: 8, usualRounds: 3 },
];

/** `ms` is the mean time from one step to the next, and `onceMs` the rest of the process's time. */
function stepping(cwd, steps, run) {
  writeFileSync(join(cwd, CHANGED), '');
  const whole = run();
  const times = readFileSync(join(cwd, CHANGED), 'utf8').trim().split('\n').map(Number);
  assert.equal(times.length, steps, 'Not every step ran.');
  const ms = (times.at(-1) - times[0]) / 1e6 / (steps - 1);
  return { ms, onceMs: whole.ms - ms * steps };
}

function runPawl(cwd, steps, files) {
  writeChain(steps, { cwd, files, script: STEP });
  const sample = stepping(cwd, steps, () => pawl(['run'], { cwd }));
  assertPassed(cwd, steps);
  if (files === 'snapshot') {
    const { checkpoints } = JSON.parse(pawl(['history', '--json'], { cwd }).stdout);
    assert.equal(new Set(checkpoints.map(({ tree }) => tree)).size, steps + 1, 'A change was not saved.');
  }
  return sample;
}

const runShell = (cwd, steps, after) =>
  stepping(cwd, steps, () => sh(`${STEP}; ${after} || exit\n`.repeat(steps), cwd));

export default async function snapshots({ rounds }) {
  const rows = [];
  const targets = [];
  for (const { files, steps, usualRounds } of SIZES) {
    const cwd = await makeRepository(files);
    const first = runPawl(cwd, 2, 'snapshot');
    const { snapshot, none, commit, bare } = await interleave(
      {
        snapshot: () => runPawl(cwd, steps, 'snapshot'),
        commit: () => runShell(cwd, steps, COMMIT),
        none: () => runPawl(cwd, steps, 'none'),
        bare: () => runShell(cwd, steps, ':'),
      },
      rounds ?? usualRounds,
    );
    const name = `${files.toLocaleString('en-US')} files`;
    const [added, committing] = [snapshot.ms - none.ms, commit.ms - bare.ms];
    rows.push([name, committing, added, snapshot.onceMs - none.onceMs, first.onceMs - none.onceMs]);
    targets.push(atMost(`${name}: snapshot / commit`, added / committing, 1.2));
  }
  const headings = ['Added, ms', 'A commit', 'A snapshot', 'Once a run', 'Once, in the first run'];
  return { title: 'Snapshots', tables: [table([headings, ...rows])], targets };
}
