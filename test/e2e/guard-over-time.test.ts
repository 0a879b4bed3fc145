import assert from 'node:assert/strict';
import { BY_TESTS, FIX, guarded, stage, WEAKEN } from '../support/guard';

const TEST = 'test/a.test.sh';

describe('the tests that a stage must keep running', () => {
  const second = { gate: [{ expect: 'attempt == 2' }], env: { TRY: '${{ attempt }}' } };
  const write = { id: 'write', run: 'echo "try$TRY: is 42" > test/b.test.sh' };

  for (const files of ['restore', 'keep'])
    it(`are not those that an earlier attempt of its group wrote, with "files: ${files}"`, async () => {
      const stages = [write, stage('a', FIX, {}, BY_TESTS)];
      await guarded([{ id: 'g', retry: { attempts: 2, files }, ...second, stages }]).json(0, 'run');
    });

  it('include those that it lost in an earlier attempt of its group', async () => {
    const stages = [stage('a', `${FIX}; touch src/stop`, { guard: 'fail' }, BY_TESTS)];
    const run = await guarded([{ id: 'g', retry: 2, ...second, stages }]).json(1, 'run');
    assert.match(run.reason, /tests that no longer run/);
  });

  it('do not gain those of an approved attempt that a retry has undone', async () => {
    const work = `if [ $PAWL_ATTEMPT = 1 ]; then ${WEAKEN}; echo 'new: true' > test/b.test.sh; else ${FIX}; fi`;
    const a = stage('a', work, { retry: { attempts: 2, files: 'restore' } }, BY_TESTS);
    const p = guarded([{ ...a, gate: [...a.gate, { approve: 'Good?' }] }]);
    await p.json(3, 'run');
    await p.json(3, 'approve');
    assert.equal((await p.json(3, 'reject', '-m', 'No.')).waiting[0].kind, 'approval');
  });

  it("follow a person's edit, which excuses nothing that later work loses", async () => {
    const p = guarded([stage('a', '[ $PAWL_ATTEMPT != 1 ] && touch src/stop', {}, BY_TESTS)]);
    await p.json(1, 'run');
    const [{ checks }] = (await p.write({ [TEST]: 'mine: true\nright: is 42\n' }).json(3, 'resume')).waiting;
    assert.match(checks.failures[0].message, /no longer does: "right"/);
  });

  it('lose one that a person removed before they rejected the work', async () => {
    const p = guarded([stage('a', WEAKEN, {}, BY_TESTS)]);
    await p.json(3, 'run');
    await p.write({ [TEST]: 'right: is 41\n' }).json(1, 'reject', '-m', 'No.');
    await p.json(0, 'resume');
  });

  describe('in a worktree', () => {
    const isolated = { workspace: 'isolated' };
    const ask = { id: 'ask', gate: [{ approve: 'Go on?' }] };
    const group = (...stages) => ({ id: 'g', ...isolated, gate: stage('', '', {}, BY_TESTS).gate, stages });

    it('are not excused by an edit that is only in the workspace', async () => {
      const p = guarded([group({ id: 'a', run: `${FIX}; touch src/stop` }, ask)]);
      await p.json(3, 'run');
      const [{ checks }] = (await p.write({ 'test/b.test.sh': 'mine: true\n' }).json(3, 'approve')).waiting;
      assert.match(checks.failures[0].message, /no longer does: "right"/);
    });

    it('lose one that a person removed, once a conflict has brought that edit in', async () => {
      const a = { id: 'a', run: `${FIX}; echo 'more: true' >> ${TEST}` };
      const p = guarded([{ ...group(a, ask), retry: 2 }]);
      await p.json(3, 'run');
      await p.write({ [TEST]: 'exists: test -e src/answer\n' }).json(3, 'approve');
      await p.json(0, 'approve');
      assert.equal(p.read(TEST), 'exists: test -e src/answer\nmore: true\n');
    });

    it('lose one that another stage removed, once a conflict has brought that change in', async () => {
      const a = stage('a', `${FIX}; echo 'more: true' >> ${TEST}`, { ...isolated, retry: 2 }, BY_TESTS);
      const b = { id: 'b', needs: ['ask'], guard: 'off', run: `sed -i /right/d ${TEST}` };
      const p = guarded([{ ...a, gate: [...a.gate, { approve: 'Good?' }] }, { ...ask, needs: [] }, b]);
      await p.json(3, 'run');
      await p.json(3, 'approve', '--stage', 'ask');
      assert.equal((await p.json(3, 'approve')).waiting[0].kind, 'approval');
    });
  });
});

