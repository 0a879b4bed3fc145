import assert from 'node:assert/strict';
import { statuses } from '../../support/project';
import { breaks, decides, elapses, fails, follow, gives, passes, resume, works } from './table';

const verdicts = (run) => run.stages[0].criteria.map(({ verdict }) => verdict);

describe('deciding on an attempt', () => {
  it('stops the run when attempts run out, and starts nothing after it', () => {
    const pipeline = `stages:
  - { id: flaky, retry: { attempts: 3, delay: 5ms, backoff: 2 }, run: make }
  - { id: beside, needs: [], run: make }`;
    const run = follow(pipeline, [
      ['work flaky #1', breaks],
      ['delay flaky 5ms', elapses],
      ['work flaky #2', breaks],
      ['delay flaky 10ms', elapses],
      ['work flaky #3', breaks],
      ['failed'],
    ]);
    assert.deepEqual(statuses(run), { flaky: 'failed', beside: 'pending' });
    assert.equal(run.reason, 'Stage flaky failed: The work exited with code 1.');
  });

  it('runs a later tier of the gate only if the earlier ones passed', () => {
    const pipeline = `stages:
  - id: measure
    run: make
    outputs: { coverage: number }
    gate: [{ approve: true }, { run: make test }, { expect: outputs.coverage >= 80 }]`;
    const run = follow(pipeline, [['work measure #1', gives({ coverage: 79.5 })], ['failed']]);
    assert.deepEqual(verdicts(run), ['pending', 'pending', 'failed']);
  });

  it('does not retry an expression that cannot be evaluated', () => {
    const pipeline = `inputs: { names: list }
stages: [{ id: a, retry: 3, on-fail: continue, run: make, gate: [{ expect: 'inputs.names[0] == "x"' }] }]`;
    assert.deepEqual(verdicts(follow(pipeline, [['work a #1', works], ['failed']], { names: [] })), [
      'error',
    ]);
  });

  it('never takes a condition that is no boolean for true or false', () => {
    const pipeline = 'inputs: { flags: object }\nstages: [{ id: a, if: inputs.flags.on, run: make }]';
    assert.match(follow(pipeline, [['failed']], { flags: { on: 'no' } }).reason, /must be true or false/);
  });

  it('keeps the result of work that runs once while its gate fails', () => {
    follow('stages: [{ id: ship, effect: once, run: make, gate: [{ run: make test }] }]', [
      ['work ship #1', works],
      ['check ship #1 1', fails],
      ['failed', resume],
      ['check ship #1 1', fails],
      ['check ship #2 1', fails],
      ['failed', resume],
      ['check ship #2 1', passes],
      ['passed'],
    ]);
  });
});

describe('deciding on a criterion', () => {
  it('with `on-fail: stop`, retries neither its stage nor its group, and passes over neither', () => {
    const pipeline = `stages:
  - id: group
    retry: 3
    on-fail: continue
    stages: [{ id: a, run: make, retry: 3, gate: [{ run: make test, on-fail: stop }] }]
  - { id: b, run: make }`;
    follow(pipeline, [
      ['work group/a #1', works],
      ['check group/a #1 1', fails],
      ['failed', resume, { reason: /on-fail: stop/ }],
      ['check group/a #1 1', passes],
      ['work b #1', works],
      ['passed'],
    ]);
  });

  it('with `on-fail: stop`, does not tell the attempt that a resume gives that nothing is retried', () => {
    const run = follow('stages: [{ id: a, run: make, gate: [{ run: make test, on-fail: stop }] }]', [
      ['work a #1', works],
      ['check a #1 1', fails],
      ['failed', resume],
      ['check a #1 1', fails],
      ['work a #2', works, { feedback: /^Attempt 1 failed: Criterion 1 failed\.\n/ }],
      ['check a #2 1', fails],
      ['failed'],
    ]);
    assert.match(run.reason, /on-fail: stop/);
  });

  it('with `fails-first`, does not ask again of a stage whose group is retried', () => {
    const pipeline = `stages:
  - id: group
    retry: 2
    stages: [{ id: a, run: make, gate: [{ run: make test, fails-first: true }] }]
    gate: [{ expect: attempt == 2 }, { run: make test, fails-first: true }]`;
    const run = follow(pipeline, [
      ['first check group #1 2', fails],
      ['first check group/a #1 1', fails],
      ['work group/a #1', works],
      ['check group/a #1 1', passes],
      ['work group/a #1', works],
      ['check group/a #1 1', passes],
      ['check group #2 2', passes],
      ['passed'],
    ]);
    assert.deepEqual(statuses(run), { group: 'passed', 'group/a': 'passed' });
  });
});

