import assert from 'node:assert/strict';
import { project } from '../support/project';

describe('PAWL_ARTIFACTS', () => {
  it("is each attempt's own folder, emptied when work starts over, and read by checks and later stages", async () => {
    const p = project(`stages:
  - id: a
    retry: 2
    run: echo $PAWL_ATTEMPT >> "$PAWL_ARTIFACTS/report"; hold work
    gate:
      - run: trace $(cat "$PAWL_ARTIFACTS/report"); [ $PAWL_ATTEMPT = 2 ]
  - id: b
    env: { FROM: "\${{ stages.a.artifacts }}" }
    run: trace $(cat "$FROM/report"); trace "$FROM"
`);
    await p.killAt('work', 'run');
    const { dir } = await p.json(0, 'resume');
    assert.deepEqual(p.trace.slice(0, 3), ['1', '2', '2']);
    assert.ok(p.trace[3].startsWith(dir));
    assert.equal(p.git('status', '--porcelain'), '');
  });
});
