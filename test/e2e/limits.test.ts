import assert from 'node:assert/strict';
import { agentProject, prompts } from '../support/agent';
import { until } from '../support/pawl';
import { project } from '../support/project';

// It is at its limit for as many calls as `$OUT/NAME.limit` says, and then does its work.
function agent(name, work, keys = {}) {
  const script = `cat > "$OUT/${name}.asked"; trace ${name}; echo ${name} >> begun
    [ "$(grep -cx ${name} "$OUT/trace")" -gt "$(cat "$OUT/${name}.limit")" ] || exit 75; ${work}`;
  return { protocol: 'stdin', command: ['sh', '-c', script], ...keys };
}

function limited(limits, pipeline) {
  const p = project(JSON.stringify({ stages: [{ id: 'a', agent: 'one', prompt: 'Do it.' }], ...pipeline }));
  for (const [name, calls] of Object.entries(limits)) p.out.write({ [`${name}.limit`]: `${calls}` });
  return p;
}

function awaitedLimit(p) {
  return until(async () => (await p.pawl('status', '--json')).json?.stages?.[0].limit, 'the wait');
}

const AN_HOUR = { error: { code: -32603, message: 'Rate limit reached. Try again in 1h.' } };

describe("an agent's limit", () => {
  it('is waited out with no attempt and no budget, and the files are kept', async () => {
    const p = limited(
      { one: 2 },
      { version: 2, budget: { time: '5s' }, agents: { one: agent('one', 'true') } },
    );
    const run = await p.json(0, 'run');
    assert.deepEqual([run.stages[0].attempts, p.read('begun')], [1, 'one\none\none\n']);
    assert.ok(Date.parse(run.updated) - Date.parse(run.started) - run.runningMs >= 5000);
    assert.match(p.out.read('one.asked'), /Do it.*done already/s);
  });

  it('stops a run of version 1, which --continue resumes', async () => {
    const p = limited({ one: 1 }, { agents: { one: agent('one', 'true') } });
    const { id, reason } = await p.json(1, 'run');
    assert.match(reason, /set the agent's "wait"/);
    assert.equal((await p.json(0, 'run', '--continue')).id, id);
  });

  it('leaves the feedback as it was, when it stops the run', async () => {
    const one = agent('one', '[ $PAWL_ATTEMPT != 2 ] || exit 75');
    const stages = [{ id: 'a', prompt: 'Do it.', retry: 2, gate: [{ run: '[ $(wc -l < begun) -gt 1 ]' }] }];
    const p = limited({ one: 0 }, { agents: { one }, stages });
    await p.json(1, 'run');
    await p.json(0, 'resume');
    assert.match(p.out.read('one.asked'), /Attempt 1 failed.*Criterion 1/s);
    assert.doesNotMatch(p.out.read('one.asked'), /limit/);
  });

  it('is the only failure that --continue resumes', async () => {
    const p = limited({ one: 0 }, { agents: { one: agent('one', 'false') } });
    assert.notEqual((await p.json(1, 'run')).id, (await p.json(1, 'run', '--continue')).id);
  });

  it('stops the run once "wait" is used up, and protected files are put back', async () => {
    const stages = [{ id: 'a', prompt: 'Do it.', protect: ['begun'], retry: 3 }];
    const p = limited({ one: 99 }, { agents: { one: agent('one', 'true', { wait: '1s' }) }, stages });
    assert.match((await p.json(1, 'run')).reason, /outlasts its "wait" of 1s/);
    assert.deepEqual([p.trace, p.has('begun')], [['one', 'one'], false]);
  });

  it('hands the attempt to the fallback, with the feedback', async () => {
    const one = agent('one', '[ $PAWL_ATTEMPT = 1 ] || exit 75', { fallback: 'two' });
    const stages = [{ id: 'a', agent: 'one', prompt: 'Do it.', retry: 2, gate: [{ run: 'grep two begun' }] }];
    const p = limited({ one: 0, two: 0 }, { agents: { one, two: agent('two', 'true') }, stages });
    const [{ attempts, fallback }] = (await p.json(0, 'run')).stages;
    assert.deepEqual([attempts, fallback, p.read('begun')], [2, 'two', 'one\none\ntwo\n']);
    assert.match(p.out.read('two.asked'), /Do it.*Attempt 1 failed/s);
  });

  it('is waited out for a judge too, without checking or working again', async () => {
    const verdict = JSON.stringify({ verdicts: [{ id: '2', pass: true, reason: 'Fine.' }] });
    const judge = agent('one', `echo '${verdict}'`, { wait: '1m' });
    judge.command[2] = judge.command[2].replace('>> begun', '> /dev/null');
    const stages = [
      {
        id: 'a',
        run: 'trace work',
        gate: [{ run: 'trace check' }, { require: 'It shall do.', judge: 'one' }],
      },
    ];
    const p = limited({ one: 1 }, { agents: { one: judge }, stages });
    await p.json(0, 'run');
    assert.deepEqual(p.trace, ['work', 'check', 'one', 'one']);
  });

  it('shows its end, outlasts a kill, and is tried at once after a pause', async () => {
    const coder = {
      keys: { wait: '2h' },
      turns: [[{ run: 'echo half > half' }, AN_HOUR], [{ say: 'Done.' }]],
    };
    const p = agentProject({ coder }, 'stages: [{ id: a, prompt: Do it., protect: [mine] }]');
    const first = p.start('run');
    const limit = await awaitedLimit(p);
    assert.ok(Date.parse(limit.until) - Date.now() > 50 * 60_000);
    assert.match((await p.pawl('status')).stdout, /waiting out a limit of coder, until /);
    first.child.kill('SIGKILL');
    await first.done;

    const second = p.write({ mine: 'An edit.\n' }).start('resume');
    await until(async () => (await p.json(0, 'status')).status === 'running', 'the resume');
    assert.deepEqual(await awaitedLimit(p), limit);
    await p.json(0, 'pause');
    await second.done;
    assert.equal(prompts(p).length, 1);

    assert.equal((await p.json(0, 'resume')).stages[0].attempts, 1);
    const [before, after] = prompts(p);
    assert.deepEqual(
      [after.sessionId, p.read('half'), p.read('mine')],
      [before.sessionId, 'half\n', 'An edit.\n'],
    );
  });
});

describe("a judge's limit in a recheck", () => {
  // It is at its limit on its second call, which is the recheck.
  function rechecked(keys, last = {}) {
    const verdict = JSON.stringify({ verdicts: [{ id: '1', pass: true, reason: 'Fine.' }] });
    const judge = (name) => ({
      protocol: 'stdin',
      command: [
        'sh',
        '-c',
        `cat > /dev/null; trace ${name}; [ "$(wc -l < "$OUT/trace")" -ne 2 ] || exit 75; echo '${verdict}'`,
      ],
    });
    const stages = [
      { id: 'a', run: 'touch a', gate: [{ require: 'It shall do.', judge: 'one', recheck: true }] },
      { id: 'b', run: 'touch b' },
      { id: 'c', run: 'true', ...last },
    ];
    return project(
      JSON.stringify({ agents: { one: { ...judge('one'), ...keys }, two: judge('two') }, stages }),
    );
  }

  it('goes to the fallback', async () => {
    const p = rechecked({ fallback: 'two' });
    await p.json(0, 'run');
    assert.deepEqual(p.trace, ['one', 'one', 'two']);
  });

  for (const [when, last] of [
    ["at the run's end", {}],
    ['before an effect', { effect: 'once' }],
  ]) {
    it(`is waited out ${when}, with no running time`, async () => {
      const run = await rechecked({ wait: '1m' }, last).json(0, 'run');
      assert.ok(Date.parse(run.updated) - Date.parse(run.started) - run.runningMs >= 1000);
    });

    it(`stops the run ${when}, and --continue resumes that`, async () => {
      const p = rechecked({}, last);
      const { id, reason } = await p.json(1, 'run');
      assert.match(reason, /could not be checked again.*"wait"/s);
      assert.equal((await p.json(0, 'run', '--continue')).id, id);
    });
  }
});

describe('pawl tell', () => {
  it('prompts the same conversation again, in the same attempt', async () => {
    const coder = { turns: [[{ run: 'echo half > half; hold working' }], [{ say: 'Done.' }]] };
    const p = agentProject({ coder }, 'stages: [{ id: a, prompt: Do it. }]');
    const { done } = p.start('run', '--json');
    await p.held('working');
    await p.json(0, 'tell', '-m', 'Use <v2>.');
    const { code, json } = await done;
    assert.deepEqual([code, json.stages[0].attempts, p.read('half')], [0, 1, 'half\n']);
    const [first, second] = prompts(p);
    assert.equal(second.sessionId, first.sessionId);
    assert.match(second.text, /message for you:\nUse <v2>\./);
    assert.match((await p.pawl('report', '--format', 'html')).stdout, /told the agent: Use &\S+;v2&\S+;\./);
    assert.match((await p.json(2, 'tell', '-m', 'Late.')).error.message, /No agent is working/);
  });

  it('starts a stdin agent again on its files, and needs a stage where several work', async () => {
    const command = ['sh', '-c', 'grep -q Hurry && exit; echo half > $PAWL_STAGE; hold $PAWL_STAGE'];
    const stages = ['a', 'b'].map((id) => ({ id, needs: [], workspace: 'isolated', prompt: 'Do it.' }));
    const p = project(JSON.stringify({ agents: { one: { protocol: 'stdin', command } }, stages }));
    const { done } = p.start('run');
    await Promise.all([p.held('a'), p.held('b')]);
    assert.equal((await p.json(2, 'tell', '-m', 'Hurry.')).error.code, 'several-agents');
    await p.json(0, 'tell', '--stage', 'a', '-m', 'Hurry.');
    p.release('b');
    assert.deepEqual([(await done).code, p.read('a')], [0, 'half\n']);
  });
});