describe('deciding on what a person said', () => {
  it('lets a rejection stand when someone resumes', () => {
    const pipeline = `stages:
  - { id: write, run: make, gate: [{ run: make test }, { approve: true }] }
  - { id: publish, run: make }`;
    follow(pipeline, [
      ['work write #1', works],
      ['check write #1 1', passes],
      ['waiting', decides({ kind: 'reject', comment: 'No' })],
      ['failed', resume],
      ['check write #1 1', passes],
      ['work write #2', works],
      ['check write #2 1', passes],
      ['waiting'],
    ]);
  });

  it('asks a question again when its gate fails', () => {
    const pipeline = `stages:
  - { id: choose, ask: How many?, retry: 2, outputs: { count: number }, gate: [{ expect: outputs.count > 0 }] }`;
    const run = follow(pipeline, [
      ['waiting', decides({ kind: 'answer', text: { count: '0' } })],
      ['waiting'],
    ]);
    assert.equal(run.stages[0].attempts, 2);
  });
});

describe('deciding on a group', () => {
  it('goes on at the nested stage where it failed', () => {
    const pipeline = `stages:
  - id: group
    stages: [{ id: first, run: make }, { id: second, run: make }, { id: third, run: make }]`;
    const untilFailure = [
      ['work group/first #1', works],
      ['work group/second #1', breaks],
    ];
    assert.equal(statuses(follow(pipeline, [...untilFailure, ['failed']])).group, 'failed');
    follow(pipeline, [
      ...untilFailure,
      ['failed', resume],
      ['work group/second #2', breaks],
      ['failed', resume],
      ['work group/second #3', works],
      ['work group/third #1', works],
      ['passed'],
    ]);
  });

  it('does not retry after an error inside it', () => {
    const pipeline = `inputs: { none: { type: list, items: string } }
stages:
  - id: group
    retry: 3
    stages: [{ id: first, run: make }, { id: second, run: [make, '\${{ inputs.none[0] }}'] }]`;
    const run = follow(pipeline, [['work group/first #1', works], ['failed']], { none: [] });
    assert.match(run.reason, /^Stage group\/second failed/);
  });

  it('keeps the first result of a `once` stage when it is retried', () => {
    const pipeline = `stages:
  - id: group
    retry: 2
    stages:
      - { id: charge, effect: once, run: make, outputs: { id: number } }
      - { id: use, run: [make, '\${{ stages.charge.outputs.id }}'] }`;
    follow(pipeline, [
      ['work group/charge #1', gives({ id: 7 })],
      ['work group/use #1 7', breaks, { feedback: /^$/ }],
      ['work group/use #1 7', works, { feedback: /group\/use failed/ }],
      ['passed'],
    ]);
  });
});

describe('deciding on `for-each`', () => {
  it('names other items by index, skips by item, and passes with none', () => {
    const pipeline = `inputs: { none: list }
stages:
  - { id: each, for-each: [{ on: true }, { on: false }], if: item.on, run: make }
  - { id: empty, for-each: inputs.none, run: make }`;
    assert.deepEqual(statuses(follow(pipeline, [['work each[0] #1', works], ['passed']], { none: [] })), {
      each: 'passed',
      'each[0]': 'passed',
      'each[1]': 'skipped',
      empty: 'passed',
    });
  });

  it('refuses an item that comes twice before any instance runs', () => {
    const pipeline = `inputs: { names: list }
stages: [{ id: each, for-each: inputs.names, run: [make, '\${{ item }}'] }]`;
    assert.match(follow(pipeline, [['failed']], { names: ['a', 'b', 'a'] }).reason, /"a" twice/);
  });
});

describe('deciding on `repeat`', () => {
  const counting = (max) => `stages:
  - { id: count, repeat: { until: outputs.n >= 3, max: ${max} }, outputs: { n: number }, run: make }
outputs:
  last: { type: number, value: stages.count.outputs.n }
  rounds: { type: number, value: size(stages.count.results) }`;

  it('reads the latest round, not the first', () => {
    const run = follow(counting(5), [
      ['work count[0] #1', gives({ n: 1 })],
      ['work count[1] #1', gives({ n: 2 })],
      ['work count[2] #1', gives({ n: 3 })],
      ['passed'],
    ]);
    assert.deepEqual(run.outputs, { last: 3, rounds: 3 });
  });

  it('fails at its maximum, and a resume allows that many more', () => {
    const run = follow(counting(2), [
      ['work count[0] #1', gives({ n: 1 })],
      ['work count[1] #1', gives({ n: 2 })],
      ['failed', resume, { reason: /"outputs.n >= 3" was still false after 2 rounds/ }],
      ['work count[2] #1', gives({ n: 3 })],
      ['passed'],
    ]);
    assert.deepEqual(run.outputs, { last: 3, rounds: 3 });
  });
});
