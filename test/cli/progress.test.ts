import assert from 'node:assert/strict';
import { nodeStage } from '../library/support';
import { hasTerminal, onTerminal } from './terminal';

(hasTerminal ? describe : describe.skip)('live progress', () => {
  it("shows a slow hook's output, the latest checkpoint and what was spent", async () => {
    const p = nodeStage("await usage({ cost: 1.5 }); await step('fetch', () => 1); hold('work');");
    const pipeline = {
      ...JSON.parse(p.read('pipeline.yaml')),
      hooks: { start: 'echo warming up; hold hook' },
    };
    p.write({ 'pipeline.yaml': JSON.stringify(pipeline) });
    const session = onTerminal(p, ['run'], { env: p.env });
    await session.shows(/Running the start hook\n+ +│ warming up/);
    p.release('hook');
    await session.shows(/work .*checkpoint c3: fetch\n\n.* · \$1\.50 · /);
    assert.doesNotMatch(session.text(), /warming up/);
    p.release('work');
    assert.equal(await session.exit, 0);
  });
});
