import assert from 'node:assert/strict';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { send } from '../../runtime/owner/mailbox/send';
import { until } from '../support/pawl';
import { nodeStage, shellStage } from './support';

describe('pawl/stage', () => {
  it('gives the same results, state and outputs after a kill', async () => {
    const p = nodeStage(
      `
      const results = await Promise.all([1, 2].map((n) =>
        step('tool', () => (trace('ran'), { n, gone: undefined, zero: -0 }), { action: n })));
      const nothing = await step('write', () => output({ text: ' a\\r\\n"b"\\n', list: [1] }));
      trace(JSON.stringify([results, Object.keys(results[0]), Object.is(results[0].zero, 0), nothing]));
      const saved = await restored();
      if (!saved) {
        await usage({ cost: 0.25, tokens: 1200 });
        fs.writeFileSync('file', 'saved');
        await checkpoint({ turn: 1 }, 'after-model');
        fs.writeFileSync('file', 'half');
        hold('x');
      }
      output({ saved: { ...saved, file: fs.readFileSync('file', 'utf8') } });`,
      { outputs: { text: 'string', list: 'list', saved: 'object' } },
    );
    await p.killAt('x', 'run');
    const run = await p.json(0, 'resume');
    const seen = '[[{"n":1,"zero":0},{"n":2,"zero":0}],["n","zero"],true,null]';
    assert.deepEqual(p.trace, ['ran', 'ran', seen, seen]);
    assert.deepEqual(run.stages[0].outputs, {
      text: ' a\r\n"b"\n',
      list: [1],
      saved: { state: { turn: 1 }, position: 'after-model', file: 'saved' },
    });
    assert.match((await p.pawl('status')).stdout, /\$0\.25, 1,200 tokens/);
  });

  it('asks for typed fields, and gives up', async () => {
    const p = nodeStage(
      `
      const answers = await ask('size', 'How many?', { count: 'number', zone: { enum: ['eu', 'us'], default: 'eu' } })
        .finally(() => trace('went on'));
      await giveUp(JSON.stringify(answers)).finally(() => trace('never'));`,
      { retry: 2 },
    );
    await p.json(3, 'run');
    await p.json(2, 'answer', '-i', 'count=many');
    assert.match((await p.json(1, 'answer', '-i', 'count=3')).reason, /gave up: {"count":3,"zone":"eu"}/);
    assert.deepEqual(p.trace, ['went on']);
  });

  it('names what is wrong with an argument, and the work can go on', async () => {
    const wrong = {
      "step('', () => 1)": /^name must be one line/,
      "step('s', () => ({ at: [new Date()] }))": /^Step s's result.at\[0\] is an instance of Date/,
      "step('s', () => 1, { once: true })": /^options takes no "once"/,
      "step('s', () => 1, { effect: 'twice' })": /^options.effect must be/,
      'checkpoint(undefined)': /^state is undefined/,
      'checkpoint({ n: NaN })': /^state.n is NaN/,
      'checkpoint((a => (a.push(a), a))([]))': /^state\[0\] contains itself/,
      "checkpoint('x'.repeat(34e6))": /over the limit of 32 MiB/,
      "ask('k', 'Why?', { n: 'integer' })": /^fields.n.type must be/,
      "ask('k', 'Why?', { n: { type: 'number', enum: ['a'] } })": /^fields.n has a choice or default/,
      'usage({ cost: -1 })': /^usage.cost must be/,
      "output({ 'a=b': 1 })": /not a name/,
    };
    const p = nodeStage(
      Object.keys(wrong)
        .map((call) => `try { await ${call}; trace('accepted'); } catch (error) { trace(error.message); }`)
        .join('\n'),
    );
    await p.json(0, 'run');
    for (const [index, pattern] of Object.values(wrong).entries()) assert.match(p.trace[index], pattern);
  });

  it('aborts its signal when asked to end, and ends a process that goes on regardless', async () => {
    const p = nodeStage(
      `
      signal.addEventListener('abort', () => setTimeout(() => trace('tidied'), 10));
      setInterval(() => {}, 1000);
      trace(process.pid);`,
      { run: 'node work.mjs || trace $?' },
    );
    const { child, done } = p.start('run');
    await until(() => p.trace.length > 0);
    // With no owner behind the request, nothing but the library can end it.
    process.kill(Number(p.trace[0]), 'SIGTERM');
    await done;
    assert.deepEqual(p.trace.slice(1), ['tidied', '143']);
    assert.equal(child.exitCode, 0);
  });

  it('stores a growing state in proportion to what was added', async () => {
    const p = nodeStage(`
      const messages = [];
      for (let turn = 0; turn < 50; turn++) {
        messages.push({ text: String(turn % 10).repeat(10_000) });
        await checkpoint({ turn, messages }, 'after-model');
      }
      trace(JSON.stringify((await restored()).state) === JSON.stringify({ turn: 49, messages }));`);
    const { dir } = await p.json(0, 'run');
    assert.deepEqual(p.trace, ['true']);
    assert.ok(statSync(`${dir}/journal.jsonl`).size < 50 * 11_000);
  });
});

describe('an owner', () => {
  it('refuses calls that are malformed, and records nothing of them', async () => {
    const p = shellStage('trace "$PAWL_RUN_DIR"; trace $PAWL_CALLER; hold x');
    const running = p.json(0, 'run');
    await p.held('x');
    const [dir, caller] = p.trace;
    const journal = readFileSync(`${dir}/journal.jsonl`, 'utf8');
    for (const call of [
      null,
      { type: 'newer' },
      { type: 'step-end', name: 's', action: null, once: false },
      { type: 'state-set', state: JSON.parse(`${'['.repeat(300)}${']'.repeat(300)}`), position: null },
      { type: 'ask', key: 'k', message: 'Why?', fields: { a: null } },
      { type: 'usage', usage: { cost: '1' } },
    ]) {
      await assert.rejects(
        send(dir, { type: 'call', caller, call }, () => true),
        { code: 'invalid-argument' },
      );
    }
    await assert.rejects(
      send(dir, { type: 'newer' }, () => true),
      { code: 'invalid-argument' },
    );
    await assert.rejects(
      send(dir, { type: 'call', caller: 'stale' }, () => true),
      { code: 'not-in-work' },
    );
    writeFileSync(`${dir}/control/torn.message`, '{');
    await until(() => statSync(`${dir}/control/torn.reply`, { throwIfNoEntry: false }));
    assert.equal(readFileSync(`${dir}/journal.jsonl`, 'utf8'), journal);
    p.release('x');
    await running;
  });
});
