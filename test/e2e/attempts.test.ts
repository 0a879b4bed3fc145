import assert from 'node:assert/strict';
import { withTimeLimit } from '../support/pawl';
import { isAlive, plainProject, project, statuses } from '../support/project';

describe('an attempt', () => {
  it('is retried with the failed criteria and their output as feedback', async () => {
    const p = project(`
stages:
  - id: build
    retry: 3
    run: |
      cp "$PAWL_FEEDBACK" "$OUT/feedback-$PAWL_ATTEMPT"
      if grep -q 'no greeting' "$PAWL_FEEDBACK"; then echo hello > greeting; fi
    gate:
      - require: The build shall write a greeting.
        run: test -f greeting || { echo 'no greeting'; exit 3; }
      - require: The build shall leave the pipeline in place.
        run: trace second check
`);
    const [stage] = (await p.json(0, 'run')).stages;
    assert.equal(stage.attempts, 2);
    assert.deepEqual(p.trace, ['second check', 'second check']);
    assert.equal(p.out.read('feedback-1'), '');
    assert.equal(
      p.out.read('feedback-2'),
      'Attempt 1 failed: Criterion 1 failed.\n\n' +
        'Criterion 1: The build shall write a greeting.\nThe check exited with code 3.\n\nno greeting\n',
    );
    assert.match(stage.criteria[0].tree, /^[0-9a-f]{40}$/);
  });

  it('builds on a failed attempt, unless it is told to start clean', async () => {
    const p = project(`
stages:
  - { id: keep, retry: 2, run: 'echo $PAWL_ATTEMPT >> kept; [ $PAWL_ATTEMPT = 2 ]' }
  - { id: clean, retry: { attempts: 2, files: restore }, run: 'echo $PAWL_ATTEMPT >> clean; [ $PAWL_ATTEMPT = 2 ]' }
`);
    await p.json(0, 'run');
    assert.deepEqual([p.read('kept'), p.read('clean')], ['1\n2\n', '2\n']);
  });

  it('leaves nothing of a stage that is passed over', async () => {
    const p = project(`
stages:
  - id: optional
    retry: 2
    on-fail: continue
    outputs: { count: { type: number, default: 0 } }
    run: echo junk >> junk; echo count=5 >> "$PAWL_OUTPUT"
    gate: [{ run: test ! -e junk }]
  - { id: next, run: [trace, '\${{ stages.optional.status }}', '\${{ stages.optional.outputs.count }}'] }
`);
    assert.deepEqual(statuses(await p.json(0, 'run')), { optional: 'failed', next: 'passed' });
    assert.deepEqual([p.has('junk'), p.trace], [false, ['failed 0']]);
  });

  it('fails when it touches a protected file, which is put back', async () => {
    const p = project(
      `
stages:
  - id: cheat
    protect: [test/**]
    retry: 2
    run: |
      if [ $PAWL_ATTEMPT = 1 ]; then echo weak > test/a; echo new > test/.b; rm test/c; echo work > src; fi
      cp "$PAWL_FEEDBACK" "$OUT/feedback"
    gate: [{ run: trace checked }]
`,
      { 'test/a': 'strict', 'test/c': 'c' },
    );
    await p.json(0, 'run');
    assert.equal(p.git('status', '--porcelain'), '?? src');
    assert.match(p.out.read('feedback'), /protected files, which were put back: test\/.b, test\/a, test\/c/);
    assert.deepEqual(p.trace, ['checked']);
  });

  it('is refused protection where there are no file checkpoints', async () => {
    const p = plainProject('stages: [{ id: a, protect: [test], run: trace ran }]');
    assert.equal((await p.json(2, 'run')).error.code, 'needs-checkpoints');
    assert.deepEqual(p.trace, []);
  });

  it('ends with its whole tree when it times out', async () => {
    const p = await withTimeLimit(async (limit) => {
      const p = project(`stages: [{ id: slow, timeout: ${limit}, run: "hold child & wait" }]`);
      assert.match((await p.json(1, 'run')).reason, new RegExp(`timed out after ${limit}`));
      return p.out.has('child.held') && p;
    });
    assert.equal(isAlive(await p.held('child')), false);
  });

  it('warns of a check that changes a file', async () => {
    const p = project('stages: [{ id: a, gate: [{ run: echo more >> notes; touch report }] }]', {
      notes: '',
    });
    assert.match((await p.pawl('run')).all, /criterion 1 in a changed notes, so/);
  });
});

describe('outputs', () => {
  it('are typed, so that false skips the next stage', async () => {
    const p = project(`
stages:
  - { id: a, run: echo ok=false >> "$PAWL_OUTPUT", outputs: { ok: boolean } }
  - { id: b, if: stages.a.outputs.ok, run: trace b }
  - { id: c, run: trace c }
outputs:
  ok: { type: boolean, value: stages.a.outputs.ok }
`);
    const run = await p.json(0, 'run');
    assert.deepEqual(
      [statuses(run), run.outputs],
      [{ a: 'passed', b: 'skipped', c: 'passed' }, { ok: false }],
    );
  });

  for (const [written, reason] of [
    ['{"count": 1', /not valid JSON/],
    ['count=many', /count/],
    ['', /count/],
    ['count=1\ncuont=2', /cuont/],
    ['count<<END\n1', /no line "END" closes/],
    ['just text', /line 1/],
  ]) {
    it(`fail the attempt when they are ${JSON.stringify(written)}`, async () => {
      const p = project(
        'stages: [{ id: a, run: cp written "$PAWL_OUTPUT", outputs: { count: number } }, { id: b, run: trace b }]',
        { written },
      );
      const run = await p.json(1, 'run');
      assert.match(run.reason, reason);
      assert.deepEqual(statuses(run), { a: 'failed', b: 'pending' });
    });
  }

  const relay = `
stages:
  - id: a
    outputs: { text: string }
    run: '{ echo "text<<END"; cat value; echo; echo END; } >> "$PAWL_OUTPUT"'
  - id: b
    env: { TEXT: '\${{ stages.a.outputs.text }}' }
    run: printf %s "$TEXT" > copy
`;

  it('reach the next stage byte for byte', async () => {
    const value = `it's "so" $(touch pwned) \`x\`\r\n\n日本語\u2028 \${{ x }} ${'x'.repeat(50_000)}\n`;
    const p = project(relay, { value });
    await p.json(0, 'run');
    assert.deepEqual([p.read('copy'), p.has('pwned')], [value, false]);
    assert.equal((await p.json(0, 'status')).stages[0].outputs.text, value);
  });

  it('point to artifacts when one is too large for the environment', async () => {
    const p = project(relay, { value: 'x'.repeat(3_000_000) });
    assert.match((await p.json(1, 'run')).reason, /TEXT.*PAWL_ARTIFACTS/);
  });
});
