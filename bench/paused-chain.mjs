// A long run that has one stage left, and the commands that read it. `cli` is a build other than this one.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { assertPassed, writeChain } from './chain.mjs';
import { pawl, scratch } from './measure.mjs';

const PAUSED = 3;
const passedIn = ({ stages }) => stages.filter(({ status }) => status === 'passed').length;

/** Stops short of the last stage, so that `resume` has the whole journal to read and a stage left to run. */
export function runAllButOne(stages, cli) {
  const cwd = writeChain(stages);
  const sample = pawl(['run', '--until', `s${stages - 2}`], { cwd, cli, status: PAUSED });
  assertPassed(cwd, stages - 1);
  return { cwd, sample };
}

export function status(cwd, stages, cli) {
  const sample = pawl(['status'], { cwd, cli });
  assert.match(sample.stdout, new RegExp(`\\bs${stages - 1}\\b`));
  return sample;
}

/** Puts the journal back afterwards, so that every round resumes the same run. */
export function resume(cwd, stages, cli) {
  const before = JSON.parse(pawl(['status', '--json'], { cwd, cli }).stdout);
  assert.equal(passedIn(before), stages - 1);
  const [journal, copy] = [join(before.dir, 'journal.jsonl'), join(scratch(), 'journal')];
  cpSync(journal, copy);
  const sample = pawl(['resume', '--json'], { cwd, cli });
  assert.equal(passedIn(JSON.parse(sample.stdout)), stages);
  cpSync(copy, journal);
  return sample;
}
