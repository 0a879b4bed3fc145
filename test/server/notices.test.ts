// The parts of the extension's notifications that need no VS Code.
import assert from 'node:assert/strict';
import { Repeats } from '../../extension/notices/repeats';
import { aboutRun, failureText, passText } from '../../extension/notices/wording';
import { pawl } from '../support/pawl';
import { repository } from '../support/scratch';

describe("the editor's notification of a run", () => {
  const GATE = 'gate: [{ require: The sum shall be right., run: echo adding; echo 1 is not 2; false }]';
  const UNMET =
    '"The sum shall be right." is not met. The check exited with code 1. Its output ends: 1 is not 2';
  const FAILURES = {
    'a criterion': [`{ id: a, run: "true", ${GATE} }`, `demo failed at a: ${UNMET}`],
    'a criterion of an instance in a group': [
      `{ id: g, stages: [{ id: a, for-each: [x], run: "true", ${GATE} }] }`,
      `demo failed at g/a[x]: ${UNMET}`,
    ],
    'several criteria, of which one is advisory': [
      '{ id: a, gate: [{ expect: 1 > 2, advisory: true }, { require: It shall be late., expect: 2 > 3 }, { expect: 3 > 4 }] }',
      /^demo failed at a: "It shall be late\." is not met\. .*2 > 3.* 1 more of its criteria did not pass\.$/,
    ],
    'a test, whose runner ends with its totals,': [
      `{ id: a, gate: [{ run: 'printf "ok 1 - adds\\nnot ok 2 - rounds\\n# duration_ms 5\\n"; false' }] }`,
      /Its output has: not ok 2 - rounds$/,
    ],
    'the work': ['{ id: a, run: exit 3 }', /^demo failed at a: .*code 3/],
    'a recheck': [
      '{ id: a, run: touch x, gate: [{ require: The file shall stay., run: test -e x, recheck: true }] }, { id: b, run: rm x }',
      /^demo failed at \w: .*The file shall stay/,
    ],
  };
  for (const [what, [stages, expected]] of Object.entries(FAILURES)) {
    it(`gives the sentence and the reason when ${what} fails`, async () => {
      const scratch = repository({ 'pipeline.yaml': `name: demo\nstages: [${stages}]\n` });
      const text = failureText((await pawl(scratch, 'run', '--json')).json);
      if (expected instanceof RegExp) assert.match(text, expected);
      else assert.equal(text, expected);
    });
  }

  it('gives the comment of a rejection', async () => {
    const scratch = repository({
      'pipeline.yaml':
        'name: demo\nstages: [{ id: a, gate: [{ require: It shall be tidy., approve: true }] }]',
    });
    await pawl(scratch, 'run');
    assert.match(
      failureText((await pawl(scratch, 'reject', '-m', 'Too long.', '--json')).json),
      /^demo failed at a: "It shall be tidy\." was rejected by .*\. Too long\.$/,
    );
  });

  it('names the instances that a pass went on past', async () => {
    const scratch = repository({
      'pipeline.yaml': `name: demo
stages: [{ id: a, for-each: [x, y], on-fail: continue, gate: [{ expect: item == 'x' }] }]`,
    });
    assert.equal(passText((await pawl(scratch, 'run', '--json')).json), 'demo passed, though a[y] failed.');
  });

  it('names its run once, however long it is', () => {
    assert.equal(aboutRun({ id: 'a' }, 'Run a is busy.'), 'Run a is busy.');
    assert.equal(aboutRun({ id: 'a' }, 'Run a-2 is working here.'), 'Run a-2 is working here. (run a)');
    assert.match(aboutRun({ id: 'a' }, 'x'.repeat(5000)).slice(0, 1000), /… \(run a\)$/);
  });
});

describe('a command that is given twice in the editor', () => {
  function editor() {
    const state = { time: 0, runs: '', answers: 0, done: 0 };
    const repeats = new Repeats({
      now: () => state.time,
      runs: () => state.runs,
      answers: () => state.answers,
    });
    const click = (after, key = 'run', work = undefined) => {
      state.time += after;
      return repeats.once(key, () => {
        state.done++;
        return work;
      });
    };
    return { state, click };
  }

  it('is done once for a double click or a held key, even if its run has ended by then', async () => {
    const { state, click } = editor();
    await click(0);
    state.runs = 'passed';
    for (let repeat = 0; repeat < 5; repeat++) await click(450);
    assert.equal(state.done, 1);
    await click(2000);
    assert.equal(state.done, 2);
  });

  it('is done once until a slow start shows, and then again', async () => {
    const { state, click } = editor();
    void click(0, 'run', new Promise(() => {}));
    await click(5000);
    assert.equal(state.done, 1);
    state.runs = 'running';
    await click(5000);
    assert.equal(state.done, 2);
  });

  it('is done again for another target, after an answer, and after an error', async () => {
    const { state, click } = editor();
    await click(0);
    await click(1, 'other');
    state.answers++;
    await assert.rejects(click(1, 'run', Promise.reject(new Error('refused'))));
    await click(2000);
    assert.equal(state.done, 4);
  });
});
