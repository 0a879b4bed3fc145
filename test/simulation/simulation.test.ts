import assert from 'node:assert/strict';
import { Family } from '../../runtime/owner/family';
import { Recorder } from '../../runtime/owner/recorder';
import { Journal } from '../../runtime/store/journal';
import { FakeDisk } from './disk';
import { FakeFiles } from './files';
import { Pawl } from './pawl';
import { simulate } from './simulate';
import { FakeWorktrees } from './worktrees';

/** Runs seeds with one method replaced, until one of them shows that the promise is broken. */
async function assertCaught(promise, prototype, method, mutate) {
  const original = prototype[method];
  prototype[method] = mutate(original);
  try {
    for (let seed = 1; seed < 3000; seed++) {
      const failure = await simulate(seed).catch((error) => error);
      if (failure?.cause?.promise !== promise) continue;
      assert.match(failure.message, new RegExp(`--from ${seed} --seeds 1`));
      return failure.message;
    }
    assert.fail('Every seed passed');
  } finally {
    prototype[method] = original;
  }
}

function withCommit(event, spansOf) {
  return event.commit ? { ...event, commit: { ...event.commit, spans: spansOf(event.commit) } } : event;
}

describe('the simulation', () => {
  it('keeps an edit that was made before an answer, when the owner is then killed', async () => {
    for (const seed of [2307, 2700]) await simulate(seed);
  });

  it("keeps an edit of a test that was made between a judge's refusal and its restore", () => simulate(7034));

  it('keeps the changes of a redone isolated stage through a rewind to its start', () => simulate(12031));

  it('holds every promise under faults', async () => {
    const tally = { runs: 0, compared: 0, faults: 0 };
    for (let seed = 0; seed < 200; seed++) await simulate(seed, tally);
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
    proven: ['an effect or a pass with no recheck', ({ progress }) => progress.rechecks.checks.clear()],
    limits: ['more jobs than were allowed', (state) => (state.jobs = 4)],
    pause: ['a run that stops unasked', (state) => (state.pausing ||= state.length === 9)],
    branch: [
      'a stage with no commit',
      ({ progress }) => {
        // Without the commit of its result, a run would never end.
        if (progress.branch?.stage !== null) progress.branch = null;
      },
    ],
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

  /** Each changes an event before it is recorded, or drops it. */
  const misrecordings = [
    [
      'edits',
      'a restore that undoes an edit',
      (event) => (event.moved ? { ...event, moved: {} } : event),
      /is gone/,
    ],
    [
      'edits',
      "an edit in a stage's commit",
      (event) => withCommit(event, ({ from, to }) => [{ from, to }]),
      /commit of/,
    ],
    [
      'branch',
      "a restore that forgets the work's commits",
      (event) => event.type !== 'head-moved' && event,
      /by the work/,
    ],
  ];
  for (const [promise, name, change, detail] of misrecordings) {
    it(`catches ${name}`, async () => {
      const mutate = (record) =>
        function (event) {
          if (change(event)) record.call(this, change(event));
        };
      assert.match(await assertCaught(promise, Recorder.prototype, 'record', mutate), detail);
    });
  }

  it('catches files that are trusted after a power cut', () =>
    assertCaught('whole', FakeFiles.prototype, 'stat', () => () => ({ changedAt: Infinity, empty: false })));

  it('catches files that are not synced before a run rests', () =>
    assertCaught('result', FakeFiles.prototype, 'sync', () => async () => {}));

  it('catches a result that is given again without its files', async () => {
    const mutate = (record) =>
      function (event) {
        record.call(this, event);
        for (const effect of this.state.effects.values()) effect.files = undefined;
      };
    assert.match(await assertCaught('whole', Recorder.prototype, 'record', mutate), /passed with/);
  });

  it('catches a decision that goes on after a switch of branch', () =>
    assertCaught('shown', Pawl.prototype, 'headMovedAfter', () => () => async () => false));

  it('catches a fork and its parent that both do an effect', async () => {
    const { claim } = Family.prototype;
    Family.prototype.claim = () => [];
    const mutate = (record) =>
      function (event) {
        if (event.type !== 'effects-inherited') record.call(this, event);
      };
    await assertCaught('once', Recorder.prototype, 'record', mutate).finally(
      () => (Family.prototype.claim = claim),
    );
  });

  it('catches a gc that frees what a record names', () =>
    assertCaught(
      'rescue',
      FakeDisk.prototype,
      'filesIn',
      (filesIn) =>
        function (path) {
          return filesIn
            .call(this, path)
            .map((bytes) => Buffer.from(`${bytes}`.replace(/"rescue":"\w+"/g, '')));
        },
    ));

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
