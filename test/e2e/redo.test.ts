import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { guarded, kinds, stage, WEAKEN } from '../support/guard';
import { project, statuses } from '../support/project';

const WORK = 'trace $PAWL_STAGE; echo $PAWL_ATTEMPT >> "$(echo $PAWL_STAGE | tr -c "a-z0-9\\n" _)"';
const UNLESS_MENDED = 'test -e "$OUT/mended"';

const work = (id, keys = {}) => ({ id, run: WORK, ...keys });
const of = (stages, keys = {}) => project(JSON.stringify({ stages, ...keys }));

/** Runs a command, and gives the run and what it made stages trace. */
async function traced(p, code, ...args) {
  const { length } = p.trace;
  const run = await p.json(code, ...args);
  return [p.trace.slice(length), run];
}

async function refusal(p, ...args) {
  return (await p.json(2, 'resume', ...args)).error;
}

describe('resume --failed', () => {
  it('redoes the failed instances and no other, each with the note and its own failure', async () => {
    const port = {
      id: 'port',
      'for-each': ['a', 'b', 'c', 'd', 'e'],
      parallel: 3,
      workspace: 'isolated',
      'on-fail': 'continue',
      env: { ITEM: '${{ item }}' },
      run: 'trace $ITEM; echo $PAWL_ATTEMPT >> $ITEM; cp "$PAWL_FEEDBACK" "$OUT/$ITEM.told"',
      gate: [{ run: `case $ITEM in a|c|e) echo "$ITEM is broken"; ${UNLESS_MENDED};; esac` }],
    };
    const publish = work('publish', { if: '${{ stages.port.status == "passed" }}' });
    const p = of([port, publish], { version: 2, checkpoint: { files: 'commit' }, secrets: ['TOKEN'] });
    p.env.TOKEN = 'a-long-secret';
    assert.match((await p.pawl('run', '--worktree', '--id', 'night')).all, /resume night --failed/);
    rmSync((await p.json(0, 'status')).workspace, { recursive: true });

    p.out.write({ mended: '' });
    const [ran, run] = await traced(p, 0, 'resume', '--failed', '-m', 'Mind <this>: a-long-secret');
    assert.deepEqual(ran.sort(), ['a', 'c', 'e', 'publish']);
    for (const item of 'ace') {
      const told = p.out.read(`${item}.told`);
      assert.deepEqual([...new Set(told.match(/\b\w(?= is broken)/g))], [item]);
      assert.match(told, /Attempt 1 failed.*A note from .*: Mind <this>/s);
    }
    assert.deepEqual([new Set(Object.values(statuses(run))), run.cautions], [new Set(['passed']), []]);
    assert.equal([...'abcde'].map((item) => p.git('show', `pawl/night:${item}`).trim()).join(''), '21212');
    assert.equal(p.git('rev-list', '--count', 'HEAD..pawl/night').trim(), '6');
    const report = (await p.pawl('report', '--format', 'html')).stdout;
    assert.match(report, /gave a note: Mind &\S+;this/);
    assert.doesNotMatch(report + JSON.stringify(run), /a-long-secret/);
    assert.equal((await refusal(p, '--failed')).code, 'nothing-failed');
  });

  it('keeps the instances that passed under a changed pipeline, and is offered again with the flag', async () => {
    const loop = (run) => [{ id: 'l', 'for-each': [1, 2], 'on-fail': 'continue', run }];
    const p = of(loop('trace old; test $PAWL_STAGE = "l[1]"'));
    await p.json(0, 'run');
    p.write({ 'pipeline.yaml': JSON.stringify({ stages: loop('trace new $PAWL_STAGE') }) });
    assert.match((await p.pawl('resume', '--failed')).all, /--accept-changes --failed/);
    assert.deepEqual((await traced(p, 0, 'resume', '--failed', '--accept-changes'))[0], ['new l[2]']);
  });

  it('redoes the whole of a group whose files were put back', async () => {
    const stages = [work('a'), work('b', { gate: [{ run: UNLESS_MENDED }] })];
    const p = of([{ id: 'g', 'on-fail': 'continue', stages }]);
    await p.json(0, 'run');
    p.out.write({ mended: '' });
    assert.deepEqual((await traced(p, 0, 'resume', '--failed'))[0], ['g/a', 'g/b']);
    assert.equal(p.read('g_a'), '2\n');
  });
});