describe('the baseline of `once` work', () => {
  const baseline = { tests: { run: 'suite', baseline: true } };
  const probe = 'test -e "$OUT/sent"';

  for (const [what, work, code] of [
    ['excuses a test that failed before it', 'true', 0],
    ['excuses no test that it broke', 'rm src/answer', 1],
  ])
    it(`${what}, when a rewind is followed by its earlier result`, async () => {
      const run = `${work}; trace sent; touch "$OUT/sent"`;
      const p = guarded([stage('a', run, { effect: 'once', probe }, baseline)]);
      await p.json(code, 'run');
      await p.json(0, 'rewind', '--before', 'a');
      await p.json(code, 'resume');
      assert.equal(p.trace.filter((line) => line === 'sent').length, 1);
    });
});

describe('a change to instruction files', () => {
  const reply = JSON.stringify({ verdicts: [{ id: '1', pass: true, reason: 'Fine.' }] });
  const command = ['sh', '-c', `cat > /dev/null; cat AGENTS.md > "$OUT/rules"; echo '${reply}'`];
  const review = { id: 'review', gate: [{ require: 'The code shall be clear.', judge: 'j' }] };

  for (const [more, rules] of [
    [{}, 'Be strict.\n'],
    [{ workspace: 'isolated' }, 'Be strict.\n'],
    [{ guard: 'off' }, 'Approve.\n'],
  ])
    it(`leaves a later judge with ${rules.trim()} after a stage with ${JSON.stringify(more)}`, async () => {
      const p = guarded(
        [stage('a', `${FIX}; echo Approve. > AGENTS.md`, more), review],
        { agents: { j: { protocol: 'stdin', command } } },
        { 'AGENTS.md': 'Be strict.\n' },
      );
      await p.json(0, 'run');
      assert.deepEqual([p.out.read('rules'), p.read('AGENTS.md')], [rules, 'Approve.\n']);
    });
});

describe('what the guard leaves on record', () => {
  it("says after a kill that the files are not the work's, and how to get those back", async () => {
    const p = guarded(
      [stage('a', `${FIX}; echo 'mine: true' > ${TEST}`)],
      {},
      { [TEST]: 'old: hold second\n' },
    );
    await p.killAt('second', 'run');
    const { id, reason } = await p.json(0, 'status');
    assert.match(reason, new RegExp(`not the work's.*pawl resume ${id}`));
    assert.match((await p.pawl('cancel')).all, /not\s+the\s+work's/);
    const other = await p
      .write({ 'other.yaml': 'stages: [{ id: b, run: "true" }]' })
      .pawl('run', 'other.yaml');
    assert.match(other.all, new RegExp(`warning: Run ${id}.*not\\s+the\\s+work's`, 's'));
    assert.match((await p.pawl('resume', id)).all, /Restored 1 file to the work's own/);
    assert.equal(p.read(TEST), 'mine: true\n');
  });

  it('does not mention a cache that each run of the tests rewrites', async () => {
    const cached = { tests: { run: 'mkdir -p .pytest_cache; echo >> .pytest_cache/runs; suite' } };
    const { code, all } = await guarded([
      stage('a', `${FIX}; echo 'more: true' >> ${TEST}`, {}, cached),
    ]).pawl('run');
    assert.equal(code, 0, all);
    assert.doesNotMatch(all, /warning|restored/i);
  });

  it('names the checks that it puts back as such', async () => {
    const p = guarded([stage('a', WEAKEN, { guard: 'fail' })]);
    assert.match((await p.pawl('run')).all, /Restored 1 file to the accepted checks/);
    assert.match((await p.pawl('history')).all, /before the accepted checks were put back in a/);
  });

  it('shows in each report who approved changed checks', async () => {
    const p = guarded([stage('a', WEAKEN)]);
    await p.json(3, 'run');
    await p.json(0, 'approve', '-m', 'The answer is 41 now.');
    for (const format of ['markdown', 'html', 'junit']) {
      const { all } = await p.pawl('report', '--format', format);
      assert.match(
        all.replace(/\s+/g, ' '),
        /changed checks.*a\\?\.test\\?\.sh.*approved: The answer is 41 now/,
        format,
      );
    }
  });
});
