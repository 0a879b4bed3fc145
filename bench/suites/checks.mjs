// What the guard and a recheck add to a stage, beyond the commands that they run, counted in snapshots.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { atMost, interleave, pawl, scratch, table } from '../measure.mjs';
import { makeRepository, sh } from '../repository.mjs';
import { STEP, stepping } from '../stepping.mjs';

const SIZES = [
  { files: 1000, steps: 8 },
  { files: 50_000, steps: 5 },
];
/** Shorter than this, the guard waits for a new second before it puts other files in place. */
const CHECK_SECONDS = 1;
const EDIT_TEST = `${STEP}; echo // >> test/value.test.js`;

const gated = (run, check, { guard = 'off', recheck = false } = {}) => ({
  run,
  guard,
  gate: [{ require: 'The value shall hold.', run: check, recheck }],
});

/** A stage that changes a file after the gate, and an effect, before which a recheck is then due. */
const thenAnEffect = (stage) => [stage, { run: 'echo >> notes' }, { run: 'true', effect: 'once' }];

/** Each gives the stages of one step, without and with what is measured. `checks` is how often the check then runs. */
const CASES = [
  {
    what: 'The guard',
    checks: 1,
    step: (check, on) => [gated(STEP, check, on ? { guard: 'ask' } : {})],
  },
  {
    what: 'The guard, when a test was edited',
    checks: 2,
    seconds: CHECK_SECONDS,
    step: (check, on) => [gated(EDIT_TEST, `${check}; sleep ${CHECK_SECONDS}`, on ? { guard: 'ask' } : {})],
  },
  {
    what: 'A recheck',
    checks: 2,
    step: (check, on) => thenAnEffect(gated(STEP, check, { recheck: on })),
  },
];

function run(cwd, steps, step, { checks = 0, files = 'snapshot' } = {}) {
  const log = join(scratch(), 'checks');
  writeFileSync(log, '');
  const stages = Array.from({ length: steps }, () => step(`echo >> ${log}`))
    .flat()
    .map((stage, i) => ({ id: `s${i}`, ...stage }));
  writeFileSync(join(cwd, 'pipeline.yaml'), JSON.stringify({ version: 2, checkpoint: { files }, stages }));
  const sample = stepping(cwd, steps, () => pawl(['run'], { cwd }));
  assert.equal(readFileSync(log).length, checks * steps, 'The check did not run as often as it should.');
  return sample;
}

/** What `added` takes more than `base`, for each step. */
async function difference(base, added, rounds) {
  const samples = await interleave({ base, added }, rounds);
  return samples.added.ms - samples.base.ms;
}

export default async function checks({ rounds = 3 }) {
  const rows = [];
  const targets = [];
  for (const { files, steps } of SIZES) {
    const cwd = await makeRepository(files);
    sh('mkdir test; echo > test/value.test.js; git add test; git commit -qm test', cwd);
    const plain = (kept) => () => run(cwd, steps, () => [{ run: STEP }], { files: kept });
    const snapshot = await difference(plain('none'), plain('snapshot'), rounds);
    const command = (await interleave({ bare: plain('none') }, rounds)).bare.ms;
    for (const { what, checks, seconds = 0, step } of CASES) {
      const contender = (on) => () =>
        run(cwd, steps, (check) => step(check, on), { checks: on ? checks : 1 });
      const ms =
        (await difference(contender(false), contender(true), rounds)) -
        (checks - 1) * (command + seconds * 1000);
      const name = `${what}, ${files.toLocaleString('en-US')} files`;
      rows.push([name, ms, snapshot]);
      targets.push(atMost(`${name}: snapshots`, ms / snapshot, 2));
    }
  }
  return {
    title: 'The guard and rechecks',
    tables: [table([['ms', 'Added', 'A snapshot'], ...rows])],
    targets,
  };
}
