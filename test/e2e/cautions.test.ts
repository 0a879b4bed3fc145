import assert from 'node:assert/strict';
import { agentProject } from '../support/agent';
import { plainProject, project } from '../support/project';

/** Fails the first time, on the strength of a file that no checkpoint has. */
const FLAKY = `'test -e "$OUT/seen" || { touch "$OUT/seen"; false; }'`;
const QUICK = 'retry: { attempts: 2, delay: 1ms }';

const found = ({ cautions }) => cautions.map(({ kind, stage, criterion }) => [kind, stage, criterion]);

describe('the caution "flaky"', () => {
  for (const [when, stages, stage = 'a'] of [
    ["in a criterion's own retry", `{ id: a, gate: [{ run: ${FLAKY}, ${QUICK} }] }`],
    ['in an earlier attempt', `{ id: a, run: echo x > x, retry: 2, gate: [{ run: ${FLAKY} }] }`],
    [
      "in a group's earlier attempt",
      `{ id: g, retry: 2, stages: [{ id: a, run: echo x > x, gate: [{ run: ${FLAKY} }] }] }`,
      'g/a',
    ],
    [
      'and wrote the file that it then found',
      `{ id: a, run: 'true', retry: 2, gate: [{ run: 'test -e snap || { touch snap; false; }' }] }`,
    ],
  ])
    it(`comes after the check failed ${when}`, async () => {
      const run = await project(`stages: [${stages}]`).json(0, 'run');
      assert.deepEqual(found(run), [['flaky', stage, '1']]);
    });

  it('is warned of when a recheck gives it', async () => {
    const p = project(`version: 2
stages:
  - { id: a, run: touch "$OUT/seen", gate: [{ run: ${FLAKY}, ${QUICK} }] }
  - { id: b, run: rm "$OUT/seen"; touch b }
`);
    assert.equal((await p.pawl('run')).all.match(/^warning: a, criterion 1 \(flaky\)/gm).length, 1);
  });

  it('is shown by "pawl check" too', async () => {
    const p = project(`stages: [{ id: a, gate: [{ run: ${FLAKY}, ${QUICK} }] }]`);
    assert.match((await p.pawl('check', 'a')).stdout, /^! a, criterion 1 \(flaky\)/m);
    assert.deepEqual(found(await p.json(0, 'check', 'a')), []);
  });

  it('comes after a failure before a resume, and goes with a rewind', async () => {
    const p = project(`stages: [{ id: a, run: echo x > x, gate: [{ run: ${FLAKY} }] }]`);
    assert.deepEqual(found(await p.json(1, 'run')), []);
    assert.deepEqual(found(await p.json(0, 'resume')), [['flaky', 'a', '1']]);
    await p.json(0, 'rewind', '--before', 'a');
    assert.deepEqual(found(await p.json(0, 'status')), []);
  });

  it('does not come of mended files, other outputs or artifacts, another instance or fails-first', async () => {
    const p = project(`stages:
  - { id: mended, run: echo $PAWL_ATTEMPT > n, retry: 2, gate: [{ run: grep 2 n }] }
  - id: outputs
    retry: 2
    stages:
      - { id: count, run: 'trace x; echo n=$(grep -c x "$OUT/trace") >> "$PAWL_OUTPUT"', outputs: { n: number } }
    gate: [{ run: [test, '\${{ stages.count.outputs.n }}', '=', '2'] }]
  - id: artifact
    run: echo $PAWL_ATTEMPT > "$PAWL_ARTIFACTS/n"
    retry: 2
    gate: [{ run: grep 2 "$PAWL_ARTIFACTS/n" }]
  - { id: first, run: touch "$OUT/done", gate: [{ run: test -e "$OUT/done", fails-first: true }] }
  - id: each
    for-each: [a, b]
    run: 'true'
    gate: [{ run: [test, '\${{ item }}', '=', b], advisory: true }]
`);
    assert.deepEqual(found(await p.json(0, 'run')), []);
  });
});

describe('the caution "no-change"', () => {
  it('is for an agent that was to write, and whose work came to nothing', async () => {
    const say = [{ say: 'Done. {"n": 1}' }];
    const write = (name) => [{ run: `touch ${name}` }];
    const turns = [say, write('x'), say, write('y'), say, write('z'), say, say, say, say];
    const failsOnce = (name) =>
      `[{ run: 'test -e "$OUT/${name}" || { touch "$OUT/${name}" ${name}.log; false; }', id: c }]`;
    const p = agentProject(
      { coder: { turns } },
      `stages:
  - { id: idle, prompt: Fix it. }
  - { id: earlier, prompt: Fix it., retry: 2, gate: ${failsOnce('a')} }
  - { id: undone, prompt: Fix it., retry: { attempts: 2, files: restore }, gate: ${failsOnce('b')} }
  - { id: group, retry: 2, stages: [{ id: inner, prompt: Fix it. }], gate: ${failsOnce('c')} }
  - { id: reader, prompt: Explain it., workspace: read }
  - { id: counter, prompt: Count them., outputs: { n: number } }
  - { id: the-plan, prompt: Plan it. }
  - { id: use, run: [echo, '\${{ stages.the-plan.reply }}'] }
`,
    );
    const run = await p.json(0, 'run');
    assert.deepEqual(
      found(run).filter(([kind]) => kind === 'no-change'),
      [
        ['no-change', 'idle', null],
        ['no-change', 'undone', null],
      ],
    );
  });
});

