import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import { sleep } from '../../../runtime/system/timers';

describe('sleep', () => {
  it('outlasts the longest timer, and ends without an error on an abort', async () => {
    const stop = new AbortController();
    const long = sleep(2 ** 33, stop.signal).then(() => 'long');
    assert.equal(await Promise.race([long, sleep(10).then(() => 'short')]), 'short');
    stop.abort();
    assert.equal(await long, 'long');
    await sleep(2 ** 33, stop.signal);
  });

  it('leaves no listener on the signal', async () => {
    const { signal } = new AbortController();
    await sleep(1, signal);
    assert.deepEqual(getEventListeners(signal, 'abort'), []);
  });
});
