import assert from 'node:assert/strict';
import { Recorder } from '../../runtime/owner/recorder';
import { simulateNight } from './night';

/** Runs nights in which Pawl records other events than it should, until one shows that the promise is broken. */
async function assertCaught(promise, change) {
  const { add } = Recorder.prototype;
  Recorder.prototype.add = function (event, time) {
    add.call(this, Object.assign(event, change(event)), time);
  };
  try {
    for (let seed = 0; seed < 200; seed++)
      if ((await simulateNight(seed).catch((error) => error))?.cause?.promise === promise) return;
    assert.fail('Every seed passed');
  } finally {
    Recorder.prototype.add = add;
  }
}

describe('the simulated nights', () => {
  it('hold every promise through limits, messages and redos', async () => {
    const events = {};
    for (let seed = 0; seed < 60; seed++) await simulateNight(seed, events);
    for (const type of ['limit-waited', 'agent-stopped', 'note-given', 'redo-ordered'])
      assert.ok(events[type] > 2, JSON.stringify(events));
  });

  it('catch a wait that ends early', () =>
    assertCaught('waits', ({ type }) => type === 'limit-reached' && { retryAt: 0 }));

  it('catch a note that goes astray', () =>
    assertCaught('heard', ({ type }) => type === 'note-given' && { message: '' }));

  it('catch a redo that runs a kept stage again', () =>
    assertCaught(
      'redo',
      ({ type, around }) =>
        type === 'redo-ordered' && around.length > 0 && { stages: around.slice(0, 1), around: [] },
    ));
});
