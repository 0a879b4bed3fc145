import assert from 'node:assert/strict';
import { Recorder } from '../../runtime/owner/recorder';
import { isGuardedSeed } from './guard-options';
import { simulate } from './simulate';

/** Each changes an event before it is recorded, or the state after it. */
const slips = [
  [
    'guard',
    'a second check whose failures are ignored',
    (event) => ({ ...event, results: event.results?.map((result) => ({ ...result, verdict: 'passed' })) }),
  ],
  [
    'quiet',
    'a test that is missed though it never ran',
    (event) =>
      event.first && event.tests ? { ...event, tests: { ...event.tests, failed: ['gone'] } } : event,
  ],
  [
    'swap',
    "swapped files that are taken for the work's after a kill",
    (event) => event,
    ({ progress }, { type, stage }) => {
      const node = progress.byPath.get(stage);
      if (type === 'attempt-resumed' && node.attempt.restore?.cause === 'swap') node.attempt.restore = null;
    },
    // Few kills land in a swap, so the search starts near a seed that has one.
    2480,
  ],
];

describe('the simulation of the guard', () => {
  const { record } = Recorder.prototype;
  afterEach(() => {
    Recorder.prototype.record = record;
  });

  for (const [promise, name, change, slip, from = 1] of slips)
    it(`catches ${name}`, async () => {
      Recorder.prototype.record = function (event) {
        record.call(this, change(event));
        slip?.(this.state, event);
      };
      for (let seed = from; seed < from + 3000; seed++) {
        const failure = isGuardedSeed(seed) && (await simulate(seed).catch((error) => error));
        if (failure?.cause?.promise === promise) return;
      }
      assert.fail('Every seed passed');
    });
});
