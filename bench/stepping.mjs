// Timing steps from inside a run, which leaves out what is paid once.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { assertPassed, writeChain } from './chain.mjs';
import { pawl } from './measure.mjs';

const CHANGED = 'package-0/module-0/times';

/** Changes one file, which also tells when each step ran. */
export const STEP = `date +%s%N >> ${CHANGED}`;

/** `ms` is the mean time from one step to the next, and `onceMs` the rest of the process's time. */
export function stepping(cwd, steps, run) {
  writeFileSync(join(cwd, CHANGED), '');
  const whole = run();
  const times = readFileSync(join(cwd, CHANGED), 'utf8').trim().split('\n').map(Number);
  assert.equal(times.length, steps, 'Not every step ran.');
  const ms = (times.at(-1) - times[0]) / 1e6 / (steps - 1);
  return { ms, onceMs: whole.ms - ms * steps };
}

export function runSteps(cwd, steps, files, cli) {
  writeChain(steps, { cwd, files, script: STEP });
  const sample = stepping(cwd, steps, () => pawl(['run'], { cwd, cli }));
  assertPassed(cwd, steps);
  if (files === 'snapshot') {
    const { checkpoints } = JSON.parse(pawl(['history', '--json'], { cwd }).stdout);
    assert.equal(new Set(checkpoints.map(({ tree }) => tree)).size, steps + 1, 'A change was not saved.');
  }
  return sample;
}
