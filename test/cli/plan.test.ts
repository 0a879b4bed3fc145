import assert from 'node:assert/strict';
import { pawl } from '../support/pawl';
import { folder } from '../support/scratch';

describe('pawl plan', () => {
  it('shows effects, secrets, hooks and policies', async () => {
    const pipeline = `secrets: TOKEN
budget: { time: 90m }
checkpoint: { pause: after-stage, keep: { runs: 0, age: 7d } }
hooks: { start: make up, stop: [make, down], waiting: ping }
stages:
  - { id: a, run: ship, secrets: KEY, effect: once, probe: look, idempotency-key: "k-\${{ run.id }}" }
`;
    const { stdout } = await pawl(folder({ 'pipeline.yaml': pipeline }), 'plan');
    assert.deepEqual(
      stdout
        .trim()
        .split(/\s*\n\s*/)
        .slice(1)
        .map((line) => line.replace(/ +/g, ' ')),
      [
        'secrets TOKEN',
        'budget.time 1h30m',
        'keep.runs 0',
        'keep.age 7d',
        'hooks.start make up',
        'hooks.stop make down',
        'hooks.waiting ping',
        'a',
        'secrets KEY',
        'run ship',
        'effect once',
        'probe look',
        'idempotency-key k-${{ run.id }}',
        'pause after-stage',
      ],
    );
  });

  it("shows the guard, rechecks and baselines where they are not version 1's defaults", async () => {
    const stages = (rest) => `stages:\n  - { id: a, run: make, gate: [{ run: make lint }${rest} }\n`;
    const shown = async (pipeline) => (await pawl(folder({ 'pipeline.yaml': pipeline }), 'plan')).stdout;
    assert.doesNotMatch(await shown(stages(']')), /guard|recheck/);
    assert.match(await shown(`version: 2\n${stages(']')}`), /guard +ask\n.*make lint \(rechecked\)/);
    assert.match(
      await shown(
        stages(', { tests: { run: t, baseline: true }, recheck: clean }], guard: { paths: [golden] }'),
      ),
      /guard +warn \(paths: golden\).*t \(tolerates its baseline, rechecked in a clean worktree\)/s,
    );
  });
});
