import assert from 'node:assert/strict';
import { readFileSync, renameSync } from 'node:fs';
import { isAlive, Project, plainProject, project, statuses } from '../support/project';

const HALF_WRITTEN = `
inputs: { word: { default: plain } }
stages:
  - { id: first, run: 'trace first; echo one >> log' }
  - id: second
    env: { WORD: '\${{ inputs.word }}' }
    run: |
      trace "second $PAWL_ATTEMPT"
      printf 'half ' >> log
      touch new
      hold middle
      echo "$WORD" >> log
  - { id: third, run: 'echo three >> log' }
`;

describe('resume', () => {
  it('ends a killed run as an undisturbed one ends, and leaves git alone', async () => {
    const p = project(HALF_WRITTEN, { tracked: 'a' });
    p.write({ tracked: 'stashed' }).git('stash');
    p.write({ tracked: 'staged' }).git('add', 'tracked');
    const git = () => [p.git('for-each-ref'), p.git('stash', 'list'), readFileSync(p.path('.git/index'))];
    const before = git();

    await p.killAt('middle', 'run', '-i', 'word=whole');
    const killed = await p.json(0, 'status');
    assert.equal(killed.status, 'interrupted');
    assert.deepEqual(statuses(killed), { first: 'passed', second: 'interrupted', third: 'pending' });

    const { code, all } = await p.pawl('resume');
    assert.equal(code, 0, all);
    assert.match(all, /\blog\b[\s\S]*\bnew\b/);
    assert.equal(p.read('log'), 'one\nhalf whole\nthree\n');
    assert.deepEqual(p.trace, ['first', 'second 1', 'second 1']);
    assert.deepEqual(git(), before);
  });

  it('never lets the work run on beside its own retry', async () => {
    const p = plainProject(`
stages:
  - id: stubborn
    run: |
      if [ -e "$OUT/pid" ]; then ! ps -o stat= -p "$(cat "$OUT/pid")" | grep -v Z; exit; fi
      trap '' TERM; echo $$ > "$OUT/pid"; hold here
`);
    const { child, done } = p.start('run');
    await p.held('here');
    child.kill('SIGKILL');
    await done;
    await p.json(0, 'resume');
  });

  it('checks an interrupted gate again, and does not redo the work', async () => {
    const p = project(`
stages:
  - id: a
    run: trace work; echo work >> log
    gate: [{ run: 'echo check >> log; hold gate' }]
`);
    await p.killAt('gate', 'run');
    await p.json(0, 'resume');
    assert.deepEqual([p.trace, p.read('log')], [['work'], 'work\ncheck\n']);
  });

  it('keeps what a person edits after an interrupted gate', async () => {
    const p = project('stages: [{ id: a, run: echo work > log, gate: [{ run: hold gate }] }]');
    await p.killAt('gate', 'run');
    p.write({ log: 'edited' });
    await p.json(0, 'resume');
    assert.equal(p.read('log'), 'edited');
  });

  const NEEDS_FIX = `
stages:
  - { id: a, retry: 2, run: 'trace work $PAWL_ATTEMPT', gate: [{ run: test -f fix }] }
`;

  it("passes a failed gate on a person's fix, without redoing the work", async () => {
    const p = project(NEEDS_FIX);
    await p.json(1, 'run');
    p.write({ fix: '' });
    await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['work 1', 'work 2']);
  });

  it('gives a gate that still fails a new round of attempts', async () => {
    const p = project(NEEDS_FIX);
    await p.json(1, 'run');
    await p.json(1, 'resume');
    assert.deepEqual(p.trace, ['work 1', 'work 2', 'work 3', 'work 4']);
  });

  it('keeps the files of work that failed, and starts a new round', async () => {
    const p = project('stages: [{ id: a, run: "echo x >> log; [ $PAWL_ATTEMPT = 2 ]" }]');
    await p.json(1, 'run');
    await p.json(0, 'resume');
    assert.equal(p.read('log'), 'x\nx\n');
  });

  it('refills no attempt after an interruption', async () => {
    const p = project(`
stages:
  - { id: a, retry: 2, run: 'trace $PAWL_ATTEMPT; [ $PAWL_ATTEMPT = 1 ] || hold second; exit 1' }
`);
    await p.killAt('second', 'run');
    await p.json(1, 'resume');
    assert.deepEqual(p.trace, ['1', '2', '2']);
  });

  it('runs nothing for a run that passed', async () => {
    const p = project('stages: [{ id: a, run: trace a }]');
    await p.json(0, 'run');
    assert.equal((await p.json(0, 'resume')).status, 'passed');
    assert.deepEqual(p.trace, ['a']);
  });

  it('is not what a second `run` does', async () => {
    const p = project(`
inputs: { code: number }
stages: [{ id: a, run: [sh, -c, 'exit $0', '\${{ inputs.code }}'] }]
`);
    const failed = await p.json(1, 'run', '-i', 'code=1');
    assert.notEqual((await p.json(0, 'run', '-i', 'code=0')).id, failed.id);
  });

  it('works after the repository is moved', async () => {
    const p = project(
      'stages: [{ id: a, run: touch a, gate: [{ approve: true }] }, { id: b, run: touch b }]',
    );
    await p.json(3, 'run');
    renameSync(p.dir, `${p.dir} moved`);
    const moved = new Project(`${p.dir} moved`);
    assert.equal((await moved.json(0, 'approve')).workspace, moved.dir);
    assert.ok(moved.has('b'));
  });

  describe('after a person has been at the files', () => {
    async function edited() {
      const p = project(HALF_WRITTEN);
      await p.killAt('middle', 'run');
      return p.write({ mine: 'precious' });
    }

    it('names them, and changes nothing', async () => {
      const p = await edited();
      const { dir } = await p.json(0, 'status');
      const journal = readFileSync(`${dir}/journal.jsonl`);
      const { error } = await p.json(2, 'resume');
      assert.equal(error.code, 'files-changed');
      assert.match(error.message, /stopped:\n {2}mine$/);
      assert.deepEqual([p.read('log'), readFileSync(`${dir}/journal.jsonl`)], ['one\nhalf ', journal]);
    });

    it('reverts them with --restore', async () => {
      const p = await edited();
      await p.json(0, 'resume', '--restore');
      assert.deepEqual([p.has('mine'), p.read('log')], [false, 'one\nhalf plain\nthree\n']);
    });

    it('keeps them with --keep-files', async () => {
      const p = await edited();
      await p.json(0, 'resume', '--keep-files');
      assert.deepEqual([p.read('mine'), p.read('log')], ['precious', 'one\nhalf half plain\nthree\n']);
    });

    it("asks when git's head has moved, unless the work moved it", async () => {
      const p = project(HALF_WRITTEN);
      await p.killAt('middle', 'run');
      p.commit();
      assert.match((await p.json(2, 'resume')).error.message, /head has moved/);

      const own = project(
        'stages: [{ id: a, run: "touch a; git commit -q --allow-empty -m Mine; hold here" }]',
      );
      await own.killAt('here', 'run');
      await own.json(0, 'resume');
    });
  });

  describe('after the pipeline has changed', () => {
    const pipeline = (first, second) =>
      `stages:\n  - { id: a, run: ${first} }\n  - { id: b, run: ${second} }\n`;

    async function changed() {
      const p = project(pipeline('trace a', 'trace old; exit 1'));
      await p.json(1, 'run');
      return p.write({ 'pipeline.yaml': pipeline('trace new a', 'trace new b') });
    }

    it('shows what changed, and needs a choice', async () => {
      const { error } = await (await changed()).json(2, 'resume');
      assert.match(error.message, /stage a changed its work\n {2}stage b changed its work/);
    });

    it('keeps the old plan with --pinned', async () => {
      const p = await changed();
      await p.json(1, 'resume', '--pinned');
      assert.deepEqual(p.trace, ['a', 'old', 'old']);
    });

    it('applies the new plan to the stages that have not passed', async () => {
      const p = await changed();
      const { code, all } = await p.pawl('resume', '--accept-changes');
      assert.deepEqual([code, p.trace], [0, ['a', 'old', 'new b']]);
      assert.match(all, /Stage a passed before it was changed/);
    });

    it('runs a stage that was added before a passed one ahead of all that follow', async () => {
      const p = await changed();
      p.write({
        'pipeline.yaml': pipeline('trace a', 'trace b').replace('\n', '\n  - { id: z, run: trace z }\n'),
      });
      await p.json(0, 'resume', '--accept-changes');
      assert.deepEqual(p.trace, ['a', 'old', 'z', 'b']);
    });

    it('does not count comments, and a restore leaves the file alone', async () => {
      const p = project(HALF_WRITTEN);
      await p.killAt('middle', 'run');
      p.write({ 'pipeline.yaml': `# A comment\n${HALF_WRITTEN}` });
      await p.json(0, 'resume');
      assert.match(p.read('pipeline.yaml'), /^# A comment/);
    });
  });
});

