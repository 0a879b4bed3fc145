import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { agentProject } from '../support/agent';
import { plainProject, project } from '../support/project';
import { Scratch } from '../support/scratch';
import { junitResults, reportAs, SPEC, standings } from './support';

const NOTES = `
stages:
  - id: write
    run: echo one > notes
    gate: [{ require: The notes shall exist., run: test -f notes }]
`;

const firstCheck = (report) => report.requirements[0].checks[0];

describe('a report', () => {
  it('leads from each requirement to who or what vouches for it', async () => {
    const verdict = { say: JSON.stringify({ verdicts: [{ id: '1.2', pass: true, reason: 'It is kept.' }] }) };
    const p = agentProject(
      { critic: { turns: [[verdict]] } },
      `
requirements: spec.md
stages:
  - id: build
    run: touch built
    gate:
      - { ref: 1.1, run: test -f built, fails-first: true }
      - { ref: 1.2, judge: critic }
      - { require: The build shall be small., run: test -f small, advisory: true }
      - { require: The build shall look right., approve: true }
  - id: extra
    if: run.id == 'other'
    gate: [{ require: The extra shall exist., run: test -f extra }, { ref: 1.1, run: test -f extra }]
  - id: each
    for-each: [a]
    stages: [{ id: inner, gate: [{ require: The item shall be known., run: test -f built }] }]
`,
      { 'spec.md': SPEC },
    );
    await p.json(3, 'run');
    const waiting = standings(await p.json(0, 'report'));
    assert.equal(waiting['The build shall look right.'], 'waiting');
    assert.equal(waiting['The item shall be known.'], 'no-evidence');

    await p.json(0, 'approve', '--by', 'tester', '-m', 'Fine.');
    assert.deepEqual(standings(await p.json(0, 'report')), {
      1.1: 'partial',
      1.2: 'passed',
      1.3: 'no-evidence',
      'The build shall be small.': 'advisory-failed',
      'The build shall look right.': 'passed',
      'The extra shall exist.': 'no-evidence',
      'The item shall be known.': 'passed',
    });
    const marks = [
      'model-judged',
      'It is kept.',
      'approved by tester',
      'Fine.',
      'advisory',
      'failed before the work',
    ];
    for (const format of ['markdown', 'junit', 'html']) {
      const text = await reportAs(p, format);
      for (const mark of [...marks, 'No gate names it.', 'Its stage was skipped.'])
        assert.ok(text.includes(mark), `${format} lacks "${mark}"`);
    }
    const results = junitResults(await reportAs(p, 'junit'));
    assert.equal(results['build > 3: The build shall be small.'], 'skipped');
    assert.equal(results['spec.md > 1.3: WHEN a payment fails THEN the checkout SHALL say why'], 'skipped');
  });

  it('knows the refs of stages that were never reached, in a spec that the run wrote', async () => {
    const p = project(
      `
stages:
  - { id: specify, run: cp draft spec.md }
  - id: build
    requirements: \${{ 'spec.md' }}
    stages:
      - { id: first, run: exit 1 }
      - { id: each, for-each: [a], gate: [{ ref: [1.1, 1.2], run: test -f built }] }
`,
      { draft: SPEC },
    );
    await p.json(1, 'run');
    const { requirements } = await p.json(0, 'report');
    assert.deepEqual(
      requirements.map(({ ref, checks }) => [ref?.id, ...checks.map(({ absence }) => absence)]),
      [['1.1', 'not-reached'], ['1.2', 'not-reached'], ['1.3']],
    );
  });

  it('names the files that have changed since a pass, and stores none of them', async () => {
    const p = project(NOTES, { '.gitignore': 'ignored\n' });
    const { dir } = await p.json(0, 'run');
    p.write({ ignored: 'x' });
    assert.equal(firstCheck(await p.json(0, 'report')).standing, 'passed');

    const stored = () => readdirSync(`${dir}/../..`, { recursive: true }).sort();
    const before = stored();
    p.write({ notes: 'two', ...Object.fromEntries([...'uvwxyz'].map((name) => [name, name])) });
    const report = await p.json(0, 'report');
    assert.equal(report.requirements[0].standing, 'stale');
    assert.deepEqual(firstCheck(report).changed, { count: 7, paths: ['notes', 'u', 'v', 'w', 'x'] });
    assert.match(await reportAs(p, 'markdown'), /passed on older files.*notes, u, v, w, x and 2 more/);
    assert.deepEqual(stored(), before);
  });

  it('does not count its own file, or a store in the workspace, as a change', async () => {
    const p = plainProject(`checkpoint: { files: snapshot }${NOTES}`);
    await p.json(0, 'run');
    for (const _twice of [1, 2]) await p.pawl('report', '-o', 'report.md');
    assert.match(p.read('report.md'), /1 requirement:\*\* ✅ 1 passed\n/);
  });

  it('lets only the same check on the present files stand for an older pass', async () => {
    const p = project(`${NOTES}
  - id: each
    for-each: [a, b]
    env: { ITEM: "\${{ item }}" }
    run: touch "$ITEM"
    gate: [{ require: The item shall exist., run: test -f "$ITEM" }]
  - id: last
    gate: [{ require: The notes shall exist., run: test -f notes }]
`);
    await p.json(0, 'run');
    assert.deepEqual(standings(await p.json(0, 'report')), {
      'The notes shall exist.': 'passed',
      'The item shall exist.': 'stale',
    });
  });

  it("compares an isolated stage's files without what its set-up wrote", async () => {
    const p = project(`
isolation: { setup: touch prepared }
stages:
  - id: write
    workspace: isolated
    run: echo one > notes
    gate: [{ require: The notes shall exist., run: test -f notes }, { approve: true }]
`);
    await p.json(3, 'run');
    const apart = firstCheck(await p.json(0, 'report'));
    assert.deepEqual([apart.standing, apart.worktree, apart.changed.paths], ['stale', 'unmerged', ['notes']]);
    await p.json(0, 'approve');
    const merged = firstCheck(await p.json(0, 'report'));
    assert.deepEqual([merged.standing, merged.worktree], ['passed', 'merged']);
  });

  it('falls back on the last checkpoint, and says when there is none', async () => {
    const p = project(`root: app${NOTES}  - { id: more, run: touch more }`, { 'app/keep': '' });
    const { id } = await p.json(0, 'run');
    rmSync(p.path('app'), { recursive: true });
    const report = await p.json(0, 'report', id);
    assert.deepEqual([report.files.source, firstCheck(report).changed.paths], ['checkpoint', ['more']]);

    const bare = plainProject(NOTES);
    await bare.json(0, 'run');
    assert.match(await reportAs(bare, 'markdown'), /no file checkpoints/);
  });

  it('compares a run that has a worktree with that, and says so', async () => {
    const p = project(`${NOTES}  - { id: look, gate: [{ approve: true }] }`);
    await p.json(3, 'run', '--worktree');
    assert.match(await reportAs(p, 'markdown'), /✅ 1 passed\n.*the run's own worktree/s);
  });

  it('leaves a live run alone', async () => {
    const p = project(`${NOTES}  - { id: long, run: touch half; hold here }`);
    const { done } = p.start('run');
    await p.held('here');
    const run = new Scratch((await p.json(0, 'status')).dir);
    const journal = run.read('journal.jsonl');
    const report = await p.json(0, 'report');
    assert.deepEqual([report.status, report.attempts[1].status], ['running', 'running']);
    assert.deepEqual(firstCheck(report).changed.paths, ['half']);
    assert.equal(run.read('journal.jsonl'), journal);
    p.release('here');
    assert.equal((await done).code, 0);
  });

  it('keeps every attempt, through a resume and a rewind', async () => {
    const p = project(`
stages:
  - id: try
    retry: 2
    run: echo "work $PAWL_ATTEMPT"
    gate: [{ require: The fix shall exist., run: ls fix }]
`);
    await p.json(1, 'run');
    p.write({ fix: '' });
    await p.json(0, 'resume');
    const rows = ({ attempts }) =>
      attempts.map((each) => [each.number, each.status, each.reopened, each.undone]);
    const report = await p.json(0, 'report');
    assert.deepEqual(rows(report), [
      [1, 'failed', false, false],
      [2, 'failed', false, false],
      [2, 'passed', true, false],
    ]);
    assert.deepEqual(report.attempts[0].logs[0], { criterion: null, text: 'work 1\n' });
    const times = report.attempts.flatMap(({ startMs, gateMs, endMs }) => [startMs, gateMs, endMs]);
    assert.deepEqual(
      times,
      times.toSorted((a, b) => a - b),
    );
    assert.ok(times.at(-1) <= report.runningMs);

    await p.json(0, 'rewind', '--before', 'try', '--restore');
    const rewound = await p.json(0, 'report');
    assert.deepEqual(
      rewound.attempts.map(({ undone }) => undone),
      [true, true, true],
    );
    assert.equal(rewound.requirements[0].standing, 'no-evidence');
  });

  it('refuses two forms at once, and a file that it cannot write', async () => {
    const p = project(NOTES);
    await p.json(0, 'run');
    assert.equal((await p.json(2, 'report', '--format', 'html')).error.code, 'usage');
    const { code, stderr } = await p.pawl('report', '-o', 'missing/report.md');
    assert.equal(code, 2);
    assert.match(stderr, /Cannot write the report.*missing/);
  });
});
