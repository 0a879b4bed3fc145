import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { finish, open, read, STORES } from './golden';
import { assertKept } from './kept';

/** A load adds records of its own, at the time of the load. */
function beforeLoad(readings) {
  const { status, report, history } = readings;
  for (const run of [status, report]) delete run.updated;
  for (const checkpoint of history.checkpoints) if (checkpoint.kind === 'rescue') delete checkpoint.time;
  return readings;
}

for (const version of readdirSync(STORES)) {
  describe(`what Pawl ${version} stored`, () => {
    for (const file of readdirSync(join(STORES, version))) {
      it(`reads as it did, and goes on to the same end: ${file}`, async () => {
        const golden = JSON.parse(gunzipSync(readFileSync(join(STORES, version, file))).toString());
        const p = open(golden);
        if (golden.exported) await p.json(0, 'load', p.out.path('golden.pawl'));
        const readings = golden.exported ? beforeLoad(golden.readings) : golden.readings;
        for (const [command, recorded] of Object.entries(readings))
          assertKept(await read(p, [command, 'golden']), recorded);
        assertKept(await finish(p, golden.commands), golden.end);
      });
    }
  });
}

describe('a comparison with a release', () => {
  it('allows a new field, and nothing else', () => {
    const before = { stages: [{ id: 'a', outputs: { n: 1 } }] };
    assertKept({ stages: [{ id: 'a', outputs: { n: 1 }, more: 1 }], more: 1 }, before);
    for (const stages of [
      [{ outputs: { n: 1 } }],
      [{ id: 'a', outputs: { n: '1' } }],
      [{ id: 'a', outputs: { n: 1, m: 2 } }],
      [...before.stages, ...before.stages],
      [],
    ])
      assert.throws(() => assertKept({ stages }, before));
  });
});
