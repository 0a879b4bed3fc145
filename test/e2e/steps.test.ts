import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { shellStage } from '../library/support';
import { until } from '../support/pawl';

describe('pawl step', () => {
  it('replays by name and action and not by order, with the files and outputs of that moment', async () => {
    const p = shellStage(
      `
      a() { pawl step a -- sh -c 'trace a; echo a >> log; echo n=7 >> "$PAWL_OUTPUT"; echo A'; }
      b() { pawl step b -- sh -c 'trace b; echo b >> log; echo B'; }
      if [ -e "$OUT/x.released" ]; then y=$(b); x=$(a); word=new; else x=$(a); y=$(b); word=old; fi
      pawl step c -- trace c $word
      echo half >> log; echo "both=$x$y" >> "$PAWL_OUTPUT"
      hold x`,
      { outputs: { n: 'number', both: 'string' } },
    );
    await p.killAt('x', 'run');
    const run = await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['a', 'b', 'c old', 'c new']);
    assert.equal(p.read('log'), 'a\nb\nhalf\n');
    assert.deepEqual(run.stages[0].outputs, { n: 7, both: 'AB' });
  });

  it('replays any bytes, and keeps a secret among them out of the journal', async () => {
    const script = `
      for i in 1 2; do
        pawl step s -- sh -c 'trace ran; printf "\\357\\273\\277\\377%s\\000\\r\\n\\303" "$TOKEN" > /dev/stdout' > "$OUT/$i"
      done`;
    const p = shellStage(script, {}, { secrets: ['TOKEN'] });
    p.env.TOKEN = 'sésame-1234';
    const { dir } = await p.json(0, 'run');
    const bytes = Buffer.concat([
      Buffer.from('efbbbfff', 'hex'),
      Buffer.from('sésame-1234\0\r\n'),
      Buffer.from([0xc3]),
    ]);
    assert.deepEqual([readFileSync(p.out.path('1')), readFileSync(p.out.path('2'))], [bytes, bytes]);
    assert.deepEqual(p.trace, ['ran']);
    assert.match(readFileSync(`${dir}/journal.jsonl`, 'utf8'), /\*\*\*TOKEN:/);
    assert.doesNotMatch(readFileSync(`${dir}/journal.jsonl`, 'utf8'), /same-1234/);
  });

  it('refuses a state that is too large or too deep, even one that never ends, but not for its indents', async () => {
    const p = shellStage(`
      yes 1, | pawl state set - || trace refused
      yes [ | head -n 201 | pawl state set - || trace refused
      { yes '' | head -c 34000000; echo 7; } | pawl state set - && trace saved`);
    const { all } = await p.pawl('run');
    assert.deepEqual(p.trace, ['refused', 'refused', 'saved']);
    assert.match(all, /over the limit of 32 MiB.*state is nested more than 200 deep/s);
  });

  it('passes a failure on, and saves nothing of it', async () => {
    const p = shellStage(`
      for i in 1 2; do pawl step s -- sh -c 'trace ran; exit 7' || trace $?; done
      pawl step s -- no-such-program || trace $?
      pawl step s -- head -c 5000000 /dev/zero > "$OUT/big" || trace $?
      pawl step s trace unmarked || trace $?
      pawl state set '{oops' || trace $?`);
    const { all } = await p.pawl('run');
    assert.deepEqual(p.trace, ['ran', '7', 'ran', '7', '127', '1', '2', '2']);
    assert.equal(p.out.read('big').length, 5_000_000);
    assert.match(
      all,
      /no program "no-such-program".*over the limit of 4 MiB.*Put -- between.*not valid JSON/s,
    );
    assert.doesNotMatch(all, /checkpoint c/);
  });

  it('streams its output, and ends when its command does', async () => {
    const p = shellStage(`pawl step s -- sh -c 'echo early; hold x; hold y &'`);
    const { output, done } = p.start('run');
    await until(() => output.stdout.includes('early'));
    p.release('x');
    assert.equal((await done).code, 0);
    p.release('y');
  });

  it('runs again in a new attempt unless it is once, under a key that is stable and its own', async () => {
    const p = shellStage(
      `
      say='trace $0 $PAWL_IDEMPOTENCY_KEY; hold $0'
      sh -c "$say" stage
      pawl step pay --once -- sh -c "$say" pay
      pawl step plain -- sh -c "$say" plain
      test $PAWL_ATTEMPT = 2`,
      { retry: 2 },
    );
    p.release('stage');
    p.release('pay');
    await p.killAt('plain', 'run');
    await p.json(0, 'resume');
    const [stage, pay, plain] = p.trace;
    assert.deepEqual(p.trace, [stage, pay, plain, stage, plain, stage, plain]);
    assert.equal(new Set(p.trace.map((line) => /^\w+ (\w{32})$/.exec(line)[1])).size, 3);
  });

  for (const [flag, trace] of [
    ['--done', ['pay', 'got']],
    ['--redo', ['pay', 'pay', 'got id']],
  ]) {
    it(`is in doubt if it is once and was interrupted, until resolve ${flag}`, async () => {
      const p = shellStage(
        `id=$(pawl step pay --once -- sh -c 'trace pay; hold x; echo id') || true; trace got $id`,
      );
      await p.killAt('x', 'run');
      const { waiting } = await p.json(3, 'resume');
      assert.deepEqual(
        waiting.map(({ kind, step }) => [kind, step]),
        [['in-doubt', 'pay']],
      );
      assert.deepEqual(p.trace, ['pay']);
      await p.json(0, 'resolve', flag);
      assert.deepEqual(p.trace, trace);
    });
  }
});