describe('a pass with a caution', () => {
  const ID = 'x_y';
  let p = null;
  let printed = '';
  before(async () => {
    p = project(`name: demo
stages:
  - id: a
    gate: [{ id: ${ID}, require: The <b>app</b> shall work., run: ${FLAKY}, ${QUICK} }, { approve: Go on? }]
`);
    printed = (await p.pawl('run', '--id', 'r')).all;
    printed += (await p.pawl('approve')).all;
  });

  it('is warned of once, and is in each closing summary', () => {
    assert.equal(
      printed.match(/^warning: a, criterion x_y \(flaky\): It passed after 1 failed try/gm).length,
      1,
    );
    assert.equal(printed.match(/^ {2}! a, criterion x_y \(flaky\)/gm).length, 2);
    assert.match(printed, /^! Run r passed in \S+ with 1 caution\.$/m);
  });

  it('is not plain green in status, the list or a report', async () => {
    assert.match((await p.pawl('status')).stdout, /^! a +passed.*\n {2}! The <b>app/m);
    assert.match((await p.pawl('list')).stdout, /^r +passed with 1 caution +demo/m);
    assert.deepEqual(found(await p.json(0, 'report')), [['flaky', 'a', ID]]);
    const report = async (format) => (await p.pawl('report', '--format', format)).stdout;
    const markdown = await report('markdown');
    assert.match(markdown, /^## ⚠️ demo passed with 1 caution\n/);
    assert.match(markdown, /\*\*flaky\*\* in `a`, criterion x\\_y: It passed/);
    assert.match(markdown, /shall work\. \| ⚠️ passed with a caution/);
    assert.match(await report('html'), /seal warn.*demo passed with 1 caution.*<h2>Cautions/s);
    assert.match(await report('junit'), /name="Caution: a, criterion x_y \(flaky\).*\n *<skipped/);
  });

  it('fails report --strict, which still writes the report', async () => {
    const { code, stdout, stderr } = await p.pawl('report', '--strict');
    assert.equal(code, 1);
    assert.match(stdout, /demo passed/);
    assert.match(stderr, /^Run r does not meet --strict:\n {2}- a, criterion x_y \(flaky\)[^\n]*\n$/);
  });
});

describe('report --strict', () => {
  const GATED = '{ id: a, run: echo x > x, gate: [{ run: test -e x }] }';

  async function refusal(p) {
    assert.equal((await p.pawl('report')).code, 0);
    const { code, stderr } = await p.pawl('report', '--strict');
    assert.equal(code, 1);
    return stderr;
  }

  it('passes a plain pass, until the files change', async () => {
    const p = project(`stages: [${GATED}]`);
    assert.match((await p.pawl('run')).all, /^✓ Run/m);
    await p.json(0, 'report', '--strict');
    p.write({ later: '' });
    assert.match(await refusal(p), /passed on older files, from before a change to later\./);
  });

  it('refuses a run that went on past a failed stage, which no view shows as plain green', async () => {
    const p = project(`stages: [{ id: lint, run: 'false', on-fail: continue }, ${GATED}]`);
    const { code, all } = await p.pawl('run');
    assert.equal(code, 0);
    assert.match(all, /^! Run \S+ passed/m);
    assert.equal((await p.json(0, 'status')).status, 'passed');
    assert.match((await p.pawl('list')).stdout, /passed with 1 failed stage/);
    assert.match((await p.pawl('report')).stdout, /^## ⚠️ .* passed with 1 failed stage/);
    assert.match(await refusal(p), /after the failure of lint/);
  });

  for (const [what, make, stages, reason] of [
    ['that failed after its gates', project, `${GATED}, { id: b, run: 'false' }`, /status is failed/],
    ['with no criteria', project, `{ id: a, run: 'true' }`, /proves no requirement/],
    ['with no file checkpoints', plainProject, GATED, /no file checkpoints/],
  ])
    it(`refuses a run ${what}`, async () => {
      const p = make(`stages: [${stages}]`);
      await p.pawl('run');
      assert.match(await refusal(p), reason);
    });
});