describe('one owner', () => {
  it('refuses a second resume, and a second run in the work tree', async () => {
    const p = project('stages: [{ id: a, run: hold here }]');
    const first = p.start('run');
    await p.held('here');
    assert.equal((await p.json(4, 'resume')).error.code, 'run-busy');
    assert.equal((await p.json(4, 'run')).error.code, 'workspace-busy');
    p.release('here');
    assert.equal((await first.done).code, 0);
  });
});

describe('cancel', () => {
  const SLOW = 'stages: [{ id: a, run: "echo half >> log; hold here" }]';

  it('returns only when the processes are gone, and the run can be resumed', async () => {
    const p = project(SLOW);
    const owner = p.start('run');
    const pid = await p.held('here');
    assert.deepEqual(statuses(await p.json(0, 'cancel')), { a: 'cancelled' });
    assert.equal(isAlive(pid), false);
    assert.equal((await owner.done).code, 130);
    p.release('here');
    await p.json(0, 'resume');
    assert.equal(p.read('log'), 'half\n');
  });

  for (const signal of ['SIGINT', 'SIGTERM']) {
    it(`is what ${signal} does`, async () => {
      const p = project(SLOW);
      const { child, done } = p.start('run', '--json');
      await p.held('here');
      child.kill(signal);
      const { code, json } = await done;
      assert.deepEqual([code, json.status], [130, 'cancelled']);
    });
  }

  it('withdraws the requests of a run that has no owner', async () => {
    const p = project('stages: [{ id: a, gate: [{ approve: true }] }]');
    const { id } = await p.json(3, 'run');
    assert.deepEqual((await p.json(0, 'cancel')).waiting, []);
    await p.json(2, 'approve', id);
    assert.equal((await p.json(3, 'resume')).waiting.length, 1);
  });
});