describe('resume --redo', () => {
  it('does the stage, those that need it and the gates around it, and a rewind replays that', async () => {
    const stages = [work('a'), work('b', { needs: [] }), work('c', { needs: ['b'] })];
    const group = { id: 'g', stages, protect: ['other'], gate: [{ run: 'trace gate' }] };
    const p = of([group, work('other', { needs: [] }), work('last', { needs: ['g', 'other'] })]);
    await p.json(0, 'run', '--jobs', '1');
    const other = p.read('other');
    assert.deepEqual((await traced(p, 0, 'resume', '--redo', 'g/b'))[0], ['g/b', 'g/c', 'gate', 'last']);
    assert.deepEqual(
      ['g_a', 'g_b', 'other'].map((file) => p.read(file)),
      ['1\n', '1\n2\n', other],
    );
    await p.json(0, 'rewind', '--before', 'g/c');
    assert.deepEqual((await traced(p, 0, 'resume'))[0], ['g/c', 'gate', 'last']);
    assert.equal(p.read('g_c'), '1\n2\n');
  });

  it('names a once effect that it keeps, and repeats one only when a person says so', async () => {
    const p = of([work('build'), work('publish', { effect: 'once' })]);
    await p.json(0, 'run');
    const [ran, run] = await traced(p, 0, 'resume', '--redo', 'build');
    assert.deepEqual(
      [ran, run.cautions.map(({ kind, stage }) => `${stage} ${kind}`)],
      [['build'], ['publish effect-kept']],
    );
    const [none, { waiting }] = await traced(p, 3, 'resume', '--redo', 'publish');
    assert.deepEqual([none, waiting[0].kind], [[], 'in-doubt']);
    assert.equal((await refusal(p, '--redo', 'build')).code, 'redo-too-early');
    const [again, { cautions }] = await traced(p, 0, 'resolve', '--redo');
    assert.deepEqual([again, cautions], [['publish'], []]);
  });

  it('withdraws a request, and keeps the changes in a worktree that waits', async () => {
    const p = of([work('a', { workspace: 'isolated', gate: [{ approve: 'Good?' }] })]);
    const [before] = (await p.json(3, 'run')).waiting;
    assert.equal((await refusal(p, '-m', 'Hurry.')).code, 'no-attempt-to-come');
    assert.notEqual((await p.json(3, 'resume', '--redo', 'a')).waiting[0].id, before.id);
    await p.json(0, 'approve');
    assert.equal(p.read('a'), '1\n2\n');
  });

  it('undoes the work of a dependent stage that was killed', async () => {
    const p = of([
      { id: 'a', run: 'test ! -e half' },
      { id: 'b', run: 'touch half; hold b; rm half' },
    ]);
    await p.killAt('b', 'run');
    await p.json(0, 'resume', '--redo', 'a');
  });

  it("keeps the guard's caution about work that is still there", async () => {
    const p = guarded([stage('a', `[ $PAWL_ATTEMPT != 1 ] || { ${WEAKEN}; }`, { guard: 'warn' })]);
    assert.deepEqual(kinds(await p.json(0, 'run')), ['checks-changed']);
    assert.deepEqual(kinds(await p.json(0, 'resume', '--redo', 'a')), ['checks-changed']);
  });

  it('does not let a baseline excuse what broke after the stage had passed', async () => {
    const tests = { tests: { run: 'suite', baseline: true } };
    const stages = [stage('a', 'true', {}, tests), { id: 'b', run: 'echo 0 > src/answer' }];
    const p = guarded(stages, {}, { 'src/answer': '42\n' });
    await p.pawl('run');
    assert.match((await p.json(1, 'resume', '--redo', 'a')).reason, /^Stage a failed/);
  });

  it('refuses what it cannot do', async () => {
    const p = of([work('skip', { if: '${{ false }}' }), { id: 'stop', run: 'false' }, work('late')]);
    await p.json(1, 'run');
    assert.match((await refusal(p, '--redo', 'stpo')).message, /no stage "stpo".* stop/);
    assert.match((await refusal(p, '--redo', 'late')).message, /has not started stage late/);
    assert.match((await refusal(p, '--redo', 'skip')).message, /skipped by its "if"/);
    assert.equal((await refusal(p, '--failed')).code, 'nothing-failed');
    assert.match((await refusal(p, '-m', ' ')).message, /blank/);
  });
});

describe('resume -m', () => {
  it("gives the note to the agent's next attempt, with the failure", async () => {
    const command = ['sh', '-c', 'tee "$OUT/asked" | grep Hurry > done || true'];
    const stages = [{ id: 'a', prompt: 'Do it.', gate: [{ run: 'test -s done' }] }];
    const p = of(stages, { agents: { one: { protocol: 'stdin', command } } });
    await p.json(1, 'run');
    const [{ messages }] = (await p.json(0, 'resume', '-m', 'Hurry.')).stages;
    assert.match(p.out.read('asked'), /Attempt 1 failed.*Hurry\./s);
    assert.deepEqual([messages[0].attempt, messages[0].note], [2, true]);
    assert.equal((await refusal(p, '-m', 'Late.')).code, 'no-attempt-to-come');
  });
});
