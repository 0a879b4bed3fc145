// A small share of `npm run faults`.
import assert from 'node:assert/strict';
import { campaign } from '../faults/campaign';
import { whyNoNamespaces } from '../faults/network';

describe('workers in network namespaces', () => {
  it('end as an undisturbed run does after one fault of each kind', async function () {
    const obstacle = whyNoNamespaces();
    if (obstacle) {
      console.log(`The faults are left out, since no network namespaces can be made: ${obstacle}.`);
      this.skip();
    }
    // Early in the run, so that their timeouts overlap.
    const { tally, failures } = await campaign({ faults: 5, seed: 1, clusters: 1, within: 30 });
    assert.equal(failures.length, 0, failures.join('\n'));
    assert.equal(tally.kills, 5);
  }).timeout(480_000);
});
