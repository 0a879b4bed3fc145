import assert from 'node:assert/strict';
import { until } from '../support/pawl';
import { project } from '../support/project';

const HOUR = 3_600_000;

/** Moves Pawl's clocks by what a stage writes to `$OUT/wall`, or to `$OUT/sleep` for a sleep as macOS shows it. */
const CLOCKS = `
const { readFileSync } = require('node:fs');
const by = (name) => { try { return Number(readFileSync(process.env.OUT + '/' + name, 'utf8')); } catch { return 0; } };
const [wall, steady] = [Date.now, performance.now.bind(performance)];
Date.now = () => wall() + by('wall') + by('sleep');
performance.now = () => steady() + by('sleep');
`;

function withClocks(pipeline) {
  const p = project(pipeline);
  p.out.write({ 'clocks.cjs': CLOCKS });
  p.env.NODE_OPTIONS = `-r "${p.out.path('clocks.cjs')}"`;
  return p;
}

const move = (clock, ms) => `echo ${ms} > "$OUT/new"; mv "$OUT/new" "$OUT/${clock}"`;

describe('running time', () => {
  for (const [name, clock, ms] of [
    ['a jump forwards', 'wall', HOUR],
    ['a jump back', 'wall', -HOUR],
    ['a sleep', 'sleep', HOUR],
  ]) {
    it(`is not changed by ${name}, while the times shown are`, async () => {
      const p = withClocks(`budget: { time: 10m }
stages:
  - id: group
    timeout: 5m
    stages:
      - { id: a, run: 'sleep 0.3; ${move(clock, ms)}' }
      - { id: b, run: "true" }
  - { id: last, run: "true" }
`);
      // The moment just before a sleep is taken for part of it.
      const least = clock === 'wall' ? 300 : 0;
      await p.json(3, 'run', '--until', 'group');
      const run = await p.json(0, 'resume');
      assert.ok(run.runningMs >= least && run.runningMs < HOUR / 12, `${run.runningMs}`);
      assert.ok(Math.abs(Date.parse(run.updated) - Date.parse(run.started) - ms) < HOUR / 12);
      const { attempts } = await p.json(0, 'report');
      const { startMs, endMs } = attempts.find(({ stage }) => stage === 'group/a');
      assert.ok(endMs - startMs >= least && endMs < HOUR / 12);
    });
  }

  it('has a jump on record while the work goes on, for a kill to find', async () => {
    const p = withClocks(`budget: { time: 10m }\nstages: [{ id: a, run: '${move('wall', HOUR)}; hold a' }]`);
    const { child, done } = p.start('run', '--id', 'r');
    await until(
      () => p.out.has('a.held') && p.read('.git/pawl/runs/r/journal.jsonl').includes('clock-jumped'),
    );
    child.kill('SIGKILL');
    await done;
    p.release('a');
    assert.ok((await p.json(0, 'resume')).runningMs < HOUR / 12);
  });
});
