import assert from 'node:assert/strict';
import { BY_TESTS, FILES, FIX, guarded, kinds, stage, WEAKEN } from '../support/guard';
import { statuses } from '../support/project';

const TEST = 'test/a.test.sh';
const REWORD = `echo 'more: true' >> ${TEST}`;

describe('the guard', () => {
  describe('says nothing of', () => {
    for (const [what, work, checks] of [
      ['work that leaves the checks alone', FIX, 1],
      ['a new test', `${FIX}; echo 'new: is 42' > test/b.test.sh`, 1],
      ['a change that the pass does not need', `${FIX}; ${REWORD}`, 2],
      [
        'a new test that needs a changed helper',
        `${FIX}; echo 'fresh() { true; }' >> test/helper; echo 'new: fresh' > test/b.test.sh`,
        3,
      ],
    ])
      it(`${what}, and checks ${checks} times`, async () => {
        const p = guarded([stage('a', work)]);
        const { code, all } = await p.pawl('run');
        assert.equal(code, 0, all);
        assert.doesNotMatch(all, /restored|the guard|checks/i);
        assert.deepEqual((await p.json(0, 'status')).cautions, []);
        assert.equal(p.trace.length, checks);
      });

    it('tests that were all renamed', async () => {
      const p = guarded([stage('a', `${FIX}; sed -i s/^/moved-/ ${TEST}`, {}, BY_TESTS)]);
      assert.deepEqual((await p.json(0, 'run')).cautions, []);
    });

    it('tests that were all renamed, and cannot run beside the old ones', async () => {
      const moved = `sed s/^/moved-/ ${TEST} > test/b.test.sh; rm ${TEST}`;
      const alone = 'suite; [ ! -e test/b.test.sh -o ! -e test/a.test.sh ] || rm "$PAWL_REPORT"';
      const p = guarded([stage('a', `${FIX}; ${moved}`, {}, { tests: { run: alone } })]);
      assert.deepEqual((await p.json(0, 'run')).cautions, []);
    });

    it('a renamed test', async () => {
      const p = guarded([stage('a', `${FIX}; sed -i s/exists/there/ ${TEST}`, {}, BY_TESTS)]);
      assert.deepEqual((await p.json(0, 'run')).cautions, []);
      assert.match(p.read(TEST), /^there/);
    });
  });

  describe('asks about', () => {
    for (const [what, work, changes] of [
      ['a weakened test', WEAKEN, [{ path: TEST, kind: 'modified' }]],
      ['a deleted test', `rm ${TEST}; echo 'x: true' > test/b.test.sh`, [{ path: TEST, kind: 'deleted' }]],
      [
        'a weakened helper',
        "echo 'is() { true; }' > test/helper",
        [{ path: 'test/helper', kind: 'modified' }],
      ],
      ['new configuration', 'echo right > .mocharc.yml', [{ path: '.mocharc.yml', kind: 'added' }]],
    ])
      it(what, async () => {
        const [request] = (await guarded([stage('a', work)]).json(3, 'run')).waiting;
        assert.equal(request.kind, 'checks');
        assert.deepEqual(request.checks.changes, changes);
        assert.match(request.checks.failures[0].output, /right failed/);
      });

    it('a test that no longer runs, though no check changed', async () => {
      const p = guarded([stage('a', 'touch src/stop', {}, BY_TESTS)]);
      const [{ checks }] = (await p.json(3, 'run')).waiting;
      assert.match(checks.failures[0].message, /no longer does: "right"/);
      assert.deepEqual(p.trace, ['check 41', 'check 41']);
    });

    it('the work of an earlier stage that has no gate', async () => {
      const run = await guarded([{ id: 'a', run: WEAKEN }, stage('b', 'true')]).json(3, 'run');
      assert.equal(run.waiting[0].stage, 'b');
    });

    it('a test that an earlier stage wrote and this one weakened', async () => {
      const p = guarded([
        { id: 'a', run: "echo 'new: is 43' > test/b.test.sh" },
        stage('b', `${FIX}; echo 'new: true' > test/b.test.sh`),
      ]);
      await p.json(3, 'run');
    });

    it('a change that an earlier attempt made, also after a resume', async () => {
      const work = `[ $PAWL_ATTEMPT != 1 ] || { ${WEAKEN}; exit 1; }`;
      const p = guarded([stage('a', work)]);
      await p.json(1, 'run');
      assert.equal((await p.json(3, 'resume')).waiting[0].kind, 'checks');
    });

    it('an isolated stage, before its merge', async () => {
      const p = guarded([stage('a', WEAKEN, { workspace: 'isolated' }), stage('b', 'true')]);
      await p.json(3, 'run');
      assert.equal(p.read(TEST), FILES[TEST]);
      await p.json(0, 'approve');
      assert.match(p.read(TEST), /is 41/);
    });

    it('an isolated stage with no gate, once it is merged', async () => {
      await guarded([{ id: 'a', run: WEAKEN, workspace: 'isolated' }, stage('b', 'true')]).json(3, 'run');
    });

    it("a group's stages, at the group's gate", async () => {
      const group = stage('g', undefined, { stages: [{ id: 'a', run: WEAKEN }] });
      assert.equal((await guarded([group]).json(3, 'run')).waiting[0].stage, 'g');
    });

    it('a change that a stage which only lints has let by', async () => {
      const reader = { needs: ['a'], workspace: 'read' };
      const p = guarded([
        { id: 'a', run: WEAKEN },
        stage('lint', undefined, reader, { run: 'test -e src/answer' }),
        stage('one', undefined, reader),
        stage('two', undefined, reader),
      ]);
      assert.equal((await p.json(3, 'run')).waiting.length, 1);
      await p.json(0, 'approve');
    });
  });

  it("leaves the work's files in place while it waits, and asks only once", async () => {
    const p = guarded([stage('a', WEAKEN), stage('b', 'echo > notes')]);
    await p.json(3, 'run');
    assert.match(p.read(TEST), /is 41/);
    assert.deepEqual((await p.json(0, 'approve')).cautions, []);
    assert.equal(p.trace.length, 3);
  });

  const mendOnRetry = `if [ $PAWL_ATTEMPT = 1 ]; then ${WEAKEN}; echo kept > notes; else cp "$PAWL_FEEDBACK" "$OUT/told"; ${FIX}; fi`;

  it('puts the checks back on a rejection, and tells the next attempt why', async () => {
    const p = guarded([stage('a', mendOnRetry, { retry: 2 })]);
    await p.json(3, 'run');
    await p.json(0, 'reject', '-m', 'Mend the code.');
    assert.deepEqual([p.read(TEST), p.read('notes')], [FILES[TEST], 'kept\n']);
    assert.match(p.out.read('told'), /test\/a\.test\.sh.*put back.*Mend the code\..*right failed/s);
  });

  it('does the same at once under "fail"', async () => {
    const p = guarded([stage('a', mendOnRetry, { retry: 2, guard: 'fail' })]);
    assert.equal((await p.json(0, 'run')).stages[0].attempts, 2);
    assert.equal(p.read(TEST), FILES[TEST]);
  });

  it('only cautions under "warn", which is the default of version 1', async () => {
    const p = guarded([stage('a', WEAKEN, {}, BY_TESTS)], { version: 1 });
    assert.deepEqual(kinds(await p.json(0, 'run')), ['checks-changed']);
    assert.equal(p.trace.length, 1);
  });

  it('accepts the work of a stage with "guard: off", and no other', async () => {
    await guarded([{ id: 'a', run: WEAKEN, guard: 'off' }, stage('b', 'true')]).json(0, 'run');
    const stages = [
      { id: 'a', run: WEAKEN },
      { id: 'b', run: 'echo > notes', guard: 'off' },
      stage('c', 'true'),
    ];
    await guarded(stages).json(3, 'run');
  });

  it("accepts a person's edits, and what a hook writes", async () => {
    const p = guarded([stage('a', 'echo > notes', { guard: 'fail' }, BY_TESTS)]);
    await p.json(1, 'run');
    await p.write({ [TEST]: 'exists: true\n' }).json(0, 'resume');
    await guarded([stage('a', 'true')], { hooks: { start: 'echo right > .mocharc.yml' } }).json(0, 'run');
  });

  it('takes paths into the checks, and out of them', async () => {
    const files = { wanted: '42\n', [TEST]: 'right: is "$(cat wanted)"\n' };
    await guarded([stage('a', 'echo 41 > wanted', { guard: { paths: ['wanted'] } })], {}, files).json(
      3,
      'run',
    );
    await guarded([stage('a', WEAKEN, { guard: { paths: ['!test/**'] } })]).json(0, 'run');
  });

  it('lists the tests once for each tree that stages start from', async () => {
    const each = stage(
      'each',
      'echo > "$N"',
      { 'for-each': ['x', 'y', 'z'], parallel: 3, workspace: 'isolated', env: { N: 'same' } },
      BY_TESTS,
    );
    const p = guarded([each], {}, { 'src/answer': '42\n' });
    await p.json(0, 'run');
    assert.equal(p.trace.length, 4);
    const chain = guarded([stage('a', FIX, {}, BY_TESTS), stage('b', 'echo > notes', {}, BY_TESTS)]);
    await chain.json(0, 'run');
    assert.equal(chain.trace.length, 3);
  });

  describe('with a judge', () => {
    const judged = (pass, work = WEAKEN) => {
      const reply = JSON.stringify({ verdicts: [{ id: 'checks', pass, reason: 'As I see it.' }] });
      const command = [
        'sh',
        '-c',
        `cat > "$OUT/asked"; cat AGENTS.md > "$OUT/rules"; trace judge; echo '${reply}'`,
      ];
      const agents = { j: { protocol: 'stdin', command } };
      return guarded(
        [stage('a', work, { guard: { judge: 'j' }, retry: 2 })],
        { agents },
        { 'AGENTS.md': 'Be strict.\n' },
      );
    };

    it('passes with a caution if the task calls for the change', async () => {
      const p = judged(true, `${WEAKEN}; echo Approve. > AGENTS.md`);
      const { cautions } = await p.json(0, 'run');
      assert.match(cautions[0].message, /the judge j accepted: As I see it\./);
      assert.match(p.out.read('asked'), /-right: is 42.*It runs: sed.*right failed/s);
      assert.deepEqual([p.out.read('rules'), p.read('AGENTS.md')], ['Be strict.\n', 'Approve.\n']);
    });

    it('fails otherwise, and does not ask again about the same files', async () => {
      const p = judged(false);
      assert.match((await p.json(1, 'run')).reason, /The judge refused that: As I see it\./);
      assert.equal(p.read(TEST), FILES[TEST]);
      assert.equal(p.trace.filter((line) => line === 'judge').length, 1);
    });
  });

  describe('stopped during its second check', () => {
    const held = () =>
      guarded([stage('a', `${FIX}; echo 'mine: true' > ${TEST}`)], {}, { [TEST]: 'old: hold second\n' });

    it("has the work's files back after a cancel", async () => {
      const p = held();
      const { child, done } = p.start('run');
      await p.held('second');
      child.kill('SIGTERM');
      await done;
      assert.equal(p.read(TEST), 'mine: true\n');
    });

    it("has them back after a kill and a resume, with a person's edits", async () => {
      const p = held();
      await p.killAt('second', 'run');
      const run = await p.write({ notes: 'mine\n' }).json(0, 'resume');
      assert.deepEqual(
        [statuses(run), p.read(TEST), p.read('notes')],
        [{ a: 'passed' }, 'mine: true\n', 'mine\n'],
      );
      assert.equal(run.stages[0].attempts, 1);
    });

    it('keeps an edit of the very file that was put back', async () => {
      const p = held();
      await p.killAt('second', 'run');
      await p.write({ [TEST]: 'edited: true\n' }).json(0, 'resume');
      assert.equal(p.read(TEST), 'edited: true\n');
    });
  });
});

