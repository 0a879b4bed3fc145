import assert from 'node:assert/strict';
import { Recorder } from '../../runtime/recorder';
import { Journal } from '../../runtime/store/journal';
import { simulate } from './simulate';

/** Runs seeds with one method replaced, until one of them shows that the promise is broken. */
async function assertCaught(promise, prototype, method, mutate) {
  const original = prototype[method];
  prototype[method] = mutate(original);
  try {
    for (let seed = 1; seed < 3000; seed++) {
      const failure = await simulate(seed).catch((error) => error);
      if (failure?.cause?.promise === promise)
        return assert.match(failure.message, new RegExp(`--from ${seed} --seeds 1`));
    }
    assert.fail('Every seed passed');
  } finally {
    prototype[method] = original;
  }
}

describe('the simulation', () => {
  it('holds every promise under faults', async () => {
    const tally = { runs: 0, compared: 0, faults: 0 };
    for (let seed = 0; seed < 200; seed++) await simulate(seed, tally);
    assert.ok(tally.faults > 300 && tally.compared > 150, JSON.stringify(tally));
  });

  it('catches a journal that is not synced', () =>
    assertCaught(
      'told',
      Journal.prototype,
      'append',
      (append) =>
        function (events) {
          append.call(this, events);
          this.file.sync = () => {};
        },
    ));

  it('catches an effect that starts before its record is written', () =>
    assertCaught(
      'once',
      Recorder.prototype,
      'flush',
      (flush) =>
        function () {
          if (!['work-started', 'step-started'].includes(this.unwritten.at(-1)?.type)) flush.call(this);
        },
    ));
});
