import assert from 'node:assert/strict';
import { project, statuses } from '../support/project';

describe('a group', () => {
  const REVIEWED = `
stages:
  - id: feature
    retry: 3
    stages:
      - id: implement
        run: trace implement; cat "$PAWL_FEEDBACK" >> notes; trace "key $PAWL_IDEMPOTENCY_KEY"
      - id: review
        run: echo "lines=$(wc -l < notes)" >> "$PAWL_OUTPUT"
        outputs: { lines: number }
        gate:
          - require: The notes shall mention the edge case.
            run: grep -q 'edge case' notes || { echo 'Mind the edge case'; exit 1; }
    outputs:
      lines: { type: number, value: stages.review.outputs.lines }
    gate: [{ expect: outputs.lines > 0 }]
  - { id: after, if: stages.feature.outputs.lines > 0, run: trace after }
`;

  it('runs all its stages again, with the failure of one as feedback and a new key', async () => {
    const p = project(REVIEWED);
    const run = await p.json(0, 'run');
    assert.deepEqual(
      run.stages.map(({ id, status, attempts }) => `${id} ${status} ${attempts}`),
      ['feature passed 2', 'feature/implement passed 1', 'feature/review passed 1', 'after passed 1'],
    );
    assert.match(
      p.read('notes'),
      /Stage feature\/review failed[\s\S]*shall mention[\s\S]*Mind the edge case/,
    );
    assert.equal(new Set(p.trace.filter((line) => line.startsWith('key'))).size, 2);
  });

  const TWO = (second, extra = '') => `
stages:
  - id: group
    ${extra}
    stages:
      - { id: first, run: 'trace first; echo first >> log' }
      - { id: second, run: '${second}' }
      - { id: third, run: trace third }
`;

  it('goes on at the nested stage where it was killed', async () => {
    const p = project(TWO('echo half >> log; hold here'));
    await p.killAt('here', 'run');
    assert.deepEqual(statuses(await p.json(0, 'status')), {
      group: 'interrupted',
      'group/first': 'passed',
      'group/second': 'interrupted',
      'group/third': 'pending',
    });
    await p.json(0, 'resume');
    assert.deepEqual([p.trace, p.read('log')], [['first', 'third'], 'first\nhalf\n']);
  });

  it('takes a changed plan for the stages in it that have not passed', async () => {
    const p = project(TWO('exit 1'));
    await p.json(1, 'run');
    p.write({ 'pipeline.yaml': TWO('trace second') });
    assert.match((await p.json(2, 'resume')).error.message, /:\n {2}stage group\/second changed its work$/);
    await p.json(0, 'resume', '--accept-changes');
    assert.deepEqual(p.trace, ['first', 'second', 'third']);
  });

  it('starts each attempt clean with `files: restore`, and leaves nothing when it is passed over', async () => {
    const p = project(
      TWO('trace $(cat log); exit 1', 'retry: { attempts: 2, files: restore }\n    on-fail: continue'),
    );
    assert.equal(statuses(await p.json(0, 'run')).group, 'failed');
    assert.deepEqual([p.trace, p.has('log')], [['first', 'first', 'first', 'first'], false]);
  });

  it('gives its stages its variables, folder and protection, and the nearest name wins', async () => {
    const p = project(
      `
env: { A: pipeline, B: pipeline, C: pipeline }
stages:
  - { id: name, run: echo is=outer >> "$PAWL_OUTPUT", outputs: { is: string } }
  - id: group
    env: { B: '\${{ stages.name.outputs.is }}', C: group }
    cwd: sub
    protect: [sub/kept]
    stages:
      - { id: name, run: echo is=inner >> "$PAWL_OUTPUT", outputs: { is: string } }
      - { id: show, env: { C: '\${{ stages.name.outputs.is }}' }, run: 'trace $A $B $C $PAWL_STAGE; rm kept' }
`,
      { 'sub/kept': '' },
    );
    assert.match((await p.json(1, 'run')).reason, /protected files/);
    assert.deepEqual(p.trace, ['pipeline outer inner group/show']);
  });

  it('bounds all its stages with its timeout', async () => {
    const p = project(TWO('hold here', 'timeout: 2s'));
    assert.match((await p.json(1, 'run')).reason, /timed out|ran out of time/);
    assert.ok(!p.trace.includes('third'));
  });

  it('can be paused after, and rewound to, a stage inside it', async () => {
    const p = project(TWO('trace second; echo second >> log'));
    assert.equal((await p.json(3, 'run', '--until', 'group/second')).status, 'paused');
    await p.json(0, 'rewind', '--before', 'group/second');
    assert.equal(p.read('log'), 'first\n');
    await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['first', 'second', 'second', 'third']);
  });
});

describe('`uses`', () => {
  it("runs another pipeline in the caller's workspace, with its own inputs and names", async () => {
    const p = project(
      `
inputs: { word: { default: caller } }
env: { FROM: '\${{ inputs.word }}' }
stages:
  - { id: make, run: echo n=2 >> "$PAWL_OUTPUT", outputs: { n: number } }
  - id: greet
    uses: lib/greet.pipeline.yaml
    with: { word: callee, times: '\${{ stages.make.outputs.n }}' }
outputs:
  said: { value: stages.greet.outputs.said }
`,
      {
        'lib/greet.pipeline.yaml': `
inputs: { word: string, times: number }
stages:
  - id: make
    env: { TEXT: '\${{ inputs.word }} \${{ inputs.times }}' }
    run: echo "said=$TEXT $FROM" >> "$PAWL_OUTPUT"; touch here
    outputs: { said: string }
outputs:
  said: { value: stages.make.outputs.said }
`,
      },
    );
    const run = await p.json(0, 'run');
    assert.deepEqual([run.outputs, p.has('here')], [{ said: 'callee 2 caller' }, true]);
    assert.equal(statuses(run)['greet/make'], 'passed');
  });
});