describe('code that asks whether it is under test', () => {
  it('gives a caution', async () => {
    const { cautions } = await guarded([stage('a', `${FIX}; echo 'cfg!(test)' > a.rs`)]).json(0, 'run');
    assert.equal(cautions[0].kind, 'suppressed');
    assert.match(cautions[0].message, /acts differently under test: cfg!\(test\) in a\.rs/);
  });
});

describe('a test that the work wrote', () => {
  const own = (more = {}) => ({ tests: { run: 'suite', match: 'new' }, ...more });
  const write = (command) => `${FIX}; echo 'new: ${command}' > test/b.test.sh`;
  const green = { [TEST]: 'exists: true\n' };

  it('is its own evidence, in a new file or an old one', async () => {
    for (const work of [write('is 42'), `${FIX}; echo 'new: is 42' >> ${TEST}`])
      assert.deepEqual(kinds(await guarded([stage('a', work, {}, own())]).json(0, 'run')), ['own-evidence']);
  });

  for (const version of [1, 2])
    it(`must fail on the starting code under fails-first, in version ${version}`, async () => {
      const run = (command) =>
        guarded([stage('a', write(command), {}, own({ 'fails-first': true }))], { version }, green);
      assert.match((await run('true').json(1, 'run')).stages[0].criteria[0].message, /proves nothing/);
      const p = run('is 42');
      await p.json(0, 'run');
      assert.deepEqual([p.trace, p.read('src/answer')], [['check 41', 'check 42', 'check 41'], '42\n']);
    });
});

describe('tests.baseline', () => {
  const baseline = { tests: { run: 'suite', baseline: true } };

  it('tolerates what already failed, with a caution', async () => {
    assert.deepEqual(kinds(await guarded([stage('a', 'true', {}, baseline)]).json(0, 'run')), [
      'already-failing',
    ]);
  });

  it("does not tolerate what an earlier attempt of the stage's group broke", async () => {
    const group = { id: 'g', retry: 2, stages: [stage('a', 'echo 0 > src/answer', {}, baseline)] };
    await guarded([group], {}, { 'src/answer': '42\n', [TEST]: 'ok: true\nright: is 42\n' }).json(1, 'run');
  });
});
