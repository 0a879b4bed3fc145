// A pipeline of like stages, one after another, and the check that a run of it did them all.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pawl, scratch, timed } from './measure.mjs';

/** Gives the folder that it wrote the pipeline in. */
export function writeChain(stages, { cwd = scratch(), files = 'none', script = 'true' } = {}) {
  const lines = Array.from({ length: stages }, (_, i) => `  - id: s${i}\n    run: [sh, -c, "${script}"]\n`);
  writeFileSync(join(cwd, 'pipeline.yaml'), `checkpoint:\n  files: ${files}\nstages:\n${lines.join('')}`);
  return cwd;
}

/** Of the latest run in the folder. */
export function assertPassed(cwd, stages) {
  const run = JSON.parse(pawl(['status', '--json'], { cwd }).stdout);
  assert.equal(
    run.stages.filter(({ status }) => status === 'passed').length,
    stages,
    'Not every stage passed.',
  );
}

export function runChain(stages, { repository = false, cli } = {}) {
  const cwd = writeChain(stages);
  if (repository) timed(['git', 'init', '--quiet'], { cwd });
  const sample = pawl(['run'], { cwd, cli });
  assertPassed(cwd, stages);
  return sample;
}