describe('pawl state', () => {
  const loop = (body) => `
    n=$(pawl state get); [ "$n" != null ] || n=0
    while [ $n -lt 2 ]; do n=$((n + 1)); trace $n; echo $n >> log; ${body}; done`;

  it('moves with the files', async () => {
    const p = shellStage(loop('[ $n = 1 ] || hold x; echo $n | pawl state set -'));
    await p.killAt('x', 'run');
    await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['1', '2', '2']);
    assert.equal(p.read('log'), '1\n2\n');
  });

  for (const position of ['after-model', 'after-tools']) {
    it(`pauses at ${position} by policy, and at no other position`, async () => {
      const other = position === 'after-model' ? 'after-tools' : 'after-model';
      const body = `[ $n = 1 ] && at=${other} || at=${position}; pawl state set $n --at $at || true; trace on`;
      const p = shellStage(`${loop(body)}; trace $(pawl state get --json)`, {
        checkpoint: { pause: [position] },
      });
      assert.equal((await p.json(3, 'run')).status, 'paused');
      assert.deepEqual(p.trace, ['1', 'on', '2']);
      await p.json(0, 'resume');
      assert.deepEqual(p.trace.slice(3), [`{"state":2,"position":"${position}"}`]);
    });
  }
});

describe('pawl ask', () => {
  it('never goes on without an answer, and keeps the answer through a kill', async () => {
    const p = shellStage(`where=$(pawl ask region 'Which region?') || true; trace "$where"; hold x`);
    const { waiting } = await p.json(3, 'run');
    assert.deepEqual(
      waiting.map(({ kind, message }) => [kind, message]),
      [['question', 'Which region?']],
    );
    assert.deepEqual((await p.json(3, 'resume')).waiting, waiting);
    await p.killAt('x', 'answer', '-i', 'answer=eu "west"');
    await p.json(0, 'resume');
    assert.deepEqual(p.trace, ['eu "west"', 'eu "west"']);
  });

  it('wins over a pause', async () => {
    const p = shellStage(`hold x; pawl ask go 'Go on?'`);
    const running = p.json(3, 'run');
    await p.held('x');
    await p.json(0, 'pause');
    p.release('x');
    assert.equal((await running).status, 'waiting');
  });

  it('loses to a cancel, whichever comes first', async () => {
    // The trap holds the work open after the first has begun to end it.
    const asked = shellStage(`trap 'hold x' EXIT; pawl ask go 'Go on?'`);
    const cancelled = shellStage(`trap "pawl ask go 'Go on?'" EXIT; hold x`);
    for (const p of [asked, cancelled]) {
      const { child, done } = p.start('run', '--json');
      await p.held('x');
      child.kill('SIGTERM');
      assert.equal((await done).json.status, 'cancelled');
    }
  });
});

describe('pawl give-up', () => {
  it('stops the stage, with no retry', async () => {
    const p = shellStage(`trace tried; pawl give-up -m 'No spec' || true; trace went on`, { retry: 3 });
    assert.match((await p.json(1, 'run')).reason, /gave up: No spec/);
    assert.deepEqual(p.trace, ['tried']);
  });
});

describe("outside a stage's work", () => {
  it('each command says so and exits 2', async () => {
    const p = shellStage('true', {
      gate: [{ require: 'It shall work.', run: 'pawl state get || trace $?' }],
    });
    for (const line of ['step a -- trace ran', 'state get', 'state set 1', 'ask k Why?', 'give-up -m No']) {
      const { code, stderr } = await p.pawl(...line.split(' '));
      assert.equal(code, 2);
      assert.match(stderr, /only inside a stage's work/);
    }
    await p.json(0, 'run');
    assert.deepEqual(p.trace, ['2']);
  });
});
