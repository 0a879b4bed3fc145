import assert from 'node:assert/strict';
import { Recorder } from '../../runtime/owner/recorder';
import { Journal } from '../../runtime/store/journal';
import { FakeFiles } from './files';
import { simulate } from './simulate';
import { FakeWorktrees } from './worktrees';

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
    // An edit between a stage's start and its first attempt, and then a rewind.
    await simulate(23041);
    // A worktree is built again, and the record of that is lost.
    await simulate(51190);
    // A new plan drops the first of a list of objects, so that a path names another item.
    await simulate(57893);
    // A reader fails after a person's edit, while another reads.
    await simulate(92202);
    // A check must fail before an effect that has happened, and been rewound.
    await simulate(16200);
    // A criterion stops the run from inside a group that has no attempts left.
    await simulate(61704);
    assert.ok(tally.faults > 300 && tally.compared > 120, JSON.stringify(tally));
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

  const slips = {
    alone: [
      'a writer beside another',
      ({ progress }, { type }) => type === 'work-started' && progress.workspace.holders.clear(),
    ],
    limits: ['more jobs than were allowed', (state) => (state.jobs = 4)],
    pause: ['a run that stops unasked', (state) => (state.pausing ||= state.length === 9)],
    branch: ['a stage with no commit', ({ progress }) => (progress.branch = null)],
  };
  for (const [promise, [name, slip]] of Object.entries(slips)) {
    it(`catches ${name}`, () =>
      assertCaught(
        promise,
        Recorder.prototype,
        'record',
        (record) =>
          function (event) {
            record.call(this, event);
            slip(this.state, event);
          },
      ));
  }

  it("catches a merge that drops others' work", () =>
    assertCaught('kept', FakeFiles.prototype, 'merge', () => async (_base, _ours, tree) => ({ tree })));

  it('catches isolated work that is done in the workspace', () =>
    assertCaught(
      'isolation',
      FakeWorktrees.prototype,
      'files',
      () =>
        function () {
          return this.of('');
        },
    ));
});
